package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/handoff/handoff/cmd/internal/config"
	"github.com/handoff/handoff/relay/receipt"
)

// maxInput is the most that the relay takes in one call.
const maxInput = 4 << 20

// A lifetime is the value of a --ttl flag: how long a person has to answer.
type lifetime struct{ time.Duration }

func (*lifetime) Type() string { return "duration" }

func (l *lifetime) Set(text string) (err error) {
	if l.Duration, err = config.ParseDuration(text); err == nil && (l.Duration < time.Second || l.Duration > 7*24*time.Hour) {
		return errors.New("give between 1s and 7d")
	}
	return err
}

// untilHangUp also ends ctx when the terminal closes, so that a waiter still
// takes its prompt down. Under nohup it does not.
func untilHangUp(ctx context.Context) (context.Context, context.CancelFunc) {
	if signal.Ignored(syscall.SIGHUP) {
		return context.WithCancel(ctx)
	}
	return signal.NotifyContext(ctx, syscall.SIGHUP)
}

// readInput reads r to its end, unless ctx ends first: a read of standard input
// cannot be cancelled, only left behind.
func readInput(ctx context.Context, r io.Reader) ([]byte, error) {
	var content []byte
	done := make(chan error, 1)
	go func() {
		var err error
		content, err = io.ReadAll(io.LimitReader(r, maxInput+1))
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case err := <-done:
		if len(content) > maxInput {
			return nil, errors.New("it is larger than 4 MiB")
		}
		return content, err
	}
}

// readNamed reads a file, or standard input for "-".
func readNamed(cmd *cobra.Command, name string) ([]byte, error) {
	if name == "-" {
		return readInput(cmd.Context(), cmd.InOrStdin())
	}
	if name == "" {
		return nil, errors.New("the file name is empty")
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readInput(cmd.Context(), file)
}

// readSavedText is readNamed for text, which Windows tools save with a byte
// order mark or as UTF-16.
func readSavedText(cmd *cobra.Command, name string) ([]byte, error) {
	content, err := readNamed(cmd, name)
	if err != nil {
		return nil, err
	}
	content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return content, err
}

// readAction returns the object that --action names, and nil only if the flag
// is absent: an unset variable or an empty file must not unbind an approval.
func readAction(cmd *cobra.Command) ([]byte, error) {
	flag := cmd.Flag("action")
	if !flag.Changed {
		return nil, nil
	}
	action, err := readSavedText(cmd, flag.Value.String())
	if err != nil {
		return nil, fmt.Errorf("cannot read --action: %w", err)
	}
	if _, err := receipt.HashAction(action); err != nil {
		return nil, fmt.Errorf("--action %s %w", flag.Value, err)
	}
	return action, nil
}

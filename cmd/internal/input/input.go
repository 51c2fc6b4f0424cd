// Package input reads what a command is handed: a file, standard input or a
// download. A read has a bound, and ends when the command is interrupted.
package input

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/text"
)

// ErrTooLarge is the error for more than [api.MaxBody] bytes.
var ErrTooLarge = errors.New("it is larger than 4 MiB")

// Read reads r to its end, which must come within [api.MaxBody] bytes.
func Read(ctx context.Context, r io.Reader) ([]byte, error) {
	content, err := Head(ctx, r, api.MaxBody+1)
	if len(content) > api.MaxBody {
		return nil, ErrTooLarge
	}
	return content, err
}

// Head reads up to limit bytes of r. If ctx ends first, it returns what has come so
// far with the cause: a read of standard input cannot be cancelled, only left behind.
func Head(ctx context.Context, r io.Reader, limit int64) ([]byte, error) {
	out, in := io.Pipe()
	defer context.AfterFunc(ctx, func() { in.CloseWithError(context.Cause(ctx)) })()
	go func() {
		_, err := io.Copy(in, io.LimitReader(r, limit))
		in.CloseWithError(err)
	}()
	return io.ReadAll(out)
}

// File reads a file, or standard input for "-".
func File(ctx context.Context, stdin io.Reader, name string) ([]byte, error) {
	if name == "-" {
		return Read(ctx, stdin)
	}
	if name == "" {
		return nil, errors.New("the file name is empty")
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(ctx, file)
}

// Text is [File] for text, which it decodes with [text.Decode].
func Text(ctx context.Context, stdin io.Reader, name string) ([]byte, error) {
	content, err := File(ctx, stdin, name)
	return text.Decode(content), err
}

// Package input reads what a command is handed: a file, standard input or a
// download. A read has a bound, and ends when the command is interrupted.
package input

import (
	"context"
	"errors"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Max is the most that the relay takes in one call.
const Max = 4 << 20

// ErrTooLarge is the error for more than [Max] bytes.
var ErrTooLarge = errors.New("it is larger than 4 MiB")

// Read reads r to its end, which must come within [Max] bytes.
func Read(ctx context.Context, r io.Reader) ([]byte, error) {
	content, err := Head(ctx, r, Max+1)
	if len(content) > Max {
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

// Text is [File] for text, which it decodes with [UTF8].
func Text(ctx context.Context, stdin io.Reader, name string) ([]byte, error) {
	content, err := File(ctx, stdin, name)
	if err != nil {
		return nil, err
	}
	return UTF8(content)
}

// UTF8 decodes text, which Windows tools write with a byte order mark or as UTF-16.
func UTF8(content []byte) ([]byte, error) {
	content, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return content, err
}

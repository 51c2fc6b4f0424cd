package input

import (
	"bufio"
	"bytes"
	"io"
)

// Lines scans lines of up to limit bytes, and fails on a longer one with
// [bufio.ErrTooLong]. It searches each byte once, whereas [bufio.ScanLines] alone starts
// over after every read, and takes time in the square of a line's length.
func Lines(r io.Reader, limit int) *bufio.Scanner {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, limit+1) // with room for the line's end
	searched := 0
	lines.Split(func(data []byte, atEOF bool) (advance int, line []byte, err error) {
		if !atEOF && bytes.IndexByte(data[searched:], '\n') < 0 {
			searched = len(data)
			return 0, nil, nil
		}
		searched = 0
		return bufio.ScanLines(data, atEOF)
	})
	return lines
}

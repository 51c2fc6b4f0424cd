package input

import (
	"bufio"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestLinesEndAtTheLimit(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]error{"a\r\n\n1234\nend": nil, "a\r\n\n1234\nend\n12345\nlater": bufio.ErrTooLong} {
		var got []string
		lines := Lines(iotest.OneByteReader(strings.NewReader(text)), 4)
		for lines.Scan() {
			got = append(got, lines.Text())
		}
		if !slices.Equal(got, []string{"a", "", "1234", "end"}) || !errors.Is(lines.Err(), want) {
			t.Errorf("%q: got %q and %v", text, got, lines.Err())
		}
	}
}

// To search the line again after each of its bytes would outlast the suite's timeout.
func TestALongLineInSmallReadsIsSearchedOnce(t *testing.T) {
	t.Parallel()
	const size = 16 << 20
	lines := Lines(iotest.OneByteReader(strings.NewReader(strings.Repeat("x", size)+"\n")), size)
	if !lines.Scan() || len(lines.Bytes()) != size {
		t.Errorf("got %d bytes and %v", len(lines.Bytes()), lines.Err())
	}
}

package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"time"
)

// A row is one figure.
type row struct{ what, figure string }

// ratio compares a time with that of what it is measured against.
func ratio(what string, got, base time.Duration) row {
	return row{what, fmt.Sprintf("%.2f× (%s against %s)", got.Seconds()/base.Seconds(), millis(got), millis(base))}
}

func timing(what string, got time.Duration) row { return row{what, millis(got)} }

func millis(d time.Duration) string {
	if d >= 100*time.Millisecond {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.3g ms", d.Seconds()*1000)
}

func printTable(out io.Writer, title string, rows []row) {
	fmt.Fprintf(out, "\n%s\n\n| Measure | Figure |\n|---|---|\n", title)
	for _, r := range rows {
		fmt.Fprintf(out, "| %s | %s |\n", r.what, r.figure)
	}
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

// A series collects timings, and keeps the first error.
type series struct {
	times []time.Duration
	err   error
}

// pause comes before each timing, so that it starts on a machine at rest and
// does not pay for the tail of the one before.
const pause = 8 * time.Millisecond

func (s *series) time(step func() error) {
	if s.err != nil {
		return
	}
	time.Sleep(pause)
	start := time.Now()
	s.err = step()
	s.times = append(s.times, time.Since(start))
}

func (s *series) median() time.Duration { return median(s.times) }

func (s *series) slowest() time.Duration { return slices.Max(s.times) }

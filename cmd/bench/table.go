package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"time"
)

// A row is one figure, beside the bound that it must keep.
type row struct {
	what, figure, bound string
	met                 bool
}

// atMostTimes compares a time with that of what it is measured against.
func atMostTimes(what string, got, base time.Duration, most float64) row {
	ratio := got.Seconds() / base.Seconds()
	return row{what, fmt.Sprintf("%.2f× (%s against %s)", ratio, millis(got), millis(base)), fmt.Sprintf("%g×", most), ratio <= most}
}

func within(what string, got, most time.Duration) row {
	return row{what, millis(got), most.String(), got <= most}
}

func millis(d time.Duration) string {
	if d >= 100*time.Millisecond {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.3g ms", d.Seconds()*1000)
}

func printTable(out io.Writer, title string, rows []row) {
	fmt.Fprintf(out, "\n%s\n\n| Measure | Figure | Bound | |\n|---|---|---|---|\n", title)
	for _, r := range rows {
		verdict := "short"
		if r.met {
			verdict = "met"
		}
		fmt.Fprintf(out, "| %s | %s | %s | %s |\n", r.what, r.figure, r.bound, verdict)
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

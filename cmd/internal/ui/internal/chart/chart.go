// Package chart lays out bar charts as percentages. A template puts them in SVG
// attributes, so that a chart needs neither a script nor an inline style.
package chart

// A Segment is one series' part of a bar.
type Segment struct {
	Series      int     // its index in the counts
	Start, Size float64 // in percent of the axis, from zero
}

// FromTop is where a segment of an upright bar starts in SVG, whose axis points down.
func (s Segment) FromTop() float64 { return max(0, 100-s.Start-s.Size) }

// Stack lays counts end to end on an axis from zero to top. It leaves out zeros.
func Stack(top int, counts ...int) []Segment {
	var segments []Segment
	before := 0
	for series, count := range counts {
		if count > 0 && top > 0 {
			segments = append(segments, Segment{series, Percent(before, top), Percent(count, top)})
			before += count
		}
	}
	return segments
}

// Percent is part of whole, rounded down to two places so that only all is 100.
func Percent(part, whole int) float64 {
	if whole <= 0 {
		return 0
	}
	return float64(int64(part)*10000/int64(whole)) / 100
}

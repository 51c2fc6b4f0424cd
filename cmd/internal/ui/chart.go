package ui

// Bar charts are laid out as percentages. A template puts them in SVG attributes, so
// that a chart needs neither a script nor an inline style.

// A segment is one series' part of a bar.
type segment struct {
	Series      int     // its index in the counts
	Start, Size float64 // in percent of the axis, from zero
}

// FromTop is where a segment of an upright bar starts in SVG, whose axis points down.
func (s segment) FromTop() float64 { return max(0, 100-s.Start-s.Size) }

// stack lays counts end to end on an axis from zero to top. It leaves out zeros.
func stack(top int, counts ...int) []segment {
	var segments []segment
	before := 0
	for series, count := range counts {
		if count > 0 && top > 0 {
			segments = append(segments, segment{series, percent(before, top), percent(count, top)})
			before += count
		}
	}
	return segments
}

// percent is part of whole, rounded down to two places so that only all is 100.
func percent(part, whole int) float64 {
	if whole <= 0 {
		return 0
	}
	return float64(int64(part)*10000/int64(whole)) / 100
}

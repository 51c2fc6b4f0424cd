package config

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"
)

const day = 24 * time.Hour

var (
	bareNumber   = regexp.MustCompile(`^[\d.]*[1-9][\d.]*$`)
	durationForm = regexp.MustCompile(`^(?:([\d.]+) ?d ?)?((?:[\d.]+ ?[a-zµ]+ ?)*|0)$`)
)

// ParseDuration reads a length of time that is not negative, such as 90s, 15m,
// 168h, 7d or 1d12h. A day is 24 hours. Only 0 may come without a unit.
func ParseDuration(text string) (time.Duration, error) {
	if bareNumber.MatchString(text) {
		return 0, fmt.Errorf("%s has no unit; add s, m, h or d, as in 15m or 7d", quote(text))
	}
	malformed := fmt.Errorf("%s is not a length of time; write it like 90s, 15m, 12h, 7d or 1d12h", quote(text))
	parts := durationForm.FindStringSubmatch(text)
	if text == "" || parts == nil {
		return 0, malformed
	}
	// The standard parser knows no days, so they are read as hours and scaled.
	days, daysErr := time.ParseDuration("0" + parts[1] + "h")
	var rest time.Duration
	var restErr error
	if parts[2] != "" {
		rest, restErr = time.ParseDuration(strings.ReplaceAll(parts[2], " ", ""))
	}
	if daysErr != nil || restErr != nil || days > (math.MaxInt64-rest)/24 {
		return 0, malformed
	}
	return 24*days + rest, nil
}

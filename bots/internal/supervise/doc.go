// Package supervise holds what every chat bot needs to stay connected and to
// keep up with its events: a connection state to report, waits between tries,
// an ordered event runner, a catch-up loop and a clock. It knows no platform.
package supervise

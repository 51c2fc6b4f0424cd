// Package api is the vocabulary that the relay shares with agents and channels: the
// tools' arguments and results with their limits, the kinds and statuses of a request,
// refusals, and what a [Channel] is given and sends back.
//
// It has no database, so a program that only speaks to a relay links none.
package api

// Package bottest has what the stand-ins for the platforms share: a form and a webhook's
// message as a person sees them, so that a test treats every platform alike.
package bottest

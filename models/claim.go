package models

// A Claim marks a chat platform's event as handled.
type Claim struct {
	ID string
	At Time
}

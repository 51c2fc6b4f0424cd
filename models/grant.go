package models

// A Grant approves a key's later tool calls in a person's name.
type Grant struct {
	RequestID string `gorm:"primaryKey"`
	KeyName   string
	Scope     string // a hash of what a call must have in common with the approved one
	Needs     string // what it grants within Scope, one to a line; empty if all of it
	Covers    string // Scope and Needs in words; agent text, with credentials masked
	WholeTool bool
	Person    string
	Via       string
	EndsAt    Time
	RevokedBy string
}

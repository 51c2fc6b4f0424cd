package models

// A Grant approves a key's later tool calls in a person's name.
type Grant struct {
	RequestID string `gorm:"primaryKey"`
	KeyName   string
	Scope     string // a hash of what a call must have in common with the approved one
	WholeTool bool
	Person    string
	Via       string
	EndsAt    Time
	RevokedBy string
}

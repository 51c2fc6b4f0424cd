package models

// An AuditEvent records who did what. It outlives its request, so it holds
// nothing that an agent wrote.
type AuditEvent struct {
	ID           int64 `gorm:"->;autoIncrement:false"` // the database assigns it, and an insert need not ask for it back
	At           Time
	Event        string
	KeyName      string
	RequestID    string
	Status       string
	Person       string
	Via          string
	ActionSHA256 string `gorm:"column:action_sha256"`
	Rule         string // the policy entry that decided
}

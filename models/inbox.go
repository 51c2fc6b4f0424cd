package models

// A Handle is a registered name for an agent within a key.
type Handle struct {
	KeyName    string `gorm:"primaryKey"`
	Name       string `gorm:"primaryKey"`
	SecretHash string
	CreatedAt  Time `gorm:"autoCreateTime:false"`
}

// A Notification puts a finished handoff in an inbox.
type Notification struct {
	ID        int64
	RequestID string
	KeyName   string
	Inbox     string
}

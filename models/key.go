package models

// A Key is an agent's identity. Revoked keys stay, so names are never reused.
type Key struct {
	Name   string `gorm:"primaryKey"`
	Hash   string
	Secret []byte // sealed; signs callbacks

	// The credentials from before a rotation work until OldUntil.
	OldHash   string
	OldSecret []byte
	OldUntil  Time

	Plan        string
	Route       string
	AllowNotify []byte // a sealed JSON list
	AllowSites  List
	Policy      string

	CreatedAt  Time `gorm:"autoCreateTime:false"`
	PausedAt   Time
	PausedFrom string // the request whose prompt offers Resume
	RevokedAt  Time

	// StoppedAt is its last pause or its revocation, and stays after a resume.
	// Requests created up to then are void, and so are their grants.
	StoppedAt Time
	Stopping  bool // some of those may not be stored as ended yet
}

// A Keyring holds the key that seals stored secrets, itself sealed with the
// master key, and the sealed key that signs receipts.
type Keyring struct {
	Version    int `gorm:"primaryKey;autoIncrement:false"`
	DataKey    []byte
	ReceiptKey []byte
}

package relay

// A Finding is one result of checking a channel's set-up. It holds no secret.
type Finding struct {
	Severity Severity
	Text     string
	Fix      string // what to do, unless all is fine
}

// A Severity says how much a [Finding] matters.
type Severity int

// The severities, from the mildest.
const (
	Fine    Severity = iota
	Warning          // it works, but perhaps not as meant
	Problem          // somebody will not be reached, or not be heard
)

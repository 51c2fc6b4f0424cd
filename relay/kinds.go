package relay

import (
	"slices"
	"time"
)

// A Kind says what sort of step the agent is blocked on.
type Kind string

// The kinds of request.
const (
	KindApproval Kind = "approval"
	KindCode     Kind = "2fa_code"
	KindCaptcha  Kind = "captcha"
	KindSignIn   Kind = "sign_in"
	KindManual   Kind = "manual"
	KindQuestion Kind = "question"
)

// kindRules is all that differs between kinds in this package. Their words and
// buttons are in the table of package card.
type kindRules struct {
	kind Kind
	noun string // for reports
	// answer is what a person does to let the agent go on. ActionApprove brings an
	// action, a quorum and a receipt with it, and ActionAnswer brings options.
	answer     Action
	defaultTTL time.Duration
	// returnsText is set if the agent reads what the person types. The task may
	// then not ask for a password.
	returnsText bool
	// signsIn is set if the key's list of sites applies.
	signsIn bool
	// opensURL is set if the person has to open the request's URL.
	opensURL bool
	// urgent is set if the prompt is posted ahead of others.
	urgent   bool
	comments commentRule
	// What the agent is told after a yes and after a no.
	nextIfAnswered, nextIfDenied string
}

const (
	nextAskAgain = "call request_human again with replaces set to this request_id"
	nextIfDone   = "The person says that it is done: check that the step really is unblocked, then carry on."
	nextIfCannot = "The person cannot do this: follow the note if there is one, or else stop this step and tell your user."
)

var kindTable = []kindRules{
	{
		kind: KindApproval, noun: "approval", answer: ActionApprove, defaultTTL: time.Hour,
		nextIfAnswered: "Approved: go ahead with exactly what you asked for, and nothing more.",
		nextIfDenied:   "Denied: do not do this or work around the refusal, and follow the note if there is one.",
	},
	{
		kind: KindCode, noun: "2FA code", answer: ActionCode, defaultTTL: 10 * time.Minute, returnsText: true, signsIn: true, urgent: true,
		comments:       commentsIgnored,
		nextIfAnswered: "The code was handed over once and is gone: if you need another, " + nextAskAgain + ".",
		nextIfDenied:   nextIfCannot,
	},
	{
		kind: KindCaptcha, noun: "CAPTCHA", answer: ActionDone, defaultTTL: time.Hour, opensURL: true,
		nextIfAnswered: nextIfDone, nextIfDenied: nextIfCannot,
	},
	{
		kind: KindSignIn, noun: "sign-in", answer: ActionDone, defaultTTL: time.Hour, signsIn: true, opensURL: true, comments: commentsRefused,
		nextIfAnswered: nextIfDone, nextIfDenied: nextIfCannot,
	},
	{
		kind: KindManual, noun: "manual step", answer: ActionDone, defaultTTL: time.Hour, opensURL: true,
		nextIfAnswered: nextIfDone, nextIfDenied: nextIfCannot,
	},
	{
		kind: KindQuestion, noun: "question", answer: ActionAnswer, defaultTTL: time.Hour, returnsText: true,
		nextIfAnswered: "The person answered: carry on, using answer.", nextIfDenied: nextIfCannot,
	},
}

// Kinds lists every kind of request.
func Kinds() []Kind {
	kinds := make([]Kind, len(kindTable))
	for i, rules := range kindTable {
		kinds[i] = rules.kind
	}
	return kinds
}

// DefaultTTL is how long a person has if the request does not say. It is 0 for an unknown kind.
func (k Kind) DefaultTTL() time.Duration { return k.rules().defaultTTL }

// OpensURL reports whether the person has to open the request's URL, which a mask would break.
func (k Kind) OpensURL() bool { return k.rules().opensURL }

// AnsweredStatus is the status that lets the agent go on.
func (k Kind) AnsweredStatus() Status {
	switch k.rules().answer {
	case ActionApprove:
		return StatusApproved
	case ActionCode:
		return StatusCodeReady
	default:
		return StatusDone
	}
}

// rules returns the zero value for an unknown kind, which accepts no answer but a denial.
func (k Kind) rules() kindRules {
	if i := slices.IndexFunc(kindTable, func(rules kindRules) bool { return rules.kind == k }); i >= 0 {
		return kindTable[i]
	}
	return kindRules{}
}

func (k Kind) takesApproval() bool { return k.rules().answer == ActionApprove }
func (k Kind) takesOptions() bool  { return k.rules().answer == ActionAnswer }

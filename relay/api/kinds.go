package api

import (
	"slices"
	"time"

	"github.com/handoff/handoff/relay/text/words"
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

// KindRules is all that differs between kinds in the relay. Their words and
// buttons are in the table of package card.
type KindRules struct {
	kind Kind
	Noun string // for reports
	// Answer is what a person does to let the agent go on. ActionApprove brings an
	// action, a quorum and a receipt with it, and ActionAnswer brings options.
	Answer     Action
	DefaultTTL time.Duration // how long a person has, unless the request says
	// returnsText is set if the agent reads what the person types. The task may
	// then not ask for a password.
	returnsText bool
	// SignsIn is set if the key's list of sites applies.
	SignsIn bool
	// OpensURL is set if the person has to open the request's URL, which a mask would break.
	OpensURL bool
	// Urgent is set if the prompt is posted ahead of others.
	Urgent   bool
	comments commentRule
	// What the agent is told after a yes and after a no.
	NextIfAnswered, NextIfDenied string
}

// These go into the "next" of a result.
const (
	NextAskAgain = "call request_human again with replaces set to this request_id"
	nextIfDone   = "The person says that it is done: check that the step really is unblocked, then carry on."
	nextIfCannot = "The person cannot do this: follow the note if there is one, or else stop this step and tell your user."
)

var kindTable = []KindRules{
	{
		kind: KindApproval, Noun: "approval", Answer: ActionApprove, DefaultTTL: time.Hour,
		NextIfAnswered: "Approved: go ahead with exactly what you asked for, and nothing more.",
		NextIfDenied:   "Denied: do not do this or work around the refusal, and follow the note if there is one.",
	},
	{
		kind: KindCode, Noun: "2FA code", Answer: ActionCode, DefaultTTL: 10 * time.Minute, returnsText: true, SignsIn: true, Urgent: true,
		comments:       commentsIgnored,
		NextIfAnswered: "The code was handed over once and is gone: if you need another, " + NextAskAgain + ".",
		NextIfDenied:   nextIfCannot,
	},
	{
		kind: KindCaptcha, Noun: "CAPTCHA", Answer: ActionDone, DefaultTTL: time.Hour, OpensURL: true,
		NextIfAnswered: nextIfDone, NextIfDenied: nextIfCannot,
	},
	{
		kind: KindSignIn, Noun: "sign-in", Answer: ActionDone, DefaultTTL: time.Hour, SignsIn: true, OpensURL: true, comments: commentsRefused,
		NextIfAnswered: nextIfDone, NextIfDenied: nextIfCannot,
	},
	{
		kind: KindManual, Noun: "manual step", Answer: ActionDone, DefaultTTL: time.Hour, OpensURL: true,
		NextIfAnswered: nextIfDone, NextIfDenied: nextIfCannot,
	},
	{
		kind: KindQuestion, Noun: "question", Answer: ActionAnswer, DefaultTTL: time.Hour, returnsText: true,
		NextIfAnswered: "The person answered: carry on, using answer.", NextIfDenied: nextIfCannot,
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

// AnsweredStatus is the status that lets the agent go on.
func (k Kind) AnsweredStatus() Status {
	switch k.Rules().Answer {
	case ActionApprove:
		return StatusApproved
	case ActionCode:
		return StatusCodeReady
	default:
		return StatusDone
	}
}

// Rules returns the zero value for an unknown kind, which accepts no answer but a denial.
func (k Kind) Rules() KindRules {
	if i := slices.IndexFunc(kindTable, func(rules KindRules) bool { return rules.kind == k }); i >= 0 {
		return kindTable[i]
	}
	return KindRules{}
}

// TakesApproval reports whether the kind has an action, a quorum and a receipt.
func (k Kind) TakesApproval() bool { return k.Rules().Answer == ActionApprove }

// A commentRule says what discuss means for a kind.
type commentRule int

const (
	commentsAllowed commentRule = iota
	commentsIgnored             // what is typed may be a code
	commentsRefused             // what is typed may be a password
)

func errUnknownKind() error {
	return Invalid("kind must be one of %s", words.Or(Kinds()))
}

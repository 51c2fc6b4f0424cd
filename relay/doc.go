// Package relay is the core of handoff: it stores an agent's request, has it
// put in front of people, and ties their answer back to the waiting call and to
// a signed callback.
//
// A request moves through these states. It is open while pending or
// code_ready, and settled after.
//
//	pending ─┬─> approved | denied | done
//	         ├─> code_ready ─┬─> done      (read once)
//	         │               ├─> expired   (unread for too long)
//	         │               └─> cancelled (the code is wiped)
//	         ├─> expired
//	         └─> cancelled
//
// There are three ways in, and they are separate types so that the compiler
// keeps them apart. An [Agent] asks and reads, and has no way to answer. A
// [Desk] answers, and only channels hold one. The [Relay] itself is the
// operator's. The one way out is a [Channel].
//
// A request's path is ask.go (check it), file.go (store it), deliver.go (post it),
// desk.go and answer.go (take the answer), transition.go (the only writer of
// status), then wait.go and callback.go (tell the agent). A call of another
// program's tool starts at permit.go, and joins that path if a person is asked.
package relay

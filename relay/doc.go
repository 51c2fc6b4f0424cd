// Package relay is the core of handoff: it stores an agent's request, has it
// put in front of people, and ties their answer back to the waiting call and to
// a signed callback. It holds what shares a transaction and the lock order. Its
// vocabulary is package api.
//
// There are three ways in, and they are separate types so that the compiler
// keeps them apart. An [Agent] asks and reads, and has no way to answer. A
// [Desk] answers, and only channels hold one. An [Operator] manages keys and
// reads the history, and cannot answer either. The one way out is an [api.Channel].
//
// Files are named by subject. docs/architecture.md follows a request through them.
package relay

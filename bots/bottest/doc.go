// Package bottest holds stand-ins for the chat platforms, and the suite that
// every channel passes.
//
// The stand-ins listen on loopback, speak the platforms' wire protocols to the
// real client libraries, and enforce the documented limits.
//
// The suite runs a channel against a real relay. A channel's test implements
// [Driver] and calls [TestChannel]; a chat bot's implements [ChatDriver] and
// calls [TestChat], which includes it. A channel that sends one-tap links needs
// only an [Inbox], and calls [TestLinks].
package bottest

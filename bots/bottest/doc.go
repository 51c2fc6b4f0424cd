// Package bottest holds stand-ins for Slack and Discord, for tests and
// benchmarks that run the whole relay.
//
// They listen on loopback, speak the platforms' wire protocols to the real
// client libraries, enforce the documented limits, and play the people. Their
// wire types are their own, so that they share no mistake with a library under
// test.
//
// The package is for this module's own tests, and is not meant for outside use.
package bottest

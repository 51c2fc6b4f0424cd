// Package chat is what the chat bots share, and knows no platform.
//
// A [Handler] takes clicks and forms to the relay. A [Listener] does the same for typed
// replies, and owns the rule that consent does not overtake a "no" typed before it. The
// rest keeps a bot connected: [State], [Backoff], [Runner], [Clock] and the HTTP client.
//
// What a person typed may be a code or a password, so it is never logged and
// never repeated in a response.
package chat

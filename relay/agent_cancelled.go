package relay

import (
	"context"

	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/signals"
)

// Some clients give up on a call by saying so, to any replica, and leave its connection
// open. A call's id is only unique within one client, and several may share a key. So
// a cancellation ends no call. It only keeps that call from using up a code or a
// comment, and a caller that is still listening is told to check again.

// NameCall gives the agent's call the id by which its client may cancel it.
func (a *Agent) NameCall(id string) { a.callID, a.calledAt = id, a.r.now() }

// CancelCall records that the client has given up on the call with that id.
func (a *Agent) CancelCall(ctx context.Context, id string) error {
	if a.watchOnly() { // it gets neither codes nor comments
		return nil
	}
	return a.r.write(ctx, func(t *tx) error { return signals.Raise(t.Tx, t.now, a.cancelTopic(), api.Hash(id)) })
}

func (a *Agent) cancelTopic() string { return "calls cancelled by " + a.key.Name }

// mayHaveGone is true if the database cannot say, which leaves a code for the next call.
func (a *Agent) mayHaveGone(ctx context.Context) bool {
	if a.callID == "" {
		return false
	}
	cancelled, err := signals.RaisedSince(a.r.db.Read(ctx), a.calledAt, a.cancelTopic(), api.Hash(a.callID))
	return cancelled || err != nil
}

package relay

import (
	"context"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/history"
)

// An Operator looks into the relay, tidies it and manages its keys, for the commands and
// the pages. It has no way to answer, and nothing that it returns holds a code, a link, a
// live view's URL, a callback's URL or a delivery's address.
type Operator struct {
	*history.Reader
	r *Relay
}

// Operator returns the relay's operator. It works whether or not the relay runs,
// and beside another process that does.
func (r *Relay) Operator() *Operator {
	return &Operator{history.NewReader(r.db, r.box, r.now, r.team, r.cfg.Retention), r}
}

// byOperator marks an audit event as the operator's act. It names nobody, so it
// is never taken for an answer.
func byOperator() api.Actor { return api.Actor{Via: "operator"} }

// CopyToPostgres moves the SQLite database in dataDir to the empty Postgres
// database at url, which then opens with the same master key, and describes each
// step to progress. It fails while a relay is open on dataDir, and afterwards [Open]
// refuses dataDir. If it is stopped, calling it again finishes or starts over.
func CopyToPostgres(ctx context.Context, dataDir, url string, progress func(step string)) error {
	return models.CopyToPostgres(ctx, dataDir, url, progress)
}

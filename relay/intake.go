package relay

import (
	"context"
	"slices"
)

// A filing is one caller's request on its way in.
type filing struct {
	call
	ctx   context.Context
	draft *draft
	rec   *record
	err   error
	done  chan struct{}
}

// store files a draft. One key's requests would take turns at its lock, so those
// with nothing that has to be judged alone share a turn, a count and a commit.
func (c call) store(ctx context.Context, d *draft) (*record, error) {
	f := &filing{call: c, ctx: ctx, draft: d, done: make(chan struct{})}
	if d.IdempotencyKey != "" || d.replaces != "" || d.HasScreenshot || c.restricted() {
		f.fileAlone()
		return f.rec, f.err
	}
	c.r.filings.add(c.key.Name, f, fileTogether)
	select {
	case <-f.done:
		return f.rec, f.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (f *filing) fileAlone() {
	defer close(f.done)
	f.err = f.write(f.ctx, func(t *tx) (err error) {
		f.rec, err = f.file(t, f.draft, f.admit)
		return err
	})
}

// fileTogether stores all of a group or none. If it is refused, say for a limit
// that only some would pass, each tries alone.
func fileTogether(group []*filing) {
	group = slices.DeleteFunc(group, func(f *filing) bool { return f.ctx.Err() != nil })
	if len(group) == 0 {
		return
	}
	a, drafts := group[0].Agent, make([]*draft, len(group))
	for i, f := range group {
		drafts[i] = f.draft
	}
	var recs []*record
	err := a.r.write(context.Background(), func(t *tx) error {
		key, err := a.lockKey(t)
		if err == nil && key.PausedAt != 0 {
			err = errPaused()
		}
		if err == nil {
			err = t.spend(a.quota(t.now), len(drafts))
		}
		if err == nil {
			recs, err = a.place(t, drafts...)
		}
		return err
	})
	for i, f := range group {
		if codeOf(err) != "" {
			f.fileAlone()
			continue
		}
		if f.err = err; err == nil {
			f.rec = recs[i]
		}
		close(f.done)
	}
}

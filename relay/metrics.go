package relay

import (
	"context"
	"time"

	"github.com/handoff/handoff/models"
)

// Hooks are told what happens in this process, for metrics. They must not block.
// Any may be nil.
type Hooks struct {
	// Made is called for each new request, and with StatusWouldRequest for each
	// watch-only call.
	Made func(kind Kind, status Status)
	// Answered is called when a person's answer ends a request's wait.
	Answered func(kind Kind, took time.Duration)
	// Settled is called when a request reaches its last status.
	Settled func(kind Kind, status Status)
	// SendFailed is called for each failed try at a message or, with via
	// "callback", at a callback.
	SendFailed func(via string, forGood bool)
}

func (h Hooks) made(kind Kind, status Status) {
	if h.Made != nil {
		h.Made(kind, status)
	}
}

func (h Hooks) changed(rec *record, by actor) {
	if h.Answered != nil && by.name != "" {
		h.Answered(rec.kind(), rec.AnsweredAt.Sub(rec.CreatedAt))
	}
	if h.Settled != nil && !rec.status().open() {
		h.Settled(rec.kind(), rec.status())
	}
}

func (h Hooks) sendFailed(via string, forGood bool) {
	if h.SendFailed != nil {
		h.SendFailed(via, forGood)
	}
}

// A Backlog is the unfinished work in the database, of all replicas together.
type Backlog struct {
	OpenRequests          int
	Deliveries, Callbacks Queue
}

// A Queue is what one outbox has yet to send or redraw.
type Queue struct {
	Length    int
	OldestAge time.Duration
}

// Backlog measures the unfinished work.
func (r *Relay) Backlog(ctx context.Context) (backlog Backlog, err error) {
	db := r.db.Read(ctx)
	if err := db.Raw("SELECT count(*) FROM requests WHERE " + models.IsOpen).Scan(&backlog.OpenRequests).Error; err != nil {
		return Backlog{}, err
	}
	for table, queue := range map[string]*Queue{"deliveries": &backlog.Deliveries, "callbacks": &backlog.Callbacks} {
		var due struct {
			Length int
			Oldest models.Time
		}
		now := r.now()
		if err := db.Table(table).Select("count(*) AS length, coalesce(min(queued_at), ?) AS oldest", now).Where("due_at > 0").Scan(&due).Error; err != nil {
			return Backlog{}, err
		}
		*queue = Queue{Length: due.Length, OldestAge: max(0, now.Sub(due.Oldest))}
	}
	return backlog, nil
}

package relay

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"gorm.io/gorm/clause"

	"github.com/handoff/handoff/models"
)

const (
	// A lease is short, as work that a crash interrupted waits for it to run out.
	lease      = 6 * time.Second
	renewEvery = 2 * time.Second
	jobTimeout = 30 * time.Second
	stopGrace  = 3 * time.Second

	// redrawDelay lets the waiting agent hear of an answer before the work of
	// redrawing competes for the processor.
	redrawDelay = 2 * time.Millisecond

	claimBatch  = 32
	laneWorkers = 16
	laneDepth   = 256  // jobs waiting in memory; the rest wait in the database
	maxHeld     = 4096 // jobs of one outbox, waiting or running
	// freshFor is how long a job may go by what its transaction knew, unless
	// this process has heard of a change. At worst a prompt is posted and redrawn.
	freshFor = time.Second
)

// An outbox works through the due rows of one table. A row is leased to one
// process at a time, and queued in its destination's lane, so a destination that
// hangs or is rate-limited holds up only itself.
type outbox struct {
	r     *Relay
	table string
	// work does a row's job and stores what came of it. If it returns an error,
	// the lease runs out and the job is done again.
	work func(ctx context.Context, id string) error
	due  chan struct{}

	mu      sync.Mutex
	ctx     context.Context // of the jobs; nil unless running
	lanes   map[string]*lane
	held    map[string]bool // the rows in hand, and whether each must be looked at again
	backlog bool            // due rows may have been passed over for want of room
	workers sync.WaitGroup
}

type lane struct {
	waiting     []job
	workers     int
	pausedUntil time.Time
}

type job struct {
	ID, Lane string
	// fresh, if set, does the job without reading it back from the database.
	fresh    func(ctx context.Context) error
	queuedAt time.Time
}

func newOutbox(r *Relay, table string, work func(context.Context, string) error) *outbox {
	return &outbox{r: r, table: table, work: work, due: make(chan struct{}, 1), lanes: map[string]*lane{}, held: map[string]bool{}}
}

// newJob is the state of a row that is due at once.
func (t *tx) newJob(lane string) models.Job {
	return models.Job{Lane: lane, QueuedAt: t.now, DueAt: t.now}
}

// wake says that a row has fallen due.
func (o *outbox) wake() {
	select {
	case o.due <- struct{}{}:
	default:
	}
}

func (o *outbox) run(ctx context.Context) {
	jobs, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	o.setContext(jobs)

	var loops sync.WaitGroup
	loops.Go(func() { o.r.repeat(ctx, "renew leases on "+o.table, renewEvery, nil, o.renew) })
	o.r.repeat(ctx, "claim "+o.table, pollEvery, o.due, o.claim)
	loops.Wait()

	// Let running jobs finish, so that they are not sent twice, and hand the rest
	// to whoever runs next.
	o.setContext(nil) //nolint:staticcheck // nil marks the outbox as stopped
	defer time.AfterFunc(stopGrace, abort).Stop()
	o.workers.Wait()
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = o.r.write(last, func(t *tx) error { // if this fails the leases run out
		return t.Exec("UPDATE "+o.table+" SET owner = '', due_at = ? WHERE due_at > 0 AND owner = ?", t.now, o.r.owner).Error
	})
}

func (o *outbox) setContext(ctx context.Context) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.ctx = ctx
}

// claim leases the due rows that there is room for.
func (o *outbox) claim(ctx context.Context) error {
	for {
		full, room := o.fullLanes()
		if !room {
			return nil
		}
		var jobs []job
		err := o.r.write(ctx, func(t *tx) error {
			due := t.Table(o.table).Select("id").Where("due_at > 0 AND due_at <= ? AND NOT (?)", t.now, o.r.db.OneOf("lane", full)).
				Order("due_at").Limit(claimBatch).Clauses(skipLocked())
			return t.Raw("UPDATE "+o.table+" SET owner = ?, due_at = ? WHERE id IN (?) RETURNING id, lane",
				o.r.owner, t.now.Add(lease), due).Scan(&jobs).Error
		})
		if err != nil {
			return err
		}
		slices.SortFunc(jobs, byAge)
		for _, j := range jobs {
			o.queue(j)
		}
		if len(jobs) < claimBatch {
			return nil
		}
	}
}

// renew extends the leases on the rows in hand.
func (o *outbox) renew(ctx context.Context) error {
	o.mu.Lock()
	held := slices.Collect(maps.Keys(o.held))
	maps.DeleteFunc(o.lanes, func(_ string, l *lane) bool { return l.workers == 0 && time.Now().After(l.pausedUntil) })
	o.mu.Unlock()
	if len(held) == 0 {
		return nil
	}
	return o.r.write(ctx, func(t *tx) error {
		mine := t.Table(o.table).Select("id").Where(o.r.db.OneOf("id", held)).Where("owner = ?", o.r.owner).Clauses(skipLocked())
		return t.Exec("UPDATE "+o.table+" SET due_at = ? WHERE id IN (?)", t.now.Add(lease), mine).Error
	})
}

func skipLocked() clause.Locking {
	return clause.Locking{Strength: clause.LockingStrengthUpdate, Options: clause.LockingOptionsSkipLocked}
}

// do runs one job.
func (o *outbox) do(ctx context.Context, j job) (err error) {
	ctx, cancel := context.WithTimeout(ctx, jobTimeout)
	defer cancel()
	defer survive(&err)
	if j.fresh != nil && time.Since(j.queuedAt) < freshFor {
		return j.fresh(ctx)
	}
	return o.work(ctx, j.ID)
}

// finish stores a job's outcome, and lets go of its row. It keeps trying through
// a short outage, as giving up would mean sending again.
func (o *outbox) finish(ctx context.Context, id string, store func(*tx) error) error {
	for {
		// The job's time may have gone on the send.
		attempt, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopGrace)
		err := o.r.write(attempt, store)
		cancel()
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("store the outcome of %s: %w", id, err)
		case <-time.After(pollEvery):
		}
	}
}

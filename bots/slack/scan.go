package slack

import (
	"context"
	"maps"
	"net/url"
	"sync"

	"github.com/handoff/handoff/relay"
)

// A scan is what a stretch of one place's history shows. It is not changed once
// made.
type scan struct {
	gap    int64               // the last gap before it was begun
	from   string              // it covers the messages after this timestamp
	latest map[string]string   // a thread's last reply, by its parent; quiet threads are absent
	copies map[string][]string // the parents of those threads, by the delivery that they show
	bare   []message
}

// covers reports whether the scan would show any reply under parent.
func (v *scan) covers(parent string) bool { return v != nil && parent > v.from }

// scan reads a place between two timestamps, of which to may be empty. It
// returns nil if Slack refuses permanently.
func (s *session) scan(ctx context.Context, p pacer, place, from, to string) (*scan, error) {
	v := &scan{gap: s.catchUp.Gap(), from: from, latest: map[string]string{}, copies: map[string][]string{}}
	args := url.Values{"channel": {place}, "oldest": {from}}
	if to != "" {
		args.Set("latest", to)
	}
	history, ok, err := s.read(ctx, p, methodHistory, args)
	if !ok {
		return nil, err
	}
	for _, m := range history {
		switch {
		case s.mayAnswer(m) && m.parent() == "":
			v.bare = append(v.bare, m)
		case s.hasOthersReplies(m):
			v.latest[m.TS] = m.LatestReply
			if delivery := s.deliveryShown(m); delivery != "" {
				v.copies[delivery] = append(v.copies[delivery], m.TS)
			}
		}
	}
	return v, nil
}

// A progress is how far catching up has got. It only saves calls: without it,
// messages are read again and found to be claimed.
type progress struct {
	mu    sync.Mutex
	scans map[string]*scan // by place
	taken map[mark]string  // the timestamp up to which each thread has been handled
}

type mark struct{ delivery, parent string }

func newProgress() *progress {
	return &progress{scans: map[string]*scan{}, taken: map[mark]string{}}
}

// scanOf returns nil unless the place has been scanned since the gap.
func (p *progress) scanOf(place string, gap int64) *scan {
	p.mu.Lock()
	defer p.mu.Unlock()
	if v := p.scans[place]; v != nil && v.gap >= gap {
		return v
	}
	return nil
}

func (p *progress) keep(place string, v *scan) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.scans[place] = v
}

func (p *progress) takenUpTo(thread mark) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.taken[thread]
}

func (p *progress) advance(taken map[mark]string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.Copy(p.taken, taken)
}

// prune drops the scans, which hold what people typed, and the threads of
// prompts that are not pending.
func (p *progress) prune(pending []relay.Prompt) {
	wanted := map[string]bool{}
	for _, prompt := range pending {
		wanted[prompt.DeliveryID] = true
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	clear(p.scans)
	maps.DeleteFunc(p.taken, func(thread mark, _ string) bool { return !wanted[thread.delivery] })
}

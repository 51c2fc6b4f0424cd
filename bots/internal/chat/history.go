package chat

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/handoff/handoff/relay/api"
)

// postingTime is about how long the relay may take to record a post.
const postingTime = time.Second

// A scan is what a place's history shows.
type scan struct {
	replies  map[string][]reply   // by request; under "" those that belong to none
	posts    map[string][]Message // the bot's prompts, by delivery
	answered map[string]bool      // the messages whose threads are worth reading
}

// scan reads a place from before every copy of these prompts. It returns nil if the
// platform refuses.
func (l *Listener) scan(ctx context.Context, prompts []api.Prompt, background bool) (*scan, error) {
	first := slices.MinFunc(prompts, func(a, b api.Prompt) int { return l.askedAt(a).Compare(l.askedAt(b)) })
	history, err := l.Platform.Read(ctx, Query{Place: first.Ref.Place, From: l.askedAt(first).Add(-postingTime), Background: background})
	if err != nil {
		return nil, unlessRefused(err)
	}
	s := &scan{replies: map[string][]reply{}, posts: map[string][]Message{}, answered: map[string]bool{}}
	for _, m := range history {
		s.answered[m.Ref.ID] = m.Answered
		switch {
		case m.Shows != "":
			s.posts[m.Shows] = append(s.posts[m.Shows], m)
		case m.User != "" && (m.Parent == "" || !l.Threads):
			r, err := l.locate(ctx, m)
			if err != nil {
				return nil, err
			}
			s.replies[r.prompt.Request.ID] = append(s.replies[r.prompt.Request.ID], r)
		}
	}
	return s, nil
}

// askedAt is by the platform's clock. Where it can, it counts back from the prompt's own
// time, so that this machine's clock plays no part.
func (l *Listener) askedAt(p api.Prompt) time.Time {
	if p.Ref.ID == "" {
		return p.AskedAt.Add(-lookBack)
	}
	return l.Platform.SentAt(p.Ref.ID).Add(p.AskedAt.Sub(p.PostedAt))
}

// learnClock is for a bot that has posted nothing since it started.
func (l *Listener) learnClock(prompts []api.Prompt) {
	if n := len(prompts); n > 0 && prompts[n-1].Ref.ID != "" && !l.Clock.isKnown() {
		newest := prompts[n-1]
		l.Clock.Learn(l.Platform.SentAt(newest.Ref.ID), newest.PostedAt.Add(-postingTime), newest.PostedAt)
	}
}

// copies returns the ids of the messages that show a prompt and are not on record.
func (s *scan) copies(p api.Prompt) (ids []string) {
	if s == nil {
		return nil
	}
	for _, m := range s.posts[p.DeliveryID] {
		if m.Ref.ID != p.Ref.ID {
			ids = append(ids, m.Ref.ID)
		}
	}
	return ids
}

// threadsOf returns the threads that may hold a reply to a prompt. s may be nil.
func (l *Listener) threadsOf(p api.Prompt, s *scan) []string {
	return slices.DeleteFunc(append(s.copies(p), p.Ref.ID), func(id string) bool {
		return !l.Threads || !p.TypedReplies || id == "" || s != nil && !s.answered[id]
	})
}

// repliesTo returns a prompt's replies from the scan, which may be nil, and from those
// threads. After an error it returns what it has.
func (l *Listener) repliesTo(ctx context.Context, p api.Prompt, s *scan, threads []string, background bool) (replies []reply, err error) {
	if s != nil {
		replies = slices.Clone(s.replies[p.RequestID])
	}
	for _, parent := range threads {
		thread, err := l.Platform.Read(ctx, Query{Place: p.Ref.Place, Thread: parent, Background: background})
		if unlessRefused(err) != nil {
			return replies, err
		}
		for _, m := range thread {
			if m.User == "" {
				continue
			}
			if parent != p.Ref.ID {
				m.CopyOf = p.DeliveryID
			}
			r, err := l.locate(ctx, m)
			if err != nil {
				return replies, err
			}
			replies = append(replies, r)
		}
	}
	return replies, nil
}

// sortReplies puts replies in the order in which they count. History does not say for
// sure what came before an edit, so an edit that agrees goes after all else.
func sortReplies(replies []reply) {
	goesLast := func(r reply) bool { return r.agrees() && !r.EditedAt.IsZero() }
	slices.SortStableFunc(replies, func(a, b reply) int {
		switch {
		case goesLast(a) == goesLast(b):
			return inOrder(a.Message, b.Message)
		case goesLast(a):
			return 1
		}
		return -1
	})
}

func unlessRefused(err error) error {
	if errors.Is(err, ErrRefused) {
		return nil
	}
	return err
}

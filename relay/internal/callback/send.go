// Package callback signs and sends the callbacks that the relay has queued.
package callback

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/outbox"
	"github.com/handoff/handoff/relay/internal/seal"
	"github.com/handoff/handoff/relay/internal/store"
)

const (
	firstRetry     = 5 * time.Second
	longestRetry   = 2 * time.Hour
	callbackMaxAge = 24 * time.Hour
)

// A statusError is a receiver's answer other than 2xx.
type statusError int

func (e statusError) Error() string { return fmt.Sprintf("the receiver answered %d", int(e)) }

// An overruledError is the reason for not sending an approval.
type overruledError string

func (e overruledError) Error() string { return "not sent, because " + string(e) }

// Job returns the outbox's job for a callback about a request of that key.
func Job(c models.Callback, keyName string) outbox.Job {
	return outbox.Job{
		ID: c.ID, Lane: outbox.Lane{Method: "post", Destination: c.Lane}, Key: keyName,
		Priority: outbox.Normal, Order: int64(c.QueuedAt), Failures: c.Attempts,
	}
}

// A Sender is the outbox's worker for callbacks.
type Sender struct {
	DB     models.DB
	Box    *seal.Box
	Client *http.Client // it must guard against private addresses
	Owner  string       // this process, as the holder of leases
	Now    func() time.Time
	Log    *slog.Logger
	// Overruled says why a request's approval no longer holds, or returns "" if it does.
	Overruled func(ctx context.Context, requestID string) (string, error)
	// Failed is told of each try that fails.
	Failed func(forGood bool)
}

func (s *Sender) now() models.Time { return models.At(s.Now()) }

// Due lists the callbacks that are due.
func (s *Sender) Due(ctx context.Context) ([]outbox.Job, error) {
	var rows []struct {
		models.Callback
		KeyName string
	}
	err := s.DB.Read(ctx).Raw(`SELECT c.id, c.lane, c.attempts, c.queued_at, r.key_name
		FROM callbacks c JOIN requests r ON r.id = c.request_id WHERE c.due_at > 0 AND c.due_at <= ?`, s.now()).Scan(&rows).Error
	jobs := make([]outbox.Job, len(rows))
	for i, row := range rows {
		jobs[i] = Job(row.Callback, row.KeyName)
	}
	return jobs, err
}

// Send makes one try at a leased callback.
func (s *Sender) Send(ctx context.Context, id string) (outbox.Result, error) {
	var row models.Callback
	if mine, err := store.Find(s.DB.Read(ctx).Where("id = ? AND owner = ?", id, s.Owner), &row); err != nil || !mine {
		return outbox.Result{}, err
	}
	request, err := s.sign(ctx, row)
	if err != nil {
		return outbox.Result{}, err
	}
	overruled, err := s.Overruled(ctx, row.RequestID)
	if err != nil {
		return outbox.Result{}, err
	}
	var failure error = overruledError(overruled)
	if overruled == "" {
		failure = s.post(request)
	}
	last := overruled != "" || errors.Is(failure, statusError(http.StatusGone)) || s.now().Sub(row.QueuedAt) >= callbackMaxAge
	if failure != nil {
		s.Log.Warn("a callback was not accepted", "request_id", row.RequestID, "try", row.Attempts+1, "for_good", last, "error", failure)
		s.Failed(last)
	}
	return outbox.Result{Sent: failure == nil, Store: func(ctx context.Context) error {
		now := s.now()
		var again models.Time
		if failure != nil && !last {
			wait := min(firstRetry<<min(2*row.Attempts, 12), longestRetry)
			again = min(now.Add(wait), row.QueuedAt.Add(callbackMaxAge))
		}
		return store.Write(ctx, s.DB, func(t *store.Tx) error {
			return t.ExecLater("UPDATE callbacks SET owner = '', attempts = attempts + 1, due_at = ?, error = ?, tried_at = ? WHERE id = ? AND owner = ?",
				again, describeFailure(failure), now, id, s.Owner)
		})
	}}, nil
}

// sign builds the POST, as Standard Webhooks specifies. It signs with the
// current secrets, which may have been rotated since the event.
func (s *Sender) sign(ctx context.Context, row models.Callback) (*http.Request, error) {
	db := s.DB.Read(ctx)
	var stored models.Request
	if err := db.Select("key_name", "callback_url", "callback_secret").Where("id = ?", row.RequestID).Take(&stored).Error; err != nil {
		return nil, err
	}
	var key models.Key
	if err := db.Where("name = ?", stored.KeyName).Take(&key).Error; err != nil {
		return nil, err
	}
	if s.now() >= key.OldUntil {
		key.OldSecret = nil
	}
	target, targetErr := s.Box.Open(stored.CallbackURL, row.RequestID)
	own, ownErr := s.Box.Open(stored.CallbackSecret, row.RequestID)
	current, currentErr := s.Box.Open(key.Secret, key.Name)
	old, oldErr := s.Box.Open(key.OldSecret, key.Name)
	body, bodyErr := BodyOf(s.Box, row)
	if err := errors.Join(targetErr, ownErr, currentErr, oldErr, bodyErr); err != nil {
		return nil, err
	}

	now := s.Now()
	var signatures []string
	for _, secret := range []string{cmp.Or(own, current), old} {
		if secret == "" {
			continue
		}
		signer, err := webhooks.NewWebhook(secret)
		if err != nil {
			return nil, err
		}
		signature, err := signer.Sign(row.ID, now, []byte(body))
		if err != nil {
			return nil, err
		}
		signatures = append(signatures, signature)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, target, strings.NewReader(body))
	if err != nil {
		return nil, withoutURL(err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "handoff")
	request.Header.Set(webhooks.HeaderWebhookID, row.ID)
	request.Header.Set(webhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(webhooks.HeaderWebhookSignature, strings.Join(signatures, " "))
	return request, nil
}

func (s *Sender) post(request *http.Request) error {
	response, err := s.Client.Do(request)
	if err != nil {
		return withoutURL(err)
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, 4<<10) // so that the connection can be used again
	if response.StatusCode/100 != 2 {
		return statusError(response.StatusCode)
	}
	return nil
}

// describeFailure words a failed try for keeping. It quotes no error of the network's,
// as those name the host, and can repeat whatever the receiver sent.
func describeFailure(err error) string {
	var network net.Error
	switch {
	case err == nil:
		return ""
	case errors.As(err, new(statusError)), errors.As(err, new(overruledError)): // never wrapped
		return err.Error()
	case errors.Is(err, api.ErrPrivateAddress):
		return "the receiver's address is private, and not in outbound.allow"
	case errors.As(err, new(*net.DNSError)):
		return "the receiver's name could not be looked up"
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return "the receiver's TLS certificate was not accepted"
	case errors.As(err, &network) && network.Timeout():
		return "the receiver did not answer in time"
	default:
		return "the connection to the receiver failed; the relay's log has the cause"
	}
}

// withoutURL drops the URL that net/http puts in its errors, as it may hold a token.
func withoutURL(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

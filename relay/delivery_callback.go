package relay

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/callback"
	"github.com/handoff/handoff/relay/internal/outbox"
	"github.com/handoff/handoff/relay/internal/record"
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

// queueCallback stores the event for the status that rec has just entered.
func (t *tx) queueCallback(rec *record.Record) error {
	target, err := t.r.box.Open(rec.CallbackURL, rec.ID)
	if err != nil || target == "" {
		return err
	}
	body, err := json.Marshal(callback.Body{Type: "request." + rec.Status, Timestamp: t.now.UTC(), Data: rec.Result(t.now)})
	if err != nil {
		return err
	}
	receiver, _, _ := strings.Cut(target, "?")
	row := models.Callback{
		ID:        "msg_" + t.newRowID(),
		RequestID: rec.ID,
		Job:       t.newJob(t.r.lane(rec.KeyName + " " + receiver)),
	}
	callback.SetBody(t.r.box, &row, rec, string(body))
	job := dueCallback{row, rec.KeyName}.job()
	t.AfterCommit(func() { t.r.callbacks.Add(job) })
	return store.CreateOne(t.Tx, row)
}

// A dueCallback is a callback with the key whose request it is about.
type dueCallback struct {
	models.Callback
	KeyName string
}

func (c dueCallback) job() outbox.Job {
	return outbox.Job{
		ID: c.ID, Lane: outbox.Lane{Method: methodPost, Destination: c.Lane}, Key: c.KeyName,
		Priority: outbox.Normal, Order: int64(c.QueuedAt), Failures: c.Attempts,
	}
}

func (r *Relay) dueCallbacks(ctx context.Context) ([]outbox.Job, error) {
	var rows []dueCallback
	err := r.db.Read(ctx).Raw(`SELECT c.id, c.lane, c.attempts, c.queued_at, r.key_name
		FROM callbacks c JOIN requests r ON r.id = c.request_id WHERE c.due_at > 0 AND c.due_at <= ?`, r.now()).Scan(&rows).Error
	jobs := make([]outbox.Job, len(rows))
	for i, row := range rows {
		jobs[i] = row.job()
	}
	return jobs, err
}

// sendCallback makes one try at a leased callback.
func (r *Relay) sendCallback(ctx context.Context, id string) (outbox.Result, error) {
	var callback models.Callback
	if mine, err := store.Find(r.db.Read(ctx).Where("id = ? AND owner = ?", id, r.owner), &callback); err != nil || !mine {
		return outbox.Result{}, err
	}
	request, err := r.signCallback(ctx, callback)
	if err != nil {
		return outbox.Result{}, err
	}
	failure := r.postCallback(request)
	last := errors.Is(failure, statusError(http.StatusGone)) || r.now().Sub(callback.QueuedAt) >= callbackMaxAge
	if failure != nil {
		r.log.Warn("a callback was not accepted", "request_id", callback.RequestID, "try", callback.Attempts+1, "for_good", last, "error", failure)
		r.cfg.Hooks.sendFailed("callback", last)
	}
	return outbox.Result{Sent: failure == nil, Store: r.inTransaction(func(t *tx) error {
		var again models.Time
		if failure != nil && !last {
			wait := min(firstRetry<<min(2*callback.Attempts, 12), longestRetry)
			again = min(t.now.Add(wait), callback.QueuedAt.Add(callbackMaxAge))
		}
		return t.ExecLater("UPDATE callbacks SET owner = '', attempts = attempts + 1, due_at = ?, error = ?, tried_at = ? WHERE id = ? AND owner = ?",
			again, describeFailure(failure), t.now, id, r.owner)
	})}, nil
}

// signCallback builds the POST, as Standard Webhooks specifies. It signs with the
// current secrets, which may have been rotated since the event.
func (r *Relay) signCallback(ctx context.Context, row models.Callback) (*http.Request, error) {
	db := r.db.Read(ctx)
	var stored models.Request
	if err := db.Select("key_name", "callback_url", "callback_secret").Where("id = ?", row.RequestID).Take(&stored).Error; err != nil {
		return nil, err
	}
	var key models.Key
	if err := db.Where("name = ?", stored.KeyName).Take(&key).Error; err != nil {
		return nil, err
	}
	if r.now() >= key.OldUntil {
		key.OldSecret = nil
	}
	target, targetErr := r.box.Open(stored.CallbackURL, row.RequestID)
	own, ownErr := r.box.Open(stored.CallbackSecret, row.RequestID)
	current, currentErr := r.box.Open(key.Secret, key.Name)
	old, oldErr := r.box.Open(key.OldSecret, key.Name)
	body, bodyErr := callback.BodyOf(r.box, row)
	if err := errors.Join(targetErr, ownErr, currentErr, oldErr, bodyErr); err != nil {
		return nil, err
	}

	now := r.cfg.Now()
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

func (r *Relay) postCallback(request *http.Request) error {
	response, err := r.outbound.Do(request)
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
	var status statusError
	var network net.Error
	switch {
	case err == nil:
		return ""
	case errors.As(err, &status):
		return status.Error()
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

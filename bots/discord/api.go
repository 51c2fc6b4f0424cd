package discord

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/bwmarrin/discordgo"
	"golang.org/x/sync/singleflight"

	"github.com/handoff/handoff/bots/internal/supervise"
)

const (
	defaultAPIURL = "https://discord.com/api"
	httpTimeout   = 10 * time.Second
	// idleConnections is enough that a burst of posts needs no new handshakes.
	idleConnections = 64
	// rateLimitTries bounds how often one call waits out a rate limit.
	rateLimitTries = 3
)

// api makes Discord's REST calls. It neither retries nor waits, and its errors
// are safe to log and to show to an agent.
type api struct {
	token  string
	client *http.Client

	dms     sync.Map // a user's id to the id of their DM, which never changes
	opening singleflight.Group
}

func newAPI(cfg Config) *api {
	pool := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		ForceAttemptHTTP2:   true,
		HTTP2:               &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
		MaxIdleConnsPerHost: idleConnections,
		IdleConnTimeout:     90 * time.Second,
	}
	return &api{
		token:  "Bot " + strings.TrimPrefix(cfg.BotToken, "Bot "),
		client: &http.Client{Timeout: httpTimeout, Transport: transport{strings.TrimRight(cmp.Or(cfg.APIURL, defaultAPIURL), "/"), pool}},
	}
}

// session returns a discordgo session with the library's own retries,
// reconnection, cache and logging turned off.
func (a *api) session() *discordgo.Session {
	s, _ := discordgo.New(a.token) // It has no way to fail.
	s.Client = a.client
	s.LogLevel = discordgo.LogError - 1 // Its logger is a global, and prints payloads.
	s.MaxRestRetries = 0
	s.ShouldRetryOnRateLimit = false
	s.ShouldReconnectOnError = false
	s.StateEnabled = false
	s.SyncEvents = true
	s.Compress = false
	s.Identify.Intents = discordgo.IntentDirectMessages
	return s
}

// call sends body, with any files, and decodes the response into result. Either
// may be nil.
func (a *api) call(ctx context.Context, method, endpoint string, body, result any, files ...*discordgo.File) error {
	contentType, encoded, err := encode(body, files)
	if err != nil {
		return fmt.Errorf("encode a call to Discord: %w", err)
	}
	// A session of its own keeps the call out of the library's rate-limit
	// buckets, which take one call at a time, sleep through any deadline and
	// are never freed.
	s := a.session()
	response, err := s.RequestWithLockedBucket(method, endpoint, contentType, encoded,
		s.Ratelimiter.LockBucket(""), 0, discordgo.WithContext(ctx))
	if err != nil {
		return withoutAddress(err)
	}
	if result != nil && json.Unmarshal(response, result) != nil {
		return errNotDiscord
	}
	return nil
}

// callPatiently waits out rate limits, for calls that the relay does not retry.
func (a *api) callPatiently(ctx context.Context, method, endpoint string, body, result any) (err error) {
	for range rateLimitTries {
		err = a.call(ctx, method, endpoint, body, result)
		refusal, ok := errors.AsType[*apiError](err)
		if !ok || refusal.retryAfter == 0 || !supervise.Sleep(ctx, refusal.retryAfter) {
			break
		}
	}
	return err
}

func encode(body any, files []*discordgo.File) (contentType string, encoded []byte, err error) {
	if len(files) > 0 {
		return discordgo.MultipartBodyWithJSON(body, files)
	}
	if body != nil {
		encoded, err = json.Marshal(body)
	}
	return "application/json", encoded, err
}

// dm returns the id of the DM with a user. Discord blocks a bot that opens many
// in a hurry, so each is asked for once.
func (a *api) dm(ctx context.Context, userID string) (string, error) {
	id, err, _ := a.opening.Do(userID, func() (any, error) {
		if id, ok := a.dms.Load(userID); ok {
			return id, nil
		}
		var channel object
		err := a.call(ctx, http.MethodPost, discordgo.EndpointUserChannels("@me"), recipient{userID}, &channel)
		if err == nil {
			a.dms.Store(userID, channel.ID)
		}
		return channel.ID, err
	})
	return id.(string), err
}

// transport points discordgo, which has no such option, at the configured API.
// It also turns each refusal into an [apiError], as the library loses the status
// of some and quotes the body of others.
type transport struct {
	base string
	next http.RoundTripper
}

func (t transport) RoundTrip(req *http.Request) (*http.Response, error) {
	target, err := url.Parse(t.base + strings.TrimPrefix(req.URL.RequestURI(), "/api"))
	if err != nil {
		return nil, err
	}
	req = req.Clone(req.Context())
	req.URL, req.Host = target, ""
	resp, err := t.next.RoundTrip(req)
	if err != nil || resp.StatusCode < http.StatusMultipleChoices {
		return resp, err
	}
	defer resp.Body.Close()
	return nil, readAPIError(resp)
}

package discord

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/bwmarrin/discordgo"
	"golang.org/x/sync/singleflight"

	"github.com/handoff/handoff/bots/internal/chat"
	"github.com/handoff/handoff/relay/background"
)

const (
	defaultAPIURL = "https://discord.com/api"
	// rateLimitTries bounds how often one call waits out a rate limit.
	rateLimitTries = 3
)

// A restClient makes Discord's REST calls. Its errors are safe to log and to show to an
// agent.
type restClient struct {
	token  string
	client *http.Client
	clock  *chat.Clock // kept by the client's transport

	dms     sync.Map // a user's id to the id of their DM, which never changes
	opening singleflight.Group
}

func newRESTClient(cfg Config) *restClient {
	client, clock := chat.NewHTTPClient(), new(chat.Clock)
	client.Transport = transport{base: strings.TrimRight(cmp.Or(cfg.APIURL, defaultAPIURL), "/"), next: client.Transport, clock: clock}
	return &restClient{token: "Bot " + strings.TrimPrefix(cfg.BotToken, "Bot "), client: client, clock: clock}
}

// session returns a discordgo session with the library's own retries and
// logging turned off.
func (a *restClient) session() *discordgo.Session {
	s, _ := discordgo.New(a.token) // It has no way to fail.
	s.Client = a.client
	s.LogLevel = discordgo.LogError - 1 // Its logger is a global, and prints payloads.
	s.MaxRestRetries = 0
	s.ShouldRetryOnRateLimit = false
	return s
}

// call sends body, with any files, and decodes the response into result. Either
// may be nil. It neither retries nor waits.
func (a *restClient) call(ctx context.Context, method, endpoint string, body, result any, files ...*discordgo.File) error {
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

// retryRateLimited waits out rate limits, for calls that the relay does not retry.
func (a *restClient) retryRateLimited(ctx context.Context, method, endpoint string, body, result any) (err error) {
	for range rateLimitTries {
		err = a.call(ctx, method, endpoint, body, result)
		refusal, ok := errors.AsType[*apiError](err)
		if !ok || refusal.retryAfter == 0 || !background.Sleep(ctx, refusal.retryAfter) {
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
func (a *restClient) dm(ctx context.Context, userID string) (string, error) {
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

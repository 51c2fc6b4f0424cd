package bottest

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// slackPageSize is the most messages that one page of history holds. Slack
// gives some apps no more, whatever limit they ask for.
const slackPageSize = 15

// A slackResult is the reply to any Web API method.
type slackResult struct {
	OK        bool            `json:"ok"`
	Error     string          `json:"error,omitempty"`
	URL       string          `json:"url,omitempty"`
	TeamID    string          `json:"team_id,omitempty"`
	UserID    string          `json:"user_id,omitempty"`
	BotID     string          `json:"bot_id,omitempty"`
	Channel   string          `json:"channel,omitempty"`
	TS        string          `json:"ts,omitempty"`
	MessageTS string          `json:"message_ts,omitempty"`
	UploadURL string          `json:"upload_url,omitempty"`
	FileID    string          `json:"file_id,omitempty"`
	Files     []slackID       `json:"files,omitempty"`
	Messages  []slackWireText `json:"messages,omitempty"`
	HasMore   bool            `json:"has_more,omitempty"`
	Metadata  struct {
		NextCursor string `json:"next_cursor"`
	} `json:"response_metadata,omitzero"`
}

type slackID struct {
	ID string `json:"id"`
}

func (s *Slack) serveAPI(w http.ResponseWriter, r *http.Request) {
	method := r.PathValue("method")
	args, err := slackArguments(r)
	if err != nil {
		slackWrite(w, slackResult{Error: "invalid_form_data"})
		return
	}
	if s.misbehave(w, r, method) {
		return
	}
	want := SlackBotToken
	if method == "apps.connections.open" {
		want = SlackAppToken
	}
	switch cmp.Or(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), args.Get("token")) {
	case want:
		s.mu.Lock()
		result := s.call(method, args)
		s.mu.Unlock()
		slackWrite(w, result)
	case SlackBotToken, SlackAppToken:
		slackWrite(w, slackResult{Error: "not_allowed_token_type"})
	case "":
		slackWrite(w, slackResult{Error: "not_authed"})
	default:
		slackWrite(w, slackResult{Error: "invalid_auth"})
	}
}

// slackArguments reads a form, or a JSON object as the form that it equals.
func slackArguments(r *http.Request) (url.Values, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	if len(body) == 0 || !strings.Contains(r.Header.Get("Content-Type"), "json") {
		return url.ParseQuery(string(body))
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(body, &fields); err != nil {
		return nil, err
	}
	args := url.Values{}
	for name, raw := range fields {
		var value string
		if json.Unmarshal(raw, &value) != nil {
			value = string(raw)
		}
		args.Set(name, value)
	}
	return args, nil
}

func slackWrite(w http.ResponseWriter, result slackResult) {
	result.OK = result.Error == ""
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(result) // fails only if the caller has gone
}

func (s *Slack) serveUpload(w http.ResponseWriter, r *http.Request) {
	file, _, err := r.FormFile("file")
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	content, err := io.ReadAll(file)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.uploads[r.PathValue("file")] = string(content)
}

// serveResponseURL takes the private replies to a click.
func (s *Slack) serveResponseURL(w http.ResponseWriter, r *http.Request) {
	args, err := slackArguments(r)
	if err != nil {
		http.Error(w, "invalid_payload", http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if args.Get("replace_original") != "false" || args.Get("response_type") != "ephemeral" {
		slackWrite(w, s.violate("invalid_payload", "a reply to a click would be public, or replace the prompt"))
		return
	}
	args.Set("channel", r.PathValue("channel"))
	slackWrite(w, s.post(args, r.PathValue("user")))
}

// The methods below need the lock.

func (s *Slack) call(method string, args url.Values) slackResult {
	switch method {
	case "auth.test":
		return slackResult{TeamID: slackTeam, UserID: slackBotUser, BotID: slackBotID}
	case "apps.connections.open":
		return slackResult{URL: "ws" + strings.TrimPrefix(s.server.URL, "http") + "/link?ticket=" + s.stamp()}
	case "chat.postMessage":
		return s.post(args, "")
	case "chat.postEphemeral":
		if args.Get("user") == "" {
			return s.violate("user_not_in_channel", "an ephemeral message names no user")
		}
		result := s.post(args, args.Get("user"))
		return slackResult{Error: result.Error, MessageTS: result.TS}
	case "chat.update":
		return s.update(args)
	case "views.open":
		return s.openView(args)
	case "files.getUploadURLExternal":
		id := "F" + s.stamp()
		return slackResult{FileID: id, UploadURL: s.server.URL + "/upload/" + id}
	case "files.completeUploadExternal":
		return s.share(args)
	case "conversations.history":
		top := s.between(args, func(m *SlackMessage) bool { return m.Thread == "" || m.subtype == "thread_broadcast" })
		slices.Reverse(top)
		return slackPage(top, args)
	case "conversations.replies":
		parent := s.find(args.Get("channel"), args.Get("ts"))
		if parent == nil {
			return slackResult{Error: "thread_not_found"}
		}
		replies := s.between(args, func(m *SlackMessage) bool { return m.Thread == parent.TS })
		return slackPage(slices.Insert(replies, 0, parent), args)
	}
	return s.violate("unknown_method", method)
}

func (s *Slack) violate(code, why string) slackResult {
	s.violations = append(s.violations, code+": "+why)
	return slackResult{Error: code}
}

func (s *Slack) find(channel, ts string) *SlackMessage {
	if m := s.byTS[ts]; m != nil && m.Channel == channel && m.OnlyFor == "" {
		return m
	}
	return nil
}

func (s *Slack) post(args url.Values, onlyFor string) slackResult {
	m := &SlackMessage{Channel: args.Get("channel"), Thread: args.Get("thread_ts"), User: slackBotUser, botID: slackBotID, OnlyFor: onlyFor}
	if m.Channel == "" {
		return slackResult{Error: "channel_not_found"}
	}
	if m.Channel[0] == 'U' || m.Channel[0] == 'W' {
		m.Channel = "D" + m.Channel[1:]
	}
	if m.Thread != "" && s.find(m.Channel, m.Thread) == nil {
		return s.violate("thread_not_found", "a reply names no message of its channel")
	}
	if onlyFor == "" && (args.Get("unfurl_links") != "false" || args.Get("unfurl_media") != "false") {
		s.violate("unfurl", "Slack would fetch the links of a message")
	}
	if result := s.draw(m, args, 40000); result.Error != "" {
		return result
	}
	s.keep(m)
	return slackResult{Channel: m.Channel, TS: m.TS}
}

func (s *Slack) update(args url.Values) slackResult {
	m := s.find(args.Get("channel"), args.Get("ts"))
	switch {
	case m == nil:
		return slackResult{Error: "message_not_found"}
	case m.User != slackBotUser:
		return s.violate("cant_update_message", "the message is somebody else's")
	}
	if result := s.draw(m, args, 4000); result.Error != "" {
		return result
	}
	m.Edits++
	s.signal(slackAnyMessage)
	return slackResult{Channel: m.Channel, TS: m.TS}
}

// draw replaces the content of m, unless the new content breaks a limit.
func (s *Slack) draw(m *SlackMessage, args url.Values, maxText int) slackResult {
	text, raw := args.Get("text"), cmp.Or(args.Get("blocks"), "[]")
	var blocks []slackNode
	if err := json.Unmarshal([]byte(raw), &blocks); err != nil {
		return s.violate("invalid_blocks_format", err.Error())
	}
	var l slackLayout
	l.blocks(blocks, 50)
	switch {
	case l.breach() != "":
		return s.violate("invalid_blocks", l.breach())
	case text == "" && len(blocks) == 0:
		return s.violate("no_text", "a message is empty")
	case slackLength(text) > maxText:
		return s.violate("msg_too_long", "the top-level text")
	}
	m.Text, m.blocks, m.Buttons = text, raw, l.buttons
	m.Shown = cmp.Or(strings.Join(l.shown, "\n"), text)
	m.Markup = strings.Join(append(l.markup, text), "\n")
	return slackResult{}
}

func (s *Slack) openView(args url.Values) slackResult {
	trigger := s.triggers[args.Get("trigger_id")]
	switch {
	case trigger == nil || time.Since(trigger.at) > slackPatience:
		return slackResult{Error: "expired_trigger_id"}
	case trigger.used:
		return s.violate("exchanged_trigger_id", "a trigger was used twice")
	}
	var view slackNode
	if err := json.Unmarshal([]byte(args.Get("view")), &view); err != nil {
		return s.violate("invalid_arguments", err.Error())
	}
	var l slackLayout
	if l.view(&view); l.breach() != "" {
		return s.violate("invalid_arguments", l.breach())
	}
	trigger.used = true
	trigger.opened <- SlackModal{Shown: strings.Join(l.shown, "\n"), id: "V" + s.stamp(), view: &view, inputs: l.inputs}
	return slackResult{}
}

func (s *Slack) share(args url.Values) slackResult {
	var files []slackID
	if err := json.Unmarshal([]byte(args.Get("files")), &files); err != nil {
		return s.violate("invalid_arguments", err.Error())
	}
	channel := args.Get("channel_id")
	if channel == "" || channel[0] == 'U' {
		return s.violate("invalid_arguments", "a file is shared with no conversation")
	}
	for _, file := range files {
		content, ok := s.uploads[file.ID]
		if !ok {
			return s.violate("file_not_found", "a file was not uploaded, or is shared twice")
		}
		delete(s.uploads, file.ID)
		s.keep(&SlackMessage{Channel: channel, Thread: args.Get("thread_ts"), User: slackBotUser, subtype: "file_share", File: content})
	}
	return slackResult{Files: files}
}

// between returns a channel's matching messages after "oldest", oldest first.
// Timestamps have one width, so they compare as strings.
func (s *Slack) between(args url.Values, match func(*SlackMessage) bool) (found []*SlackMessage) {
	channel, oldest := args.Get("channel"), args.Get("oldest")
	for _, m := range s.messages {
		if m.Channel == channel && m.OnlyFor == "" && m.TS > oldest && match(m) {
			found = append(found, m)
		}
	}
	return found
}

func slackPage(all []*SlackMessage, args url.Values) (result slackResult) {
	// The cursor names a message, so that later posts do not shift the pages.
	from := max(0, slices.IndexFunc(all, func(m *SlackMessage) bool { return m.TS == args.Get("cursor") }))
	limit, _ := strconv.Atoi(args.Get("limit")) // zero stands for the default
	to := min(len(all), from+min(cmp.Or(limit, slackPageSize), slackPageSize))
	for _, m := range all[from:to] {
		result.Messages = append(result.Messages, m.wire())
	}
	if result.HasMore = to < len(all); result.HasMore {
		result.Metadata.NextCursor = all[to].TS
	}
	return result
}

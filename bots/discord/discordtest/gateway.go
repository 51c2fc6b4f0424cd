package discordtest

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/gorilla/websocket"
)

const (
	discordOpDispatch       = 0
	discordOpHeartbeat      = 1
	discordOpIdentify       = 2
	discordOpResume         = 6
	discordOpReconnect      = 7
	discordOpInvalidSession = 9
	discordOpHello          = 10
	discordOpAck            = 11

	discordDirectMessages    = 1 << 12
	discordPrivilegedIntents = 1<<1 | 1<<8 | 1<<15
)

// A discordSession outlives its socket, and keeps its events for a resume.
type discordSession struct {
	intents int
	events  []discordFrame
	socket  *discordSocket // nil while the bot is away
}

type discordSocket struct {
	conn  *websocket.Conn
	host  string // that the bot dialled
	login Login
}

// Connected waits until a bot is getting events.
func (d *Server) Connected(ctx context.Context) error { return d.AwaitSessions(ctx, 1) }

// AwaitSessions waits until at least n sessions, one to a replica, are getting events.
func (d *Server) AwaitSessions(ctx context.Context, n int) error {
	return d.await(ctx, "the bot to connect", func() bool {
		live := 0
		for _, s := range d.sessions {
			if s.socket != nil {
				live++
			}
		}
		return live >= n
	})
}

// Logins counts the Identify and Resume frames so far, refused ones included.
func (d *Server) Logins() (identifies, resumes int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.identifies, d.resumes
}

// Dispatch sends every session an event of the caller's own making.
func (d *Server) Dispatch(event string, data json.RawMessage) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.dispatch(event, data)
}

func (d *Server) serveGateway(w http.ResponseWriter, r *http.Request) {
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	conn.SetReadLimit(4096)
	s := &discordSocket{conn: conn, host: r.Host}
	d.greet(s)
	for {
		var frame discordFrame
		if err := conn.ReadJSON(&frame); err != nil {
			d.hangUp(s, err)
			return
		}
		d.receive(s, frame)
	}
}

// discordResumeHost is the stand-in under its other name.
func discordResumeHost(host string) string { return strings.Replace(host, "127.0.0.1", "localhost", 1) }

func (d *Server) greet(s *discordSocket) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.sockets[s] = true
	d.resumeHostTried = d.resumeHostTried || s.host == discordResumeHost(s.host)
	if len(d.logins) > 0 {
		s.login, d.logins = d.logins[0], d.logins[1:]
	}
	if s.login.Reconnect {
		s.send(discordFrame{Op: discordOpReconnect})
		return
	}
	s.send(discordFrame{Op: discordOpHello, Data: discordJSON(discordHello{d.heartbeat.Milliseconds()})})
}

func (d *Server) hangUp(s *discordSocket, cause error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	s.drop()
	delete(d.sockets, s)
	if errors.Is(cause, websocket.ErrReadLimit) {
		d.violations = append(d.violations, "gateway: a frame is over 4096 bytes")
	}
	for id, session := range d.sessions {
		if session.socket != s {
			continue
		}
		session.socket = nil
		if websocket.IsCloseError(cause, websocket.CloseNormalClosure, websocket.CloseGoingAway) {
			delete(d.sessions, id)
		}
	}
}

func (d *Server) receive(s *discordSocket, frame discordFrame) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch frame.Op {
	case discordOpHeartbeat:
		s.send(discordFrame{Op: discordOpAck})
		return
	case discordOpIdentify:
		d.identifies++
	case discordOpResume:
		d.resumes++
		if !d.resumeHostTried {
			d.violations = append(d.violations, "gateway: a Resume, and resume_gateway_url was never tried")
		}
	default:
		d.violations = append(d.violations, "gateway: unknown opcode")
		s.close(4001)
		return
	}

	var login discordCredentials
	err := json.Unmarshal(frame.Data, &login)
	session := d.sessions[login.SessionID]
	switch {
	case err != nil:
		s.close(4002)
	case s.login.CloseCode != 0:
		s.close(s.login.CloseCode)
	case strings.TrimPrefix(login.Token, "Bot ") != BotToken:
		s.close(4004)
	case login.Intents&discordPrivilegedIntents != 0:
		d.violations = append(d.violations, "gateway: a privileged intent")
		s.close(4014)
	case s.login.Invalid, frame.Op == discordOpResume && session == nil:
		s.send(discordFrame{Op: discordOpInvalidSession, Data: discordJSON(false)})
	case frame.Op == discordOpIdentify:
		id := rand.Text()
		d.sessions[id] = &discordSession{intents: login.Intents, socket: s}
		d.sessions[id].push("READY", discordJSON(discordReady{
			Version: 9, SessionID: id, User: discordUser{ID: discordBotID, Bot: true}, Application: discordUser{ID: discordBotID},
			ResumeURL: "ws://" + discordResumeHost(s.host) + "/gateway",
		}))
	case login.Sequence < 0 || login.Sequence > len(session.events):
		s.close(4007)
	default:
		session.socket = s
		for _, missed := range session.events[login.Sequence:] {
			s.send(missed)
		}
		session.push("RESUMED", discordJSON(struct{}{}))
	}
	d.notify()
}

func (d *Server) dispatch(event string, data any) {
	encoded := discordJSON(data)
	for _, s := range d.sessions {
		if event != "MESSAGE_CREATE" || s.intents&discordDirectMessages != 0 {
			s.push(event, encoded)
		}
	}
}

func (s *discordSession) push(event string, data json.RawMessage) {
	frame := discordFrame{Op: discordOpDispatch, Type: event, Sequence: len(s.events) + 1, Data: data}
	s.events = append(s.events, frame)
	if s.socket != nil {
		s.socket.send(frame)
	}
}

// send drops a bot that does not read, as Discord does.
func (s *discordSocket) send(frame discordFrame) {
	if s.login.Silent {
		return
	}
	if s.conn.SetWriteDeadline(time.Now().Add(5*time.Second)) != nil || s.conn.WriteJSON(frame) != nil {
		s.drop()
	}
}

func (s *discordSocket) close(code int) {
	_ = s.conn.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(code, "")) // The bot may have hung up.
	s.drop()
}

func (s *discordSocket) drop() { _ = s.conn.Close() }

// discordJSON encodes the stand-in's own values, so a failure is a bug in it.
func discordJSON(v any) json.RawMessage {
	encoded, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return encoded
}

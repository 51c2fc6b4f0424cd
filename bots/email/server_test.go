package email

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"mime"
	"mime/multipart"
	"net"
	"net/http/httptest"
	netmail "net/mail"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

const (
	mailbox  = "ana@people.example"
	password = "p@ss/hush"
	login    = "relay:p%40ss%2Fhush@"
	// remote is a name on the test certificate. Tests reach it on loopback.
	remote = "mail.example.com"
)

// An offer is what a server can do.
type offer struct {
	startTLS, implicitTLS bool
	mechanism             string // a login is required if it is set
}

// A received mail has its alternatives decoded.
type received struct {
	from       string
	to         []string
	encrypted  bool
	header     netmail.Header
	text, html string
}

type server struct {
	offer
	address string
	roots   *x509.CertPool

	mu       sync.Mutex
	mails    []received
	logins   int
	refusals []int // the codes that the next recipients get
}

func startServer(t *testing.T, o offer) *server {
	t.Helper()
	issuer := httptest.NewTLSServer(nil)
	issuer.Close()
	secure := &tls.Config{Certificates: issuer.TLS.Certificates}
	listener := listen(t)
	s := &server{offer: o, address: listener.Addr().String(), roots: x509.NewCertPool()}
	s.roots.AddCert(issuer.Certificate())

	daemon := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) {
		return &session{server: s, conn: conn}, nil
	}))
	daemon.AllowInsecureAuth, daemon.MaxLineLength, daemon.ErrorLog = true, 1000, log.New(io.Discard, "", 0)
	if o.startTLS {
		daemon.TLSConfig = secure
	}
	if o.implicitTLS {
		listener = tls.NewListener(listener, secure)
	}
	go func() { _ = daemon.Serve(listener) }()
	return s
}

func listen(t *testing.T) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

// channel returns a Channel that finds s whatever host the URL names.
func (s *server) channel(t *testing.T, url string) *Channel {
	t.Helper()
	c, err := New(Config{SMTPURL: url, From: "Handoff <handoff@relay.example>"})
	if err != nil {
		t.Fatal(err)
	}
	c.tls.RootCAs = s.roots
	c.dial = func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, s.address)
	}
	return c
}

func (s *server) state() (mails []received, logins int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.mails), s.logins
}

func (s *server) refuse(code int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refusals = append(s.refusals, code)
}

type session struct {
	*server
	conn     *smtp.Conn
	loggedIn bool
	mail     received
}

func (s *session) AuthMechanisms() []string { return strings.Fields(s.mechanism) }

func (s *session) Auth(mechanism string) (sasl.Server, error) {
	if mechanism != s.mechanism {
		return nil, smtp.ErrAuthUnknownMechanism
	}
	if mechanism == sasl.Login {
		return &loginExchange{session: s}, nil
	}
	return sasl.NewPlainServer(func(_, user, secret string) error { return s.logIn(user, secret) }), nil
}

func (s *session) logIn(user, secret string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.logins++
	if s.loggedIn = user == "relay" && secret == password; !s.loggedIn {
		return &smtp.SMTPError{Code: 535, Message: "wrong password " + secret}
	}
	return nil
}

// A loginExchange is AUTH LOGIN, which is all that some large providers offer.
type loginExchange struct {
	session *session
	user    string
}

func (l *loginExchange) Next(response []byte) (challenge []byte, done bool, err error) {
	switch {
	case response == nil:
		return []byte("Username:"), false, nil
	case l.user == "":
		l.user = string(response)
		return []byte("Password:"), false, nil
	}
	return nil, true, l.session.logIn(l.user, string(response))
}

func (s *session) Mail(from string, _ *smtp.MailOptions) error {
	if s.mechanism != "" && !s.loggedIn {
		return &smtp.SMTPError{Code: 530, Message: "log in first"}
	}
	s.mail = received{from: from}
	_, s.mail.encrypted = s.conn.TLSConnectionState()
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.refusals) > 0 {
		code := s.refusals[0]
		s.refusals = s.refusals[1:]
		return &smtp.SMTPError{Code: code, Message: "not for " + to}
	}
	s.mail.to = append(s.mail.to, to)
	return nil
}

func (s *session) Data(r io.Reader) error {
	message, err := netmail.ReadMessage(r)
	if err != nil {
		return err
	}
	s.mail.header = message.Header
	_, parameters, err := mime.ParseMediaType(message.Header.Get("Content-Type"))
	if err != nil {
		return err
	}
	parts := multipart.NewReader(message.Body, parameters["boundary"])
	for _, alternative := range []*string{&s.mail.text, &s.mail.html} {
		part, err := parts.NextPart()
		if err != nil {
			return err
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return err
		}
		*alternative = strings.ReplaceAll(string(content), "\r\n", "\n")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mails = append(s.mails, s.mail)
	return nil
}

func (s *session) Reset()        {}
func (s *session) Logout() error { return nil }

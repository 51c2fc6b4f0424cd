// Package email sends each request, with its one-tap link, through an SMTP
// server. Whoever can read the mail can answer.
package email

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	netmail "net/mail"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/wneessen/go-mail"

	"github.com/handoff/handoff/relay/api"
)

const timeout = 30 * time.Second

// Config says how mail is sent.
type Config struct {
	// SMTPURL is smtp://user:password@host:587, which must offer STARTTLS unless
	// it is on loopback, or smtps://user:password@host:465, which starts with TLS.
	// The login and the port may be left out.
	SMTPURL string
	// From is the sender, with or without a display name.
	From string
}

// A Channel sends mail to the mailbox that is a message's address.
type Channel struct {
	from        *netmail.Address
	host        string
	options     []mail.Option
	tls         *tls.Config
	implicitTLS bool
	dial        mail.DialContextFunc
}

// New checks cfg and returns a Channel. It does not connect.
func New(cfg Config) (*Channel, error) {
	server, err := url.Parse(cfg.SMTPURL)
	if err != nil || server.Hostname() == "" || server.Scheme != "smtp" && server.Scheme != "smtps" {
		return nil, errors.New("the SMTP URL is not valid; write it like smtp://user:password@host:587, and percent-encode any special character")
	}
	if strings.Trim(server.Path, "/") != "" || server.RawQuery != "" || server.Fragment != "" {
		return nil, errors.New("the SMTP URL must end with its host or port; percent-encode any special character in the password")
	}
	port, err := portOf(server)
	if err != nil {
		return nil, err
	}
	from, err := netmail.ParseAddress(cfg.From)
	if err != nil {
		return nil, errors.New("the sender is not an email address; write it like handoff@example.com")
	}

	c := &Channel{
		from:        from,
		host:        server.Hostname(),
		tls:         &tls.Config{ServerName: server.Hostname(), MinVersion: tls.VersionTLS12},
		implicitTLS: server.Scheme == "smtps",
		dial:        new(net.Dialer).DialContext,
	}
	policy := mail.TLSMandatory
	if !c.implicitTLS && isLoopback(c.host) {
		// Where plain text would do, a local server's self-signed certificate will.
		policy, c.tls.InsecureSkipVerify = mail.TLSOpportunistic, true
	}
	c.options = []mail.Option{mail.WithPort(port), mail.WithTLSPolicy(policy), mail.WithTLSConfig(c.tls), mail.WithTimeout(timeout), mail.WithoutNoop()}
	if c.implicitTLS {
		c.options = append(c.options, mail.WithSSL())
	}
	if user := server.User.Username(); user != "" {
		password, _ := server.User.Password()
		// These two work with any password store; failing them, the library picks
		// from what is offered. The policy above sees to encryption.
		c.options = append(c.options, mail.WithUsername(user), mail.WithPassword(password),
			mail.WithOpportunisticSMTPAuth(mail.SMTPAuthPlainNoEnc, mail.SMTPAuthLoginNoEnc))
	}
	return c, nil
}

func portOf(server *url.URL) (int, error) {
	switch {
	case server.Port() != "":
		port, err := strconv.ParseUint(server.Port(), 10, 16)
		if err != nil || port == 0 {
			return 0, errors.New("the SMTP URL's port must be from 1 to 65535")
		}
		return int(port), nil
	case server.Scheme == "smtps":
		return mail.DefaultPortSSL, nil
	}
	return mail.DefaultPortTLS, nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// Notify sends a notice as a mail of its own.
func (c *Channel) Notify(ctx context.Context, _ api.Ref, m api.Message) (api.Ref, error) {
	return c.Post(ctx, m)
}

// Post sends one mail. The relay's server is all that it dials, whoever chose
// the mailbox.
func (c *Channel) Post(ctx context.Context, m api.Message) (api.Ref, error) {
	message, err := compose(c.from, m)
	if err != nil {
		return api.Ref{}, api.Permanent(err)
	}
	err = c.session(ctx, message)
	if message.IsDelivered() {
		// A retry for what went wrong afterwards would only send a second copy.
		return api.Ref{}, nil
	}
	return api.Ref{}, err
}

// Check connects and logs in as Post would, and sends nothing.
func (c *Channel) Check(ctx context.Context) error { return c.session(ctx) }

// session sends the messages over a connection of their own. The library heeds
// a context only while it dials, and leaves the connection open when a login
// fails, so the connection's life is tied to the context here.
func (c *Channel) session(ctx context.Context, messages ...*mail.Msg) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	dial := func(_ context.Context, network, address string) (net.Conn, error) {
		conn, err := c.dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, func() { _ = conn.Close() })
		if c.implicitTLS {
			return tls.Client(conn, c.tls), nil
		}
		return conn, nil
	}
	client, err := mail.NewClient(c.host, append([]mail.Option{mail.WithDialContextFunc(dial)}, c.options...)...)
	if err == nil {
		err = client.DialAndSendWithContext(ctx, messages...)
	}
	if err != nil {
		return explain(ctx, err)
	}
	return nil
}

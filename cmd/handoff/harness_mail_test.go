package main

import (
	"io"
	"mime/quotedprintable"
	"net"
	"strings"
	"testing"

	"github.com/emersion/go-smtp"
)

// mailServer returns the address of an SMTP server that adds each mail to bodies.
func mailServer(t *testing.T, bodies *output) net.Addr {
	listener, err := net.Listen("tcp", freePort)
	check(t, err)
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return mailSink{bodies}, nil }))
	go server.Serve(listener) //nolint:errcheck // a failure shows as a mail that never comes
	t.Cleanup(func() { server.Close() })
	return listener.Addr()
}

// A mailSink is an SMTP session that keeps the body of every mail, decoded.
type mailSink struct{ bodies *output }

func (mailSink) Reset()                               {}
func (mailSink) Logout() error                        { return nil }
func (mailSink) Mail(string, *smtp.MailOptions) error { return nil }
func (mailSink) Rcpt(string, *smtp.RcptOptions) error { return nil }

func (s mailSink) Data(r io.Reader) error {
	raw, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	_, body, _ := strings.Cut(string(raw), "\r\n\r\n")
	decoded, err := io.ReadAll(quotedprintable.NewReader(strings.NewReader(body)))
	_, _ = s.bodies.Write(decoded)
	return err
}

// deadMailServer takes connections and closes them.
func deadMailServer(t *testing.T) string {
	listener, err := net.Listen("tcp", freePort)
	check(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			conn.Close()
		}
	}()
	return listener.Addr().String()
}

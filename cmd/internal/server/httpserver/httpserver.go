// Package httpserver serves HTTP that gives up on a slow or stopped client, and
// yet lets a call wait for as long as a person needs: net/http lifts the read
// deadline once the body is in, and writes are bounded one by one. Connections
// share a fixed amount of memory until a handler calls [Trust].
package httpserver

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"
)

const (
	readTimeout  = 30 * time.Second
	writeTimeout = 30 * time.Second

	// Headers are read before anybody is known, and kept while a call waits. Each
	// field costs far more than its bytes, so [maxHeaderFields] limits their number too.
	maxHeaderBytes = 64 << 10
)

// A Server is an address that has been bound. Binding is a step of its own, as
// a handler may need to know the port.
type Server struct {
	listener  net.Listener
	strangers *strangers
	http      *http.Server
}

// Listen binds a TCP address. Clients that connect wait until [Server.Serve].
func Listen(address string, log *slog.Logger) (*Server, error) {
	return listen(address, readTimeout, writeTimeout, log)
}

func listen(address string, read, write time.Duration, log *slog.Logger) (*Server, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	strangers := &strangers{room: strangersRoom, grace: strangersGrace}
	return &Server{boundedListener{listener, strangers, write}, strangers, &http.Server{
		ReadHeaderTimeout: read / 3,
		ReadTimeout:       read,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}}, nil
}

// Addr is the address that was bound, with the port that it got.
func (s *Server) Addr() *net.TCPAddr { return s.listener.Addr().(*net.TCPAddr) }

// Serve returns nil once the server has been stopped.
func (s *Server) Serve(handler http.Handler) error {
	countStrangers(s.http, limitHeaderFields(handler))
	if err := s.http.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Shutdown gives the calls in flight this long to finish, and then cuts them off.
func (s *Server) Shutdown(grace time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		s.Close()
	}
}

// Close cuts off every call and frees the address, whether or not it was served.
func (s *Server) Close() {
	s.http.Close()
	s.listener.Close()
}

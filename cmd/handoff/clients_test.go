package main

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"
)

func TestWriteTimeoutCutsStoppedReadersButNotHeldCalls(t *testing.T) {
	t.Parallel()
	const timeout = 300 * time.Millisecond
	gaveUp := make(chan error, 1)
	mux := http.NewServeMux()
	mux.HandleFunc("/held", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "progress, ")
		w.(http.Flusher).Flush()
		time.Sleep(3 * timeout)
		fmt.Fprint(w, "then the answer")
	})
	mux.HandleFunc("/large", func(w http.ResponseWriter, _ *http.Request) {
		_, err := w.Write(make([]byte, 64<<20)) // more than the kernel will buffer
		gaveUp <- err
	})
	s := httptest.NewUnstartedServer(nil)
	s.Config, s.Listener = newHTTPServer(mux, patience, slog.New(slog.DiscardHandler)), impatientListener{s.Listener, timeout}
	s.Start()
	t.Cleanup(s.Close)

	conn, err := net.Dial("tcp", s.Listener.Addr().String())
	check(t, err)
	defer conn.Close()
	fmt.Fprint(conn, "GET /large HTTP/1.1\r\nHost: x\r\n\r\n")
	equal(t, get(t, s.URL+"/held"), "progress, then the answer")
	select {
	case err := <-gaveUp:
		equal(t, errors.Is(err, os.ErrDeadlineExceeded), true)
	case <-patient(t).Done():
		t.Fatal("the server is still writing to a client that does not read")
	}
}

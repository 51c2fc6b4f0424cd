package httpserver

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"
)

// testTimeout is long because it only matters when a test is failing.
const testTimeout = time.Minute

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, read, write time.Duration, handler http.HandlerFunc) *Server {
	s, err := listen("127.0.0.1:0", read, write, slog.New(slog.DiscardHandler))
	check(t, err)
	served := make(chan error)
	go func() { served <- s.Serve(handler) }()
	t.Cleanup(func() {
		s.Close()
		check(t, <-served)
	})
	return s
}

// send leaves the reply unread.
func send(t *testing.T, s *Server, request string) net.Conn {
	conn, err := net.Dial("tcp", s.Addr().String())
	check(t, err)
	t.Cleanup(func() { conn.Close() })
	check(t, conn.SetDeadline(time.Now().Add(testTimeout)))
	fmt.Fprint(conn, request)
	return conn
}

func TestReadTimeoutCutsSlowSendersButNotWaitingCalls(t *testing.T) {
	t.Parallel()
	const timeout = 3 * time.Second // a third of it must do for a prompt client on a busy machine
	s := start(t, timeout, testTimeout, func(w http.ResponseWriter, r *http.Request) {
		if _, err := io.ReadAll(r.Body); err != nil {
			return
		}
		select {
		case <-time.After(timeout + timeout/3):
			fmt.Fprint(w, "waited to the end")
		case <-r.Context().Done():
		}
	})

	const head = "POST / HTTP/1.1\r\nHost: x\r\nConnection: close\r\nContent-Length: 2\r\n"
	conns := map[string]net.Conn{}
	for _, sent := range []string{head, head + "\r\n{", head + "\r\n{}"} {
		conns[sent] = send(t, s, sent)
	}
	for sent, conn := range conns {
		reply, err := io.ReadAll(conn)
		check(t, err)
		if strings.HasSuffix(string(reply), "waited to the end") != strings.HasSuffix(sent, "}") {
			t.Errorf("sent %q, got %q", sent, reply)
		}
	}
}

func TestWriteTimeoutCutsStoppedReadersButNotWaitingCalls(t *testing.T) {
	t.Parallel()
	const timeout = time.Second
	gaveUp := make(chan error, 1)
	s := start(t, testTimeout, timeout, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/large" {
			_, err := w.Write(make([]byte, 64<<20)) // more than the kernel will buffer
			gaveUp <- err
			return
		}
		fmt.Fprint(w, "progress, ")
		w.(http.Flusher).Flush()
		time.Sleep(3 * timeout)
		fmt.Fprint(w, "then the answer")
	})

	send(t, s, "GET /large HTTP/1.1\r\nHost: x\r\n\r\n")
	waiting, err := http.ReadResponse(bufio.NewReader(send(t, s, "GET /waiting HTTP/1.1\r\nHost: x\r\n\r\n")), nil)
	check(t, err)
	body, err := io.ReadAll(waiting.Body)
	check(t, err)
	if waiting.StatusCode != http.StatusOK || string(body) != "progress, then the answer" {
		t.Errorf("the waiting call got %s and %q", waiting.Status, body)
	}
	select {
	case err := <-gaveUp:
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("the write ended with %v", err)
		}
	case <-time.After(testTimeout):
		t.Fatal("the server is still writing to a client that does not read")
	}
}

func TestHeadersAreLimited(t *testing.T) {
	t.Parallel()
	s := start(t, testTimeout, testTimeout, func(http.ResponseWriter, *http.Request) {})
	for headers, want := range map[string]string{
		strings.Repeat("A: "+strings.Repeat("x", 150)+"\r\n", 100): "200",
		strings.Repeat("A: x\r\n", 101):                            "431",
		strings.Repeat("A: x\r\n", 5000):                           "431",
		"Content-Length: 502\r\n\r\n" + strings.Repeat("x\n", 250): "200",
		"A: " + strings.Repeat("x", 72<<10) + "\r\n":               "431",
	} {
		status, err := bufio.NewReader(send(t, s, "GET / HTTP/1.1\r\nHost: x\r\n"+headers+"\r\n")).ReadString('\n')
		check(t, err)
		if !strings.Contains(status, want) {
			t.Errorf("%d bytes of headers got %q, want %s", len(headers), status, want)
		}
	}
}

func TestAHeaderOfVeryManyLinesIsRefusedBeforeItEnds(t *testing.T) {
	t.Parallel()
	s := start(t, time.Hour, time.Hour, func(http.ResponseWriter, *http.Request) {})
	const first = "POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 0\r\n\r\n"
	for _, before := range []string{"", first + "\r\n"} {
		reply, err := io.ReadAll(send(t, s, before+"GET / HTTP/1.1\r\n"+strings.Repeat("A: x\r\n", 2000)))
		if err != nil || !strings.Contains(string(reply), "HTTP/1.1 431") {
			t.Errorf("after %q, got %q and %v", before, reply, err)
		}
	}
}

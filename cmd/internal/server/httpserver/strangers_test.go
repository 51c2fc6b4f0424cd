package httpserver

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// A closeFlag is a connection that only knows whether it was closed.
type closeFlag struct {
	net.Conn
	closed bool
}

func (c *closeFlag) Close() error { c.closed = true; return nil }

func closed(c *stranger) bool { return c.conn.(*closeFlag).closed }

func TestHeavyStrangersGoFirstAndOthersAfterTheirGrace(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		s, start := &strangers{room: 100 * openCost, grace: time.Second}, time.Now()
		oldest, second := s.admit(&closeFlag{}), s.admit(&closeFlag{})
		var heavy []*stranger
		for i := range sparedHeavy + 1 {
			heavy = append(heavy, s.admit(&closeFlag{}))
			heavy[i].received([]byte(strings.Repeat("a:\n", 150)))
		}
		for !closed(heavy[0]) {
			s.admit(&closeFlag{})
		}
		if closed(oldest) || time.Since(start) > 0 {
			t.Fatal("a heavy connection did not make room at once")
		}
		for !closed(oldest) {
			s.admit(&closeFlag{})
		}
		if closed(second) || closed(heavy[1]) || time.Since(start) != time.Second {
			t.Fatalf("after %v, the second is closed: %t, and a spared heavy one: %t", time.Since(start), closed(second), closed(heavy[1]))
		}
	})
}

func TestStrangersWithinTheirGraceCannotGrowWithoutBound(t *testing.T) {
	t.Parallel()
	s := &strangers{room: 100 * openCost, grace: time.Hour}
	var all []*stranger
	for range 100 {
		all = append(all, s.admit(&closeFlag{}))
	}
	for _, c := range all {
		if c.received(make([]byte, 8000)); s.cost > s.room*3/2 {
			t.Fatalf("they take %d of %d", s.cost, s.room)
		}
	}
	for _, c := range all {
		c.leave()
	}
	if s.cost != 0 || s.all.Len()+s.heavy.Len() > 0 {
		t.Errorf("with none left, they take %d", s.cost)
	}
}

func TestAFloodIsBoundedAndTrustedCallsOutlastIt(t *testing.T) {
	t.Parallel()
	for name, unfinished := range map[string]string{
		"silence":       "",
		"headers":       "POST / HTTP/1.1\r\nHost: x\r\nA: ",
		"large headers": "POST / HTTP/1.1\r\nHost: x\r\nA: " + strings.Repeat("a", 60000),
		"a body":        "POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n{",
		"an idle line":  "GET / HTTP/1.1\r\nHost: x\r\n\r\n",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const room = 20 // connections that have sent nothing
			parked, answer := make(chan struct{}), make(chan struct{})
			s := start(t, time.Hour, time.Hour, func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path == "/keyed" {
					Trust(r)
					parked <- struct{}{}
					<-answer
				}
				_, _ = io.Copy(io.Discard, r.Body)
				fmt.Fprint(w, "done")
			})
			s.strangers.mu.Lock()
			s.strangers.room, s.strangers.grace = room*openCost, 0
			s.strangers.mu.Unlock()
			var keyed, flood []net.Conn
			park := func() {
				keyed = append(keyed, send(t, s, "GET /keyed HTTP/1.1\r\nHost: x\r\n\r\n"))
				<-parked
			}
			for range 2 * room {
				park()
			}
			for range 3 * room {
				flood = append(flood, send(t, s, unfinished))
			}
			// All but those that fit must end, in whatever order their bytes were read.
			ended := make(chan error, len(flood))
			for _, conn := range flood {
				go func() {
					_, err := io.Copy(io.Discard, conn)
					ended <- err
				}()
			}
			for range len(flood) - room {
				if errors.Is(<-ended, os.ErrDeadlineExceeded) {
					t.Fatal("too many connections of the flood are still open")
				}
			}
			s.strangers.mu.Lock()
			s.strangers.room *= 1000 // with no grace, a late read of the flood could close the next call
			s.strangers.mu.Unlock()
			park()
			close(answer)
			for _, conn := range keyed {
				response, err := http.ReadResponse(bufio.NewReader(conn), nil)
				check(t, err)
				check(t, response.Body.Close())
			}
		})
	}
}

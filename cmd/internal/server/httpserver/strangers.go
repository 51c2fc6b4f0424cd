package httpserver

import (
	"container/list"
	"context"
	"net"
	"net/http"
	"sync"
	"time"
)

// These estimate a connection's memory, with the garbage collector's headroom.
const (
	openCost    = 16 << 10 // its goroutine and buffers
	requestCost = 16 << 10 // what its first request adds to those
	byteCost    = 2
	fieldCost   = 128 // for each line of a header
	// countedBody is how much of a body counts. Handlers bound larger ones themselves.
	countedBody = 16 << 10
	// heavyCost is passed at about 8 KiB, far more than a caller sends before it is trusted.
	heavyCost = 48 << 10
)

const (
	strangersRoom = 96 << 20
	// strangersGrace is how long a new connection has to earn trust, or to finish.
	strangersGrace = time.Second
	// sparedHeavy is how many heavy connections count as light, so that a flood of light
	// ones does not shut out a caller with a key and large headers.
	sparedHeavy = 8
)

// strangers bounds the memory of connections that nobody has called [Trust] on.
//
// A caller with a key is a stranger too until its headers are in, so to refuse new
// connections would let a flood lock it out. Instead the oldest are closed to make
// room: heavy ones at once, and others after their grace, for which Accept waits.
type strangers struct {
	room  int
	grace time.Duration

	mu   sync.Mutex
	cost int
	// all holds every stranger and heavy some of them, as *stranger and oldest first.
	all, heavy list.List
}

// A stranger is a connection's entry in [strangers], whose lock guards its fields.
type stranger struct {
	of    *strangers
	conn  net.Conn
	cost  int
	since time.Time
	// inAll is nil once it is trusted or closed.
	inAll, inHeavy *list.Element
	header         lineCounter
	spoke          bool
	// inBody is set while a handler runs, and bodyLeft is how much of the body still counts.
	inBody   bool
	bodyLeft int
}

// admit waits until there is room for one more connection, which takes at most the grace.
func (s *strangers) admit(conn net.Conn) *stranger {
	s.mu.Lock()
	defer s.mu.Unlock()
	for !s.makeRoom(openCost) {
		s.mu.Unlock()
		time.Sleep(5 * time.Millisecond) // others may earn trust well before their grace ends
		s.mu.Lock()
	}
	c := &stranger{of: s, conn: conn, since: time.Now()}
	c.inAll = s.all.PushBack(c)
	c.setCost(openCost)
	return c
}

// makeRoom reports whether it could close enough connections. Those that are already
// in can grow, so the grace ends at one and a half times the room.
func (s *strangers) makeRoom(need int) bool {
	for s.cost+need > s.room {
		next := s.heavy.Front()
		if s.heavy.Len() <= sparedHeavy {
			next = s.all.Front()
			if time.Since(next.Value.(*stranger).since) < s.grace && s.cost <= s.room*3/2 {
				return false
			}
		}
		c := next.Value.(*stranger)
		c.remove()
		c.conn.Close()
	}
	return true
}

func (c *stranger) setCost(cost int) {
	c.of.cost += cost - c.cost
	switch c.cost = cost; {
	case cost > heavyCost && c.inHeavy == nil:
		c.inHeavy = c.of.heavy.PushBack(c)
	case cost <= heavyCost && c.inHeavy != nil:
		c.of.heavy.Remove(c.inHeavy)
		c.inHeavy = nil
	}
}

func (c *stranger) remove() {
	c.setCost(0)
	c.of.all.Remove(c.inAll)
	c.inAll = nil
}

// update runs change under the lock, if the connection is still a stranger.
func (c *stranger) update(change func()) {
	c.of.mu.Lock()
	defer c.of.mu.Unlock()
	if c.inAll != nil {
		change()
	}
}

// received counts what was read. The first bytes start the grace anew, as a busy client
// may connect long before it writes. Later ones do not, or a flood would never age.
// It returns how many lines the header has so far, or 0 for a trusted connection.
func (c *stranger) received(data []byte) (headerLines int) {
	c.update(func() {
		cost := c.cost
		if !c.spoke {
			c.spoke, c.since, cost = true, time.Now(), cost+requestCost
			c.of.all.MoveToBack(c.inAll)
		}
		if c.inBody {
			counted := min(len(data), c.bodyLeft)
			c.bodyLeft, cost = c.bodyLeft-counted, cost+byteCost*counted
		} else {
			cost += byteCost*len(data) + fieldCost*c.header.add(data)
			headerLines = c.header.lines
		}
		c.setCost(cost)
		c.of.makeRoom(0)
	})
	return headerLines
}

// idle forgets a request that has ended.
func (c *stranger) idle() {
	c.update(func() {
		c.inBody, c.header = false, lineCounter{}
		c.setCost(openCost + requestCost)
	})
}

func (c *stranger) leave() { c.update(c.remove) }

type strangerKey struct{}

// countStrangers tells each connection's entry when its requests start and end.
func countStrangers(server *http.Server, next http.Handler) {
	server.ConnContext = func(ctx context.Context, conn net.Conn) context.Context {
		return context.WithValue(ctx, strangerKey{}, conn.(boundedConn).stranger)
	}
	server.ConnState = func(conn net.Conn, state http.ConnState) {
		if state == http.StateIdle {
			conn.(boundedConn).stranger.idle()
		}
	}
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := r.Context().Value(strangerKey{}).(*stranger)
		c.update(func() { c.inBody, c.bodyLeft = true, countedBody })
		next.ServeHTTP(w, r)
	})
}

// Trust says that a request has shown a credential which not just anybody can get.
// From then on its connection is not counted, and never closed to make room.
func Trust(r *http.Request) {
	if c, ok := r.Context().Value(strangerKey{}).(*stranger); ok {
		c.leave()
	}
}

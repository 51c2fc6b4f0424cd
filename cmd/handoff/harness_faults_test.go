package main

import (
	"io"
	"net"
	"net/url"
	"sync"
	"testing"

	"github.com/handoff/handoff/models/dbtest"
)

// A cable carries connections to a new Postgres database, and can be made to fail.
type cable struct {
	url string

	mu    sync.Mutex
	state cableState
	lines []*cableLine
}

type cableState int

const (
	sound cableState = iota
	// cut closes every connection, as a crash of the server does.
	cut
	// silent leaves connections open and never carries their bytes again, even once
	// new ones work, as after a failover. Only a deadline ends that outage.
	silent
)

type cableLine struct {
	near, far net.Conn
	lost      bool
}

func newCable(t *testing.T) *cable {
	database, err := url.Parse(dbtest.Postgres(t))
	check(t, err)
	listener, err := net.Listen("tcp", freePort)
	check(t, err)
	server := database.Host
	database.Host = listener.Addr().String()
	c := &cable{url: database.String()}
	t.Cleanup(func() {
		listener.Close()
		c.set(cut)
	})
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := net.Dial("tcp", server)
			if err != nil {
				near.Close()
				continue
			}
			line := &cableLine{near: near, far: far}
			c.mu.Lock()
			c.lines = append(c.lines, line)
			line.suffer(c.state)
			c.mu.Unlock()
			go c.carry(line, near, far)
			go c.carry(line, far, near)
		}
	}()
	return c
}

func (c *cable) set(state cableState) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.state = state
	for _, line := range c.lines {
		line.suffer(state)
	}
}

func (l *cableLine) suffer(state cableState) {
	if state == sound {
		return
	}
	l.lost = true
	l.far.Close()
	if state == cut {
		l.near.Close()
	}
}

func (c *cable) carry(line *cableLine, from, to net.Conn) {
	_, _ = io.Copy(to, from) // it ends when either side is closed
	c.mu.Lock()
	defer c.mu.Unlock()
	if !line.lost {
		line.suffer(cut)
	}
}

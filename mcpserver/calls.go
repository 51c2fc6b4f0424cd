package mcpserver

import (
	"net/http"
	"slices"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/handoff/handoff/relay"
)

// activeCalls are the MCP calls under way, for notifications/cancelled to find.
//
// Some clients give up on a call with that notification, and leave its
// connection open. Without sessions it may also match a call of another client
// with the same key, so it ends no call. It only keeps a code from being handed
// to a caller that may have stopped listening; one that has not is told to ask again.
type activeCalls struct {
	mu     sync.Mutex
	agents map[callID][]*relay.Agent
}

type callID struct{ authorization, apiKey, id string }

func idOf(r *http.Request, id mcp.RequestId) callID {
	return callID{r.Header.Get("Authorization"), r.Header.Get("X-API-Key"), id.String()}
}

func (c *activeCalls) add(id callID, agent *relay.Agent) (remove func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.agents[id] = append(c.agents[id], agent)
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.agents[id] = slices.DeleteFunc(c.agents[id], func(other *relay.Agent) bool { return other == agent })
		if len(c.agents[id]) == 0 {
			delete(c.agents, id)
		}
	}
}

func (c *activeCalls) cancel(id callID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, agent := range c.agents[id] {
		agent.MayHaveGone()
	}
}

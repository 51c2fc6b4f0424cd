package discordtest

import (
	"maps"
	"net/http"
	"slices"
)

// An Account is what Discord reports about the bot's set-up. It has no
// bearing on messages or the gateway.
type Account struct {
	InteractionsURL string
	CodeGrant       bool
	SessionsLeft    int
	Users           map[string]string   // names by id, besides the bot's own
	Servers         map[string][]string // members' ids by the server's id
}

// SetAccount replaces the set-up, which at first has no users and no servers.
func (d *Server) SetAccount(account Account) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.account = account
}

func (d *Server) accountRoutes(mux *http.ServeMux) {
	for path, handle := range map[string]func(discordRequest) discordResponse{
		"/applications/@me":               d.application,
		"/gateway/bot":                    d.sessionLimit,
		"/users/{user}":                   d.user,
		"/users/@me/guilds":               d.servers,
		"/guilds/{server}/members/{user}": d.member,
	} {
		mux.Handle("GET /api/v9"+path, d.endpoint(discordBotOnly(handle)))
	}
}

func (d *Server) application(discordRequest) discordResponse {
	return discordResponse{http.StatusOK, discordApplication{
		ID: discordBotID, InteractionsURL: d.account.InteractionsURL, CodeGrant: d.account.CodeGrant,
	}}
}

func (d *Server) sessionLimit(discordRequest) discordResponse {
	return discordResponse{http.StatusOK, discordGateway{
		Limit: discordSessionLimit{Total: 1000, Remaining: d.account.SessionsLeft, ResetAfter: 5_400_000},
	}}
}

func (d *Server) user(r discordRequest) discordResponse {
	switch id := r.PathValue("user"); {
	case id == "@me" || id == discordBotID:
		return discordResponse{http.StatusOK, discordUser{ID: discordBotID, Name: "handoff", Bot: true}}
	case d.account.Users[id] != "":
		return discordResponse{http.StatusOK, discordUser{ID: id, Name: d.account.Users[id]}}
	}
	return discordRefusal(http.StatusNotFound, 10013, "Unknown User")
}

func (d *Server) servers(discordRequest) discordResponse {
	servers := []discordServer{}
	for _, id := range slices.Sorted(maps.Keys(d.account.Servers)) {
		servers = append(servers, discordServer{ID: id, Name: "Server " + id})
	}
	return discordResponse{http.StatusOK, servers}
}

func (d *Server) member(r discordRequest) discordResponse {
	id := r.PathValue("user")
	if !slices.Contains(d.account.Servers[r.PathValue("server")], id) {
		return discordRefusal(http.StatusNotFound, 10007, "Unknown Member")
	}
	return discordResponse{http.StatusOK, discordMember{discordUser{ID: id}}}
}

package mcpserver

import "net/http"

// An oauthError has the shape that RFC 6749 and RFC 7591 give to a refusal.
type oauthError struct {
	Error       string `json:"error"`
	Description string `json:"error_description"`
}

// refuseOAuth answers the paths that an MCP client tries after a 401. It shows
// its user the last reply and not the 401, so each must give the reason.
func refuseOAuth(mux *http.ServeMux) {
	refuse := func(status int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			writeJSON(w, status, oauthError{"invalid_request", "handoff refused the key, which is missing, wrong or no longer valid. " +
				"It does not use OAuth: set the header Authorization: Bearer KEY in this client, with a key from `handoff keys create`."})
		}
	}
	for _, document := range []string{"oauth-protected-resource", "oauth-authorization-server", "openid-configuration"} {
		mux.Handle("/.well-known/"+document, refuse(http.StatusNotFound))
		mux.Handle("/.well-known/"+document+"/", refuse(http.StatusNotFound))
	}
	for _, endpoint := range []string{"/register", "/authorize", "/token"} {
		mux.Handle(endpoint, refuse(http.StatusBadRequest))
	}
}

package config

import (
	"strings"
	"testing"
)

const pairRoute = "discord: {bot_token: t}\npeople: {ana: {discord: 100000000000000001}, bo: {discord: 100000000000000002}}\n" +
	"routes:\n  default:\n    people: [ana, bo]\n"

func TestAnUnsetOrEmptyVariableIsRefused(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ text, name, want string }{
		{pairRoute + "    approvals: ${APPROVALS}", "APPROVALS", `line 6: "approvals" reads $APPROVALS, which is unset or empty; set it, or give it a default as in ${APPROVALS:-VALUE}`},
		{pairRoute + "    via: [discord, '${OTHER}']", "OTHER", `"via" reads $OTHER`},
		{pairRoute + "    webhook: ${ONCALL_WEBHOOK}", "ONCALL_WEBHOOK", `"webhook" reads $ONCALL_WEBHOOK`},
		{"routes: ${ROUTES}", "ROUTES", `"routes" reads $ROUTES`},
		{"database_url: ${DATABSE_URL}", "DATABSE_URL", `${DATABSE_URL:-VALUE}, or did you mean "DATABASE_URL"?`},
		// The shipped file's variables are optional only as it uses them.
		{"data_dir: ${HANDOFF_DATA_DIR}/state", "HANDOFF_DATA_DIR", `"data_dir" reads $HANDOFF_DATA_DIR`},
		{"database_url: ${SMTP_URL}", "SMTP_URL", `"database_url" reads $SMTP_URL`},
	} {
		for _, env := range []map[string]string{nil, {c.name: ""}, {c.name: " \n"}} {
			if _, err := parseWith(c.text, env); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%q with %q\n got %v\nwant %s", c.text, env, err, c.want)
			}
		}
	}
}

func TestADefaultStandsInForAnUnsetOrEmptyVariable(t *testing.T) {
	t.Parallel()
	for set, want := range map[string]int{"": 2, " ": 2, "1": 1} {
		c := mustParse(t, pairRoute+"    approvals: ${APPROVALS:-2}", map[string]string{"APPROVALS": set})
		equal(t, c.Relay.Routes[DefaultRoute].Approvals, want)
		equal(t, c.Warnings, nil)
	}
	c := mustParse(t, "listen: ${HOST:-[::1]}:${PORT:-81}\nupgrade: {price: ${PRICE:-$9, or: 'less' # a month}}", nil)
	equal(t, c.Listen, "[::1]:81")
	equal(t, c.Relay.Plans.Price, "$9, or: 'less' # a month")
}

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/handoff/handoff/cmd/internal/terminal"
	"github.com/handoff/handoff/relay"
)

func newTable(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

func printJSON(w io.Writer, v any) error {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return err
	}
	_, err := io.WriteString(w, terminal.InertJSON(line.String()))
	return err
}

func printCredentials(w io.Writer, c relay.Credentials, baseURL string) error {
	_, err := fmt.Fprintf(w, `Made the key %q. Save it now, as it cannot be shown again:

  export HANDOFF_URL=%s
  export HANDOFF_KEY=%s

Its callbacks are signed with this secret:

  %s

To connect Claude Code:

  claude mcp add --transport http handoff %[2]s/mcp --header "Authorization: Bearer $HANDOFF_KEY"

Any other MCP client takes the same URL and header.
`, c.Name, baseURL, c.Key, c.SigningSecret)
	return err
}

package main

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"
)

func TestConnectPrintsEachClientsFile(t *testing.T) {
	t.Parallel()
	program, err := os.Executable()
	check(t, err)
	const server = `"url":"https://relay.example/team/mcp","headers":{"Authorization":"Bearer `
	sh := shell{t, "https://relay.example/team/", "secret-key"}
	for name, want := range map[string][]string{
		"claude-code":    {`{"mcpServers":{"handoff":{"type":"http",` + server + `${HANDOFF_KEY}"}}}`, `"PreToolUse":[{"matcher":"*"`, `"PermissionRequest":[`, `"timeout":600,"onFailure":"block"}`, program},
		"cursor":         {`{"mcpServers":{"handoff":{` + server + `${env:HANDOFF_KEY}"}}}}`},
		"vscode":         {`"id":"handoff-key"`, `"servers":{"handoff":{"type":"http",` + server + `${input:handoff-key}"}}}}`},
		"claude-desktop": {`{"mcpServers":{"handoff":{"command":"` + program + `","args":["mcp"]`, `"HANDOFF_URL":"https://relay.example/team"`},
	} {
		got := sh.start("", "connect", name).end()
		equal(t, got.code, 0)
		var compact bytes.Buffer
		check(t, json.Compact(&compact, []byte(got.stdout)))
		contains(t, compact.String(), want...)
		contains(t, got.stderr, ".json")
		equal(t, strings.Contains(got.stdout+got.stderr, sh.key), false)
	}
	sh.start("", "connect", "emacs").fails(exitUsage, "cursor, vscode or claude-desktop")
	sh.start("", "connect", "cursor", "--ttl", "1h").fails(exitUsage, "only the MCP server")
	sh.start("", "connect", "claude-code", "--on-stop", "wait").fails(exitUsage, "notify or ask")
}

package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/handoff/handoff/relay/api"
)

// An agent reaches the relay as any agent does: over MCP, with a key.
type agent struct{ *client.Client }

func connectAgent(ctx context.Context, relayURL, key, version string) (agent, error) {
	c, err := client.NewStreamableHttpClient(relayURL+"/mcp",
		transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + key}),
		transport.WithHTTPLogger(slog.New(slog.DiscardHandler)))
	if err != nil {
		return agent{}, err
	}
	if err = c.Start(ctx); err == nil {
		_, err = c.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{
			ProtocolVersion: mcp.LATEST_PROTOCOL_VERSION,
			ClientInfo:      mcp.Implementation{Name: "handoff demo", Version: version},
		}})
	}
	if err != nil {
		c.Close()
		return agent{}, fmt.Errorf("cannot connect to the demo's relay: %w", err)
	}
	return agent{c}, nil
}

func (a agent) call(ctx context.Context, tool string, arguments any) (result api.Result, err error) {
	reply, err := a.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: arguments}})
	if err != nil {
		return result, fmt.Errorf("cannot call %s: %w", tool, err)
	}
	if reply.IsError {
		return result, fmt.Errorf("cannot call %s: %s", tool, mcp.GetTextFromContent(reply.Content[0]))
	}
	err = json.Unmarshal(reply.RawStructuredContent, &result)
	return result, err
}

package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/cmd/internal/client"
	"github.com/handoff/handoff/cmd/internal/proxy"
)

func mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve the relay's tools over stdio",
		Long: `Speaks MCP on stdin and stdout, for a client that can only start local commands.
Each message goes to the relay at $HANDOFF_URL, with $HANDOFF_KEY.`,
		Example: `  HANDOFF_URL=http://127.0.0.1:8080 HANDOFF_KEY=hk_... handoff mcp
  handoff connect claude-desktop   # prints settings that start this command`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c, err := client.FromEnv()
			if err != nil {
				return exitError{err, exitUsage}
			}
			return serveStdio(cmd, proxy.Relay(c.URL, c.Key), nil)
		},
	}
}

func serveStdio(cmd *cobra.Command, upstream proxy.Upstream, judge proxy.Judge) error {
	ctx, stop := untilHangUp(cmd.Context())
	defer stop()
	// Otherwise a write to a client that has gone kills the process, with its
	// requests still open.
	brokenPipe := make(chan os.Signal, 1)
	signal.Notify(brokenPipe, syscall.SIGPIPE)
	defer signal.Stop(brokenPipe)
	return proxy.Serve(ctx, proxy.Stdio{In: cmd.InOrStdin(), Out: cmd.OutOrStdout(), Log: cmd.ErrOrStderr()}, upstream, judge)
}

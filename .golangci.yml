version: "2"

run:
  timeout: 20m

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gochecknoinits
    - gocritic
    - intrange
    - misspell
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    misspell:
      ignore-rules: [cancelled, cancelling]
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports run one way: cmd -> {bots, mcpserver} -> relay -> models.
    depguard:
      rules:
        models:
          files: ["**/models/**"]
          deny:
            - {pkg: github.com/handoff/handoff/relay, desc: models is the bottom layer}
            - {pkg: github.com/handoff/handoff/bots, desc: models is the bottom layer}
            - {pkg: github.com/handoff/handoff/mcpserver, desc: models is the bottom layer}
        relay:
          files: ["**/relay/**"]
          deny:
            - {pkg: github.com/handoff/handoff/bots, desc: the core knows a channel only as a relay.Channel}
            - {pkg: github.com/handoff/handoff/mcpserver, desc: the core knows no transport}
            - {pkg: github.com/mark3labs/mcp-go, desc: the core knows no transport}
            - {pkg: github.com/slack-go/slack, desc: the core names no platform}
            - {pkg: github.com/bwmarrin/discordgo, desc: the core names no platform}
        bots:
          files: ["**/bots/**"]
          deny:
            - {pkg: github.com/handoff/handoff/mcpserver, desc: people and agents meet only in relay}
        mcpserver:
          files: ["**/mcpserver/**"]
          deny:
            - {pkg: github.com/handoff/handoff/bots, desc: people and agents meet only in relay}
        storage:
          files: ["**/bots/**", "**/mcpserver/**", "**/cmd/handoff/**", "**/cmd/internal/**", "!**/cmd/handoff/harness_test.go"]
          list-mode: lax
          allow:
            - github.com/handoff/handoff/models/dbtest
          deny:
            - {pkg: github.com/handoff/handoff/models, desc: only relay reads and writes the database}
            - {pkg: gorm.io, desc: only relay reads and writes the database}
  exclusions:
    presets: [std-error-handling]
    rules:
      # Test helpers keep a parameter for the reader's sake, and close bodies in t.Cleanup.
      - path: _test\.go
        linters: [bodyclose, unparam]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

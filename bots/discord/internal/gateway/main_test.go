package gateway

import (
	"testing"

	"github.com/handoff/handoff/bots/internal/channeltest"
)

// These tests wait out discordgo's one second of sleep at each close, and compute next to nothing.
func TestMain(m *testing.M) { channeltest.Main(m, 32) }

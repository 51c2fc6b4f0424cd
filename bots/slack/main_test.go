package slack_test

import (
	"testing"

	"github.com/handoff/handoff/bots/internal/channeltest"
)

func TestMain(m *testing.M) { channeltest.Main(m, 6) }

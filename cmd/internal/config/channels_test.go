package config

import (
	"context"
	"log/slog"
	"testing"
)

func TestEveryChannelTypeIsComplete(t *testing.T) {
	t.Parallel()
	c := mustParse(t, readFile(t, "testdata/full.yaml"), nil)
	for _, row := range channelTypes() {
		if row.Title == "" || row.SendFix == nil || row.required == "" || row.checkID == nil {
			t.Errorf("%s needs Title, SendFix, required and checkID", row.Via)
		}
		setUp, ok := c.Channel(row.Via)
		if !ok {
			t.Fatalf("testdata/full.yaml does not set up %s", row.Via)
		}
		channel, err := setUp.New(nil, slog.New(slog.DiscardHandler))
		if err != nil {
			t.Fatal(err)
		}
		_, isBot := channel.(interface {
			Run(context.Context)
			State() (bool, string)
		})
		if isBot == row.SendsLinks {
			t.Errorf("%s must either send links, or be a bot with Run and State", row.Via)
		}
	}
}

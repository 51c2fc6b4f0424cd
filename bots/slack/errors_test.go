package slack

import (
	"strings"
	"testing"

	"github.com/slack-go/slack"
)

func TestRefusalsNameTheirPlaceAndAreNotRetried(t *testing.T) {
	t.Parallel()
	for _, code := range []string{"invalid_blocks", "app_access_restricted", "accesslimited"} {
		refusal := slack.SlackErrorResponse{Err: code}
		refusal.ResponseMetadata.Messages = []string{"[ERROR] CONTENT is too long [json-pointer:/blocks/1/text]"}
		why := explain(refusal, botTokenSetting)
		if text := why.Error(); !why.permanent || !strings.Contains(text, code+" at /blocks/1/text") || strings.Contains(text, "CONTENT") {
			t.Errorf("%s reads %q, permanent %t", code, text, why.permanent)
		}
	}
}

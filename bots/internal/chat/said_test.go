package chat

import "testing"

func TestOnlyTheBotsMentionIsDropped(t *testing.T) {
	t.Parallel()
	for markup, want := range map[string]string{
		"<@B1> yes": "yes", "<@!B1>, yes": "yes", "yes <@B1|handoff>": "yes", "<@B1>: the *blue*  one.": "the *blue*  one.",
		"<@B12> yes": "<@B12> yes", "<@&B1> yes": "<@&B1> yes", "<@B1>": "", "no <@B1>: later": "no : later", "<@B12>: yes": "<@B12>: yes",
	} {
		if got := Read(markup, "B1", false).Text; got != want {
			t.Errorf("%q gives %q, want %q", markup, got, want)
		}
	}
}

func TestTalkIsToldFromAnswers(t *testing.T) {
	t.Parallel()
	for want, messages := range map[bool][]string{
		true: {
			"ask <@U2>", "<@U2|bo> knows", "<@!2> look", "<@&7> look", "<!subteam^S1|@ops> look", "<!here> look", "<!channel>", "look @everyone",
			"@bo do you know", "which?", "*which?*", "which?!", "which? <@B1>", "which? 🤔", "which? :thinking_face:", "which :question:",
			"哪个？", "أي عميل؟\u200f", "ποιος;", "Ո՞ր մեկը", "የትኛው፧",
		},
		false: {"<@B1> Lyon", "ana@here.example", "@types/node", "use @channel/sdk", "Why not? Take Lyon.", "https://a.example/?q=1", "SELECT 1;", "<#C1|ops>"},
	} {
		for _, markup := range messages {
			if got := Read(markup, "B1", false).isTalk(); got != want {
				t.Errorf("%q: got %t, want %t", markup, got, want)
			}
		}
	}
}

package channeltest

import (
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"

	"github.com/handoff/handoff/relay/api"
)

// permitTool asks for permission to call a tool. If a person is asked, it finds the
// prompt by mark.
func (w *world) permitTool(tool string, input map[string]string, mark string, want api.Decision) (job, Prompt) {
	w.Helper()
	encoded, err := json.Marshal(input)
	w.must(err)
	verdict, err := w.agent.Permit(w.Context(), api.ToolCall{CallID: rand.Text(), Source: api.SourcePreToolUse, ToolName: tool, Cwd: "/srv", Input: encoded})
	w.must(err)
	if verdict.Decision != want {
		w.Fatalf("%s got %+v, want %s", encoded, verdict, want)
	}
	if want != api.DecisionPending {
		return job{}, Prompt{}
	}
	r := job{verdict.RequestIDs[0], mark}
	return r, w.prompt(r)
}

func (w *world) permit(command string, want api.Decision) (job, Prompt) {
	w.Helper()
	return w.permitTool("Bash", map[string]string{"command": command}, command, want)
}

func leadsWithTheDanger(w *world) {
	const danger = "npm publish"
	secret := strings.Repeat("Zq7", 12)
	command := strings.Repeat("go vet ./internal/billing/... && ", 12) + danger + " --tag '<!channel>\u202e' --otp ghp_" + secret + " && git push -f origin main && echo finished"
	_, p := w.permitTool("Bash", map[string]string{"command": command}, danger, api.DecisionPending)
	if start := strings.Index(p.Text, "go vet"); start < strings.Index(p.Text, danger) || start < strings.Index(p.Text, "git push -f") || !strings.Contains(p.Text, "echo finished") {
		w.Errorf("the dangers do not lead, with the whole command after them:\n%s", p.Text)
	}
	if !strings.Contains(p.Text, "it forces a push") || slices.Contains(p.Buttons, "Allow similar for 8 h") {
		w.Errorf("the prompt has the buttons %q, and must say why it asks:\n%s", p.Buttons, p.Text)
	}
	if found := hostileMarkup.FindString(p.Markup); found != "" || strings.Contains(w.driver.Transcript(), "\u202e") {
		w.Errorf("the agent's text is live in:\n%s", p.Markup)
	}
	if page, linked := p.Native.(linkPage); linked {
		p.Text += page.message
	}
	if strings.Contains(p.Text, secret) {
		w.Errorf("a credential is shown:\n%s", p.Text)
	}
}

func grantsAndRevokes(w *world) {
	r, p := w.permit("make build", api.DecisionPending)
	w.told(w.Stranger, "not one of the people", func() { w.press(p, "Allow same for 8 h", w.Stranger) })
	w.press(p, "Allow same for 8 h", w.Ana)
	granted := w.redrawn(r, p, "also allows the same call", "Revoke")
	w.told(w.Stranger, "not one of the people", func() { w.press(granted, "Revoke", w.Stranger) })
	w.permit("make build", api.DecisionAllow)
	w.permit("make clean", api.DecisionPending)

	w.press(granted, "Revoke", w.Bo)
	w.redrawn(r, p, "revoked by bo")
	w.permit("make build", api.DecisionPending)

	refund := func(order string, want api.Decision) (job, Prompt) {
		return w.permitTool("refund", map[string]string{"order": order}, order, want)
	}
	r, p = refund("order1", api.DecisionPending)
	w.press(p, "Allow tool for 15 min", w.Ana)
	w.redrawn(r, p, "also allows any call", "Revoke")
	refund("order2", api.DecisionAllow)
	w.ahead.Add(int64(api.GrantToolFor))
	w.redrawn(r, p, "has ended")
	refund("order2", api.DecisionPending)
}

func grantsSimilarCalls(w *world) {
	const button = "Allow similar for 8 h"
	r, p := w.permit("python -c pass", api.DecisionPending)
	if !strings.Contains(p.Text, "run python -c") || !strings.Contains(p.Text, "allows any code") || slices.Contains(p.Buttons, "Allow tool for 15 min") {
		w.Errorf("the prompt has the buttons %q, and must say what they grant:\n%s", p.Buttons, p.Text)
	}
	w.told(w.Stranger, "not one of the people", func() { w.press(p, button, w.Stranger) })
	w.press(p, button, w.Ana)
	granted := w.redrawn(r, p, "also allows similar calls", "Revoke")
	w.says(r, p, "run python -c")
	w.permit("python -c exit", api.DecisionAllow)
	w.permit("python -c exit; npm publish", api.DecisionPending)

	w.press(granted, "Revoke", w.Bo)
	w.redrawn(r, p, "revoked by bo")
	w.permit("python -c quit", api.DecisionPending)
}

package channeltest

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strings"

	"github.com/handoff/handoff/relay/api"
)

func (w *world) inRoom() bool { return w.Target.Person == "" }

// says waits for p to hold text, whatever its buttons.
func (w *world) says(r job, p Prompt, text string) Prompt {
	w.Helper()
	return w.promptWhere(r, fmt.Sprintf("a redraw with %q", text), func(now Prompt) bool {
		return now.Ref == p.Ref && strings.Contains(now.Text, text)
	})
}

func countsPeople(w *world) {
	r, p := w.approval()
	w.says(r, p, "0 of 2")
	w.press(p, "Approve", w.Ana)
	voted := w.says(r, p, "1 of 2 (ana); 1 more needed")
	// A room's prompt is also for those who have yet to vote.
	if strings.Contains(voted.Text, "Your approval is counted") == w.inRoom() || slices.Contains(voted.Buttons, "Approve") != w.inRoom() {
		w.Errorf("after ana's vote the prompt has the buttons %q and says:\n%s", voted.Buttons, voted.Text)
	}

	w.told(w.Ana, "already approved", func() { w.press(p, "Approve", w.Ana) })
	w.told(w.Ana, "already approved", func() { w.reply(p, "yes", w.Ana) })
	w.stillPending(r)
	w.press(p, "Approve", w.Bo)
	w.equal("the approvals", strings.Join(w.ends(r, api.StatusApproved).Approvals, ", "), "ana, bo")
	w.redrawn(r, p, "Approved by ana, bo")
}

func deniesAfterApproving(w *world) {
	r, p := w.approval()
	w.reply(p, "yes", w.Ana)
	w.press(w.says(r, p, "1 of 2"), "Deny", w.Ana)
	w.ends(r, api.StatusDenied)
	w.redrawn(r, p, "Denied by ana")
}

func remindsOnce(w *world) {
	const reminder = "Reminder: " + agentName + " still needs your approval."
	answered, p := w.approval()
	w.press(p, "Approve", w.Ana)
	w.ends(answered, api.StatusApproved)
	r, p := w.approval()
	calls := func() (n int) {
		for line := range strings.Lines(w.driver.Transcript()) {
			if strings.Contains(line, reminder) && strings.Contains(line, w.Ana) {
				n++
			}
		}
		return n
	}
	w.equal("early reminders", fmt.Sprint(calls()), "0")

	w.ahead.Add(int64(remindAfter))
	w.until("a reminder that mentions ana", func() bool { return calls() > 0 })
	// A transcript may hold a message twice: as it is shown, and as it notifies.
	once := calls()
	w.ahead.Add(int64(escalateAfter))
	w.says(r, p, "Escalated")
	w.reply(p, "yes", w.Ana)
	w.redrawn(r, p, "Approved by ana")
	if now := calls(); now != once || once > 2 {
		w.Errorf("the reminder was shown %d times, and then %d", once, now)
	}
}

func escalates(w *world) {
	cy := w.Stranger
	r, p := w.approval()
	w.told(cy, "not one of the people", func() { w.press(p, "Approve", cy) })
	w.stillPending(r)

	w.ahead.Add(int64(escalateAfter))
	w.says(r, p, "Escalated")
	second := w.promptWhere(r, "cy's prompt", func(other Prompt) bool { return other.Ref.Place != p.Ref.Place })
	if !strings.Contains(second.Text, "Escalated") {
		w.Errorf("cy is not told why they are asked:\n%s", second.Text)
	}
	w.press(second, "Approve", cy)
	w.redrawn(r, p, "Approved by cy")
	w.redrawn(r, second, "Approved by cy")
}

func pausesAndResumes(w *world) {
	r, p := w.approval()
	other, _ := w.approval()
	w.told(w.Stranger, "not one of the people", func() { w.press(p, "Pause agent", w.Stranger) })
	w.stillPending(other)

	w.press(p, "Pause agent", w.Ana)
	w.ends(other, api.StatusCancelled)
	paused := w.redrawn(r, p, "paused by ana", "Resume")
	w.told(w.Stranger, "not one of the people", func() { w.press(paused, "Resume", w.Stranger) })
	if _, err := w.agent.Ask(w.Context(), api.Ask{Kind: api.KindManual, Task: "Once more"}); err == nil {
		w.Error("a paused agent's request was accepted")
	}

	w.press(paused, "Resume", w.Bo)
	w.redrawn(r, p, "Cancelled")
	w.approval()
}

func showsScreenshots(w *world) {
	var picture bytes.Buffer
	w.must(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 3, 2))))
	copies := func() int { return strings.Count(w.driver.Transcript(), picture.String()) }
	r, p := w.posted(api.Ask{Kind: api.KindCaptcha, Task: "Solve this", Screenshot: base64.StdEncoding.EncodeToString(picture.Bytes())})
	w.until("the screenshot", func() bool { return copies() > 0 })
	w.press(p, "Done", w.Ana)
	w.redrawn(r, p, "Done by ana")
	w.equal("the number of screenshots", fmt.Sprint(copies()), "1")
}

func guardsLiveView(w *world) {
	const label, secret = "Open live view", "session4711"
	w.Secrets = append(w.Secrets, secret)
	holdsLink := func(p Prompt) bool { return strings.Contains(fmt.Sprint(p.Native), secret) }
	ask := api.Ask{Kind: api.KindSignIn, Task: "Sign in for me", LiveViewURL: "https://browser.example/" + secret}
	r, p := w.posted(ask)
	if holdsLink(p) == w.inRoom() {
		w.Fatalf("the link belongs in a DM's prompt, and never in a room's: %v", p.Native)
	}
	if !w.inRoom() {
		w.press(p, "Done", w.Ana)
		if holdsLink(w.redrawn(r, p, "Done by ana")) {
			w.Error("the link outlasted its request")
		}
		// A link that no button can hold is given on a press, as in a room.
		ask.LiveViewURL += "/" + strings.Repeat("x", 600)
		r, p = w.posted(ask)
	}

	w.told(w.Stranger, "not one of the people", func() { w.press(p, label, w.Stranger) })
	w.neverShown(secret)
	w.told(w.Ana, ask.LiveViewURL, func() { w.press(p, label, w.Ana) })
	w.press(p, "Done", w.Ana)
	w.ends(r, api.StatusDone)
	w.told(w.Bo, "no longer needs", func() { w.press(p, label, w.Bo) })
	if others := fmt.Sprint(w.chat.Notes(w.Stranger), w.chat.Notes(w.Bo)); strings.Contains(others, secret) {
		w.Errorf("the link was given to a stranger, or too late: %s", others)
	}
}

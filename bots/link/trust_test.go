package link_test

import "testing"

func TestOnlyAValidLinkEarnsItsConnectionTrust(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, address := w.ask(approval())
	w.open(address + "0")
	w.post(address+"0", "button=approve")
	if n := w.trusted.Load(); n != 0 {
		t.Errorf("a forged link was trusted %d times", n)
	}
	w.open(address)
	w.post(address, "button=none")
	if n := w.trusted.Load(); n != 2 {
		t.Errorf("of two requests with a valid link, %d were trusted", n)
	}
}

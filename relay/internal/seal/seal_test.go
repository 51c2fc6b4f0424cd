package seal

import (
	"bytes"
	"errors"
	"testing"
)

func TestASecretOpensOnlyUnalteredWithItsKeyAndOwner(t *testing.T) {
	box, _ := New(NewKey())
	other, _ := New(NewKey())
	sealed := box.Seal("123456", "request a")
	if got, err := box.Open(sealed, "request a"); got != "123456" || sealed[0] != Version {
		t.Fatalf("got %q, %v, with version %d", got, err, sealed[0])
	}
	if bytes.Contains(sealed, []byte("123456")) || bytes.Equal(sealed, box.Seal("123456", "request a")) {
		t.Error("the ciphertext gives the secret away")
	}
	refused := func(what string, b *Box, sealed []byte, owner string) {
		if _, err := b.Open(sealed, owner); !errors.Is(err, errOpen) {
			t.Errorf("%s: got %v", what, err)
		}
	}
	refused("another owner", box, sealed, "request b")
	refused("another key", other, sealed, "request a")
	refused("cut short", box, sealed[:5], "request a")
	for i := range sealed {
		altered := bytes.Clone(sealed)
		altered[i] ^= 1
		refused("altered", box, altered, "request a")
	}
	if bytes.Equal(box.MAC("link", "a"), other.MAC("link", "a")) || bytes.Equal(box.MAC("link", "a"), box.MAC("lane", "a")) {
		t.Error("a MAC does not depend on its key and purpose")
	}
}

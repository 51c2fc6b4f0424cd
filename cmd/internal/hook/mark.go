package hook

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A mark is the path of an empty file, which says that a hook of some session waits
// for a person. Without one, the session's other hooks have no prompt to retire, and
// leave the relay alone: it may be far away, or down. A mark grants nothing.
type mark string

// marksFolder is empty if there is no such folder, and none can be made.
func marksFolder() string {
	cache, err := os.UserCacheDir()
	folder := filepath.Join(cache, "handoff", "waiting")
	if err != nil || os.MkdirAll(folder, 0o700) != nil {
		return ""
	}
	return folder
}

func markPrefix(session string) string { return fmt.Sprintf("%x-", sha256.Sum256([]byte(session))) }

func newMark(session string) mark {
	if folder := marksFolder(); folder != "" && session != "" {
		return mark(filepath.Join(folder, markPrefix(session)+rand.Text()))
	}
	return ""
}

// set dates the file at the end of the wait. If it fails, the prompt still expires.
func (m mark) set(ttl time.Duration) {
	if os.WriteFile(string(m), nil, 0o600) == nil {
		_ = os.Chtimes(string(m), time.Time{}, time.Now().Add(ttl))
	}
}

func (m mark) remove() { _ = os.Remove(string(m)) }

// mayBeWaiting reports whether the session has a mark, or marks cannot be kept. It
// removes those that killed hooks left behind, once their prompts have expired.
func mayBeWaiting(session string) bool {
	if session == "" {
		return false
	}
	folder := marksFolder()
	entries, err := os.ReadDir(folder)
	waiting := err != nil
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Minute {
			mark(filepath.Join(folder, entry.Name())).remove()
		} else if strings.HasPrefix(entry.Name(), markPrefix(session)) {
			waiting = true
		}
	}
	return waiting
}

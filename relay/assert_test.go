package relay_test

import (
	"errors"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/handoff/handoff/relay"
)

// must and check are for steps that a test only needs to have worked.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func errOf[T any](_ T, err error) error { return err }

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %+v, want %+v", what, got, want)
	}
}

func holds(t *testing.T, what, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%s = %q, want it to hold %q", what, text, part)
	}
}

// refused fails unless err has that code, and a message that holds part.
func refused(t *testing.T, err error, code relay.Code, part string) relay.Error {
	t.Helper()
	refusal, ok := errors.AsType[*relay.Error](err)
	if !ok || refusal.Code != code || !strings.Contains(refusal.Message, part) {
		t.Fatalf("got %v, want %s with %q", err, code, part)
	}
	return *refusal
}

func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !condition(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// quiet gives the relay's loops time for two more rounds, before a test asserts
// that something did not happen.
func quiet() { time.Sleep(600 * time.Millisecond) }

// together runs n calls at once.
func together[T any](n int, call func(i int) T) []T {
	results := make([]T, n)
	var calls sync.WaitGroup
	for i := range n {
		calls.Go(func() { results[i] = call(i) })
	}
	calls.Wait()
	return results
}

func count[T any](items []T, match func(T) bool) (n int) {
	for _, item := range items {
		if match(item) {
			n++
		}
	}
	return n
}

func isNil(err error) bool { return err == nil }

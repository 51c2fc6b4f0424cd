package relay_test

import (
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/handoff/handoff/relay/api"
)

// must and check are for steps that a test only needs to have worked. They stop
// the goroutine with a panic, which [catch] turns into a failure of that test.
// [each] and [together] arrange this. Any other test, subtest or goroutine that
// reaches them must start with "defer catch(t)".
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(failedStep{err, debug.Stack()})
	}
}

// A failedStep is the value that [check] panics with.
type failedStep struct {
	err   error
	stack []byte
}

func (f failedStep) Error() string { return fmt.Sprintf("%v\n%s", f.err, f.stack) }

// catch, when deferred, fails t in place of a panic that would end all tests.
func catch(t interface{ Errorf(string, ...any) }) {
	switch cause := recover().(type) {
	case nil:
	case failedStep:
		t.Errorf("%v", cause)
	default:
		t.Errorf("panic: %v\n%s", cause, debug.Stack())
	}
}

type failureLog []string

func (l *failureLog) Errorf(format string, args ...any) {
	*l = append(*l, fmt.Sprintf(format, args...))
}

func TestAFailedStepStopsAndFailsOnlyItsOwnTest(t *testing.T) {
	fail := func(int) int { return must(0, errors.New("the step failed")) }
	for name, step := range map[string]func(){
		"in the test's goroutine": func() { fail(0) },
		"in other goroutines":     func() { together(3, fail) },
	} {
		var failures failureLog
		func() {
			defer catch(&failures)
			step()
			t.Errorf("%s: the test went on", name)
		}()
		equal(t, "failures "+name, len(failures), 1)
		holds(t, "the failure "+name, strings.Join(failures, ""), "the step failed")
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
func refused(t *testing.T, err error, code api.Code, part string) api.Error {
	t.Helper()
	refusal, ok := errors.AsType[*api.Error](err)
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

// together runs n calls at once. If any of them panics, as a failed [must] does,
// the caller panics once they have all ended.
func together[T any](n int, call func(i int) T) []T {
	results, failures := make([]T, n), make([]failureLog, n)
	var calls sync.WaitGroup
	for i := range n {
		calls.Go(func() {
			defer catch(&failures[i])
			results[i] = call(i)
		})
	}
	calls.Wait()
	if failed := slices.Concat(failures...); len(failed) > 0 {
		check(fmt.Errorf("%d of %d calls failed, the first with: %s", len(failed), n, failed[0]))
	}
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

package store_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/handoff/handoff/relay/internal/store"
)

func TestWritesThatWaitShareACommit(t *testing.T) {
	refusal, fault := errors.New("refusal"), errors.New("fault")
	for name, c := range map[string]struct {
		failure error // of any commit that includes item 2
		sizes   []int
		errs    []error
	}{
		"success":             {nil, []int{1, 3}, []error{nil, nil, nil, nil}},
		"refusal is shared":   {refusal, []int{1, 3}, []error{nil, refusal, refusal, refusal}},
		"fault retries alone": {fault, []int{1, 3, 1, 1, 1}, []error{nil, nil, fault, nil}},
	} {
		synctest.Test(t, func(t *testing.T) {
			var g store.Grouper[int]
			release, sizes, errs := make(chan struct{}), make(chan int, 8), make([]error, 4)
			commit := func(_ context.Context, items []int) error {
				<-release
				sizes <- len(items)
				if slices.Contains(items, 2) {
					return c.failure
				}
				return nil
			}
			for i := range errs {
				go func() {
					errs[i] = g.Write(t.Context(), "key", i, commit, func(err error) bool { return errors.Is(err, refusal) })
				}()
				synctest.Wait()
			}
			close(release)
			synctest.Wait()
			close(sizes)
			var got []int
			for size := range sizes {
				got = append(got, size)
			}
			if !slices.Equal(got, c.sizes) || !slices.Equal(errs, c.errs) {
				t.Errorf("%s: commits of %v, errors %v", name, got, errs)
			}
		})
	}
}

package main

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/prometheus/procfs"
)

// usage returns a process's resident memory in KiB, and its processor time so far.
func (p process) usage() (kib float64, cpu time.Duration, err error) {
	proc, err := procfs.NewProc(p.pid)
	if err != nil {
		return 0, 0, err
	}
	stat, err := proc.Stat()
	return float64(stat.ResidentMemory()) / 1024, time.Duration(stat.CPUTime() * float64(time.Second)), err
}

func idle(s *stage) ([]row, error) {
	si, err := s.site(s.binary)
	if err != nil {
		return nil, err
	}
	period := time.Duration(s.size(20_000)) * time.Millisecond
	time.Sleep(period / 10)
	_, before, beforeErr := si.usage()
	time.Sleep(period)
	kib, after, err := si.usage()
	percent := 100 * (after - before).Seconds() / period.Seconds()
	return []row{
		{"Idle memory, both bots connected", fmt.Sprintf("%.0f MiB", kib/1024)},
		{"Idle processor time", fmt.Sprintf("%.1f%% of a core", percent)},
	}, cmp.Or(beforeErr, err)
}

// waitingCalls starts a waiting call on each of many requests, and clicks on others meanwhile.
func waitingCalls(s *stage) ([]row, error) {
	si, err := s.site(s.binary)
	if err != nil {
		return nil, err
	}
	n := s.size(10_000)
	ids, err := si.console.askMany(n)
	if err := cmp.Or(err, si.delivered()); err != nil {
		return nil, err
	}
	before, _, err := si.usage()
	if err != nil {
		return nil, err
	}

	returned := make(chan error, n)
	for i, id := range ids {
		go func() { returned <- si.console.check(id, 45, "pending") }()
		if i%100 == 99 {
			time.Sleep(100 * time.Millisecond)
		}
	}
	// The relay counts a call just before the call starts to wait.
	counted := si.noRows(fmt.Sprintf("counters WHERE name LIKE '%%console' AND used < %d", 2*n))
	err = s.until("the calls to wait", func() (bool, error) {
		done, err := counted()
		return done, cmp.Or(err, allWaiting(returned))
	})
	if err != nil {
		return nil, err
	}
	time.Sleep(time.Duration(s.size(2000)) * time.Millisecond)
	after, _, err := si.usage()

	var clicks series
	for range 20 {
		m, _, promptErr := si.prompt("approval")
		clicks.time(func() error { return cmp.Or(promptErr, si.approve(m)) })
	}
	each := (after - before) / float64(n)
	return []row{
		{fmt.Sprintf("Memory for each of %d waiting calls", n), fmt.Sprintf("%.0f KiB", each)},
		timing("Slowest of 20 clicks acknowledged meanwhile", clicks.slowest()),
	}, cmp.Or(err, clicks.err, allWaiting(returned))
}

func allWaiting(returned <-chan error) error {
	select {
	case err := <-returned:
		return fmt.Errorf("a call did not wait: %w", cmp.Or(err, errors.New("its 45 s ran out")))
	default:
		return nil
	}
}

//go:build unix

package proxy

import (
	"os"
	"syscall"
)

// ownGroup lets the child be ended together with whatever it starts.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func signalGroup(leader *os.Process, signal syscall.Signal) {
	_ = syscall.Kill(-leader.Pid, signal) // they may all have gone
}

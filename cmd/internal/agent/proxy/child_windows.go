package proxy

import (
	"os"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr { return nil }

// signalGroup kills the child alone: Windows has no signals to send to a group.
func signalGroup(leader *os.Process, _ syscall.Signal) {
	_ = leader.Kill() // it may have gone
}

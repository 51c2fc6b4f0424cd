//go:build unix

package keyring

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

func copyOwner(file *os.File, like fs.FileInfo) error {
	stat, ok := like.Sys().(*syscall.Stat_t)
	if !ok {
		return nil
	}
	return file.Chown(int(stat.Uid), -1)
}

// syncDir makes a rename in the folder survive a power cut.
func syncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	err = dir.Sync()
	if errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		err = nil // some shared folders cannot be synced
	}
	return errors.Join(err, dir.Close())
}

package keyring

import (
	"io/fs"
	"os"
)

// A new file inherits its folder's permissions.
func copyOwner(*os.File, fs.FileInfo) error { return nil }

// Windows cannot sync a folder.
func syncDir(string) error { return nil }

package main

import (
	"encoding/json"
	"testing"
)

func TestManifestNeedsNoConfig(t *testing.T) {
	t.Parallel()
	var manifest struct {
		Settings struct {
			SocketMode bool `json:"socket_mode_enabled"`
		}
	}
	check(t, json.Unmarshal([]byte(newInstall(t, "", "not: valid").do("manifest")), &manifest))
	equal(t, manifest.Settings.SocketMode, true)
}

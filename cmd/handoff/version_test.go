package main

import (
	"runtime/debug"
	"testing"
)

func TestVersionOfEachSortOfBuild(t *testing.T) {
	t.Parallel()
	clone := func(modified string) debug.BuildInfo {
		return debug.BuildInfo{Settings: []debug.BuildSetting{
			{Key: "vcs.revision", Value: "0123456789abcdef0123456789abcdef01234567"},
			{Key: "vcs.modified", Value: modified},
		}}
	}
	for want, build := range map[string]debug.BuildInfo{
		release:                         {Main: debug.Module{Version: "(devel)"}},
		release + "+0123456789ab":       clone("false"),
		release + "+0123456789ab.dirty": clone("true"),
		"v9.8.7":                        {Main: debug.Module{Version: "v9.8.7", Sum: "h1:x"}},
	} {
		equal(t, versionOf(&build), want)
	}
}

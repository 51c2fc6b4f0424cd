// Package shell reads a shell line as the simple commands that it would run.
package shell

import "strings"

// Command is one simple command of a line.
type Command struct{}

// Words returns an entry of a command list as literal words.
func Words(prefix string) ([]string, bool) {
	words := strings.Fields(prefix)
	return words, len(words) > 0 && !strings.ContainsAny(prefix, "*?[{\\$`;&|<>()'\"#\n")
}

// Runs reports whether the command surely runs prefix.
func (c *Command) Runs([]string) bool { return false }

// MayRun reports whether the command might run prefix.
func (c *Command) MayRun([]string) bool { return true }

// StartsWith reports whether the command's first words are prefix.
func (c *Command) StartsWith([]string) bool { return false }

// StartsPlainly is StartsWith for a command that the shell runs as written.
func (c *Command) StartsPlainly([]string) bool { return false }

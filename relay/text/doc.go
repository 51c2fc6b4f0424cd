// Package text holds the plumbing for text that the relay and the commands share. Its
// subpackages mask credentials, and write and read words and numbers.
package text

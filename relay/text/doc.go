// Package text decodes a file's bytes and an agent's JSON, and compiles patterns on first use.
// Its subpackages mask credentials, read YAML, and write and read words and numbers.
package text

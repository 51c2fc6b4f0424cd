package config

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/handoff/handoff/relay/text"
)

const maxFileValue = 64 << 10

// fileValue returns what ${file:PATH} stands for: the file's text, less its final newline.
func (b builder) fileValue(line int, key, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(b.file), path)
	}
	data, err := readStart(path, maxFileValue+1)
	switch {
	case err != nil:
		b.failAt(line, "cannot read the file for %s (%v); give the path of a readable file, absolute or relative to the config", quote(key), err)
		return ""
	case len(data) > maxFileValue:
		b.failAt(line, "%s is over 64 KiB; name a file that holds only the value of %s", path, quote(key))
		return ""
	}
	content := strings.TrimSuffix(strings.TrimSuffix(string(text.Decode(data)), "\n"), "\r")
	if strings.TrimSpace(content) == "" {
		b.failAt(line, "%s is empty; put the value of %s in it, or leave that key out", path, quote(key))
	}
	return content
}

func readStart(path string, most int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, most))
}

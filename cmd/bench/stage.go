package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A stage owns the processes, databases and stand-ins of one measure.
type stage struct {
	settings
	ctx        context.Context
	dir        string
	onPostgres bool
	progress   io.Writer
	cleanups   []func()
}

func (s *stage) close() {
	for _, cleanup := range slices.Backward(s.cleanups) {
		cleanup()
	}
}

func (s *stage) atClose(cleanup func()) { s.cleanups = append(s.cleanups, cleanup) }

func (s *stage) tick() { fmt.Fprint(s.progress, ".") }

// newDatabase returns a new folder, and an SQLite path in it or a Postgres URL.
func (s *stage) newDatabase() (dir, source string, err error) {
	if dir, err = os.MkdirTemp(s.dir, ""); err != nil {
		return "", "", err
	}
	s.atClose(func() { _ = os.RemoveAll(dir) })
	if !s.onPostgres {
		return dir, filepath.Join(dir, "handoff.db"), nil
	}
	database, err := url.Parse(s.postgres)
	if err != nil {
		return "", "", fmt.Errorf("-postgres is not a URL: %w", err)
	}
	server, err := openDatabase(s.postgres)
	if err != nil {
		return "", "", err
	}
	name := "handoff_bench_" + strings.ToLower(rand.Text())
	s.atClose(func() {
		_, _ = server.Exec("DROP DATABASE IF EXISTS " + name + " WITH (FORCE)")
		server.Close()
	})
	_, err = server.ExecContext(s.ctx, "CREATE DATABASE "+name)
	database.Path = "/" + name
	return dir, database.String(), err
}

// A process is a server on a loopback port.
type process struct {
	pid int
	agent
}

// launch starts a program that listens where the named variable says.
func (s *stage) launch(cmd *exec.Cmd, addressVariable string) (process, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return process{}, err
	}
	address := listener.Addr().String()
	listener.Close()
	log, err := os.CreateTemp(cmd.Dir, "output")
	if err != nil {
		return process{}, err
	}
	defer log.Close()
	cmd.Env, cmd.Stdout, cmd.Stderr = append(cmd.Environ(), addressVariable+"="+address), log, log
	if err := cmd.Start(); err != nil {
		return process{}, err
	}
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 2 * callers}}
	s.atClose(func() {
		client.CloseIdleConnections()
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	p := process{cmd.Process.Pid, agent{ctx: s.ctx, http: client, url: "http://" + address}}
	err = s.until("the server to listen", func() (bool, error) {
		response, err := client.Get(p.url + "/healthz")
		return err == nil && response.Body.Close() == nil, nil
	})
	if err != nil {
		output, _ := os.ReadFile(log.Name())
		return process{}, fmt.Errorf("%w\n%s", err, output)
	}
	return p, nil
}

func (s *stage) until(what string, done func() (bool, error)) error {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if ok, err := done(); ok || err != nil || s.ctx.Err() != nil {
			return cmp.Or(err, s.ctx.Err())
		}
	}
	return fmt.Errorf("gave up waiting for %s", what)
}

func (s *stage) floor() (process, error) {
	self, err := os.Executable()
	if err != nil {
		return process{}, err
	}
	dir, source, err := s.newDatabase()
	if err != nil {
		return process{}, err
	}
	cmd := exec.Command(self)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), floorDatabase+"="+source)
	return s.launch(cmd, floorAddress)
}

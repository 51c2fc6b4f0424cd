package models_test

import (
	"context"
	"database/sql"
	"errors"
	"net"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"
	"gorm.io/gorm"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/models/dbtest"
)

func TestAFullDatabaseIsNamedForEveryWriteOfAGroup(t *testing.T) {
	t.Parallel()
	db := mustOpen(t, "", t.TempDir())
	exec := func(statement string, args ...any) error {
		return db.Write(t.Context(), func(tx *gorm.DB) error { return tx.Exec(statement, args...).Error })
	}
	insert := func(i int) error {
		return db.Write(t.Context(), func(tx *gorm.DB) error {
			return tx.Create(&models.Claim{ID: strconv.Itoa(i) + strings.Repeat("x", 1<<18)}).Error
		})
	}
	if err := exec("PRAGMA max_page_count = 1"); err != nil {
		t.Fatal(err)
	}
	var writers sync.WaitGroup
	for i := range 20 {
		writers.Go(func() {
			err := insert(i)
			if cause, ok := errors.AsType[*models.UnwritableError](err); !ok || !strings.Contains(cause.Reason, "disk is full") {
				t.Errorf("got %v", err)
			}
		})
	}
	writers.Wait()
	if err := errors.Join(exec("PRAGMA max_page_count = 100000"), insert(0)); err != nil {
		t.Errorf("with room again: %v", err)
	}
}

func TestAnotherProgramsGooseTableIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"1", "7", "20240131120000"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			dbtest.EachEmpty(t, func(t *testing.T, databaseURL string) {
				dir := t.TempDir()
				driver, source := "pgx", databaseURL
				if databaseURL == "" {
					driver, source = "sqlite", filepath.Join(dir, "handoff.db")
				}
				other, err := sql.Open(driver, source)
				if err != nil {
					t.Fatal(err)
				}
				defer other.Close()
				_, err = other.ExecContext(t.Context(), `CREATE TABLE shoes (size INTEGER);
					CREATE TABLE goose_db_version (id INTEGER, version_id BIGINT, is_applied BOOLEAN, tstamp TIMESTAMP);
					INSERT INTO goose_db_version VALUES (1, 0, true, NULL), (2, `+version+`, true, NULL)`)
				if err != nil {
					t.Fatal(err)
				}
				if _, err := open(t, databaseURL, dir); err == nil || !strings.Contains(err.Error(), "another program keeps its migrations") {
					t.Errorf("got %v", err)
				}
				var rows int
				if err := other.QueryRowContext(t.Context(), "SELECT count(*) FROM goose_db_version").Scan(&rows); err != nil || rows != 2 {
					t.Errorf("its table has %d rows (%v), want 2", rows, err)
				}
			})
		})
	}
}

// pooler announces a version of Postgres, answers every query with the id of the
// server process that process picks for that client, and returns its URL.
func pooler(t *testing.T, version string, process func(client int) int) string {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	serve := func(conn net.Conn, client int) {
		defer conn.Close()
		backend := pgproto3.NewBackend(conn, conn)
		if _, err := backend.ReceiveStartupMessage(); err != nil {
			return
		}
		backend.Send(&pgproto3.AuthenticationOk{})
		backend.Send(&pgproto3.ParameterStatus{Name: "server_version", Value: version})
		for {
			backend.Send(&pgproto3.ReadyForQuery{TxStatus: 'I'})
			_ = backend.Flush() // Receive fails too
			message, _ := backend.Receive()
			if query, ok := message.(*pgproto3.Query); !ok || !strings.Contains(query.String, "pg_backend_pid") {
				return
			}
			backend.Send(&pgproto3.RowDescription{Fields: []pgproto3.FieldDescription{{Name: []byte("pid")}}})
			backend.Send(&pgproto3.DataRow{Values: [][]byte{[]byte(strconv.Itoa(process(client)))}})
			backend.Send(&pgproto3.CommandComplete{CommandTag: []byte("SELECT 1")})
		}
	}
	go func() {
		for client := 1; ; client++ {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go serve(conn, client)
		}
	}()
	return "postgres://u@" + listener.Addr().String() + "/db?sslmode=disable"
}

func TestATransactionPoolerIsNamed(t *testing.T) {
	t.Parallel()
	var queries atomic.Int32
	for name, c := range map[string]struct {
		process func(client int) int
		refused bool
	}{
		"the process used last": {func(int) int { return 100 }, true},
		"each process in turn":  {func(int) int { return 100 + int(queries.Add(1))%2 }, true},
		"session pooling":       {func(client int) int { return 100 + client }, false},
	} {
		_, err := open(t, pooler(t, "17.2", c.process), "") // the stand-in cannot migrate
		if err == nil || strings.Contains(err.Error(), "transaction pooler") != c.refused {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAPostgresThatIsTooOldIsNamed(t *testing.T) {
	t.Parallel()
	for version, refused := range map[string]bool{"9.6.24": true, "11.22 (Debian 11.22-1)": true, "12.3": false, "19beta1": false, "": false} {
		_, err := open(t, pooler(t, version, func(client int) int { return client }), "") // the stand-in cannot migrate
		if err == nil || strings.Contains(err.Error(), "upgrade it to 15") != refused {
			t.Errorf("%q: got %v", version, err)
		}
	}
}

func TestPostgresConnectionsStayWithinTheLimit(t *testing.T) {
	t.Parallel()
	url := dbtest.Postgres(t)
	if _, err := models.OpenPostgres(t.Context(), url, 3); err == nil || !strings.Contains(err.Error(), "4 or more") {
		t.Errorf("with 3 connections: %v", err)
	}
	db, err := models.OpenPostgres(t.Context(), url, 4)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var sessions sync.Map
	note := func(tx *gorm.DB) error {
		var pid int
		err := tx.Raw("SELECT pg_backend_pid() FROM pg_sleep(0.005)").Scan(&pid).Error
		sessions.Store(pid, true)
		return err
	}
	var callers sync.WaitGroup
	for range 30 {
		callers.Go(func() {
			if err := errors.Join(db.Write(t.Context(), note), note(db.Read(t.Context()))); err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
	used := 0
	for range sessions.Range {
		used++
	}
	if used > 3 {
		t.Errorf("%d sessions were used, which leaves none for LISTEN", used)
	}
}

func TestAFrozenReplicasQueuedWritesNeverHoldTheLock(t *testing.T) {
	t.Parallel()
	url := dbtest.Postgres(t)
	frozen, healthy := mustOpen(t, url, ""), mustOpen(t, url, "")
	thawed, thaw := context.WithCancel(t.Context())
	var held atomic.Int32
	var writes sync.WaitGroup
	replied := make(chan struct{}, 6)
	for range cap(replied) {
		writes.Go(func() {
			_ = frozen.Write(t.Context(), func(tx *gorm.DB) error {
				err := frozen.Serialize(tx, "key")
				if thawed.Err() == nil {
					if err == nil {
						held.Add(1)
					}
					replied <- struct{}{}
					<-thawed.Done()
				}
				return err
			})
		})
	}
	<-replied
	err := healthy.Write(t.Context(), func(tx *gorm.DB) error { return healthy.Serialize(tx, "key") })
	thaw()
	writes.Wait()
	if err != nil || held.Load() != 1 {
		t.Errorf("the healthy replica got %v, after %d frozen writes had held the lock; want no error, after 1", err, held.Load())
	}
}

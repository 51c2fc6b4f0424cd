package models_test

import (
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/models/dbtest"
)

// copySource returns a folder with the release's stored data, plus an empty blob
// and a notification id that was given out and deleted.
func copySource(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	stored, err := os.ReadFile("../relay/testdata/formats/1/sqlite.db")
	succeed(t, err)
	succeed(t, os.WriteFile(filepath.Join(dir, "handoff.db"), stored, 0o600))
	succeed(t, mustOpen(t, "", dir).Close())
	runSQL(t, "", dir, "UPDATE screenshots SET image = x''; UPDATE sqlite_sequence SET seq = 700 WHERE name = 'notifications'")
	return dir
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, why string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), why) {
		t.Fatalf("got %v, want a refusal with %q", err, why)
	}
}

func connect(t *testing.T, url, dir string) *sql.DB {
	t.Helper()
	driver := "pgx"
	if url == "" {
		driver, url = "sqlite", filepath.Join(dir, "handoff.db")
	}
	db, err := sql.Open(driver, url)
	succeed(t, err)
	return db
}

func runSQL(t *testing.T, url, dir, statement string) {
	t.Helper()
	db := connect(t, url, dir)
	defer db.Close()
	_, err := db.ExecContext(t.Context(), statement)
	succeed(t, err)
}

// contents lists every value of every row in one form for both databases, and
// says whether a relay may serve them.
func contents(t *testing.T, url, dir string) (all []string, serves bool) {
	t.Helper()
	db := mustOpen(t, url, dir)
	defer db.Close()
	read := db.Read(t.Context())
	tables, err := read.Migrator().GetTables()
	succeed(t, err)
	raw := connect(t, url, dir)
	defer raw.Close()
	for _, table := range tables {
		if !slices.Contains([]string{"copy_marks", "goose_db_version", "sqlite_sequence"}, table) {
			all = append(all, tableRows(t, raw, table)...)
		}
	}
	slices.Sort(all)
	return all, len(all) > 0 && models.CheckCopyMark(read) == nil
}

func tableRows(t *testing.T, db *sql.DB, table string) (all []string) {
	t.Helper()
	rows, err := db.QueryContext(t.Context(), "SELECT * FROM "+table)
	succeed(t, err)
	defer rows.Close()
	names, err := rows.Columns()
	succeed(t, err)
	for rows.Next() {
		into, row := make([]any, len(names)), make([]string, len(names))
		for i := range into {
			into[i] = new(sql.NullString)
		}
		succeed(t, rows.Scan(into...))
		for i, value := range into {
			row[i] = strings.NewReplacer("{true ", "{1 ", "{false ", "{0 ").Replace(fmt.Sprint(names[i], value))
		}
		slices.Sort(row)
		all = append(all, fmt.Sprint(table, row))
	}
	succeed(t, rows.Err())
	return all
}

// copyUntil runs a copy in a process of its own, which is killed at a step.
func copyUntil(t *testing.T, dir, url, step string) {
	t.Helper()
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestACopyKilledAtAnyStepLosesNothing$")
	child.Env = append(os.Environ(), "COPY_DIR="+dir, "COPY_URL="+url, "COPY_UNTIL="+step)
	if out, err := child.CombinedOutput(); err == nil || string(out) != step {
		t.Fatalf("the copy was not killed at %q: %v: %s", step, err, out)
	}
}

func TestACopyKilledAtAnyStepLosesNothing(t *testing.T) {
	t.Parallel()
	if until := os.Getenv("COPY_UNTIL"); until != "" {
		self, err := os.FindProcess(os.Getpid())
		succeed(t, err)
		succeed(t, models.CopyToPostgres(t.Context(), os.Getenv("COPY_DIR"), os.Getenv("COPY_URL"), func(step string) {
			if strings.HasPrefix(step, until) {
				fmt.Print(until)
				succeed(t, self.Kill())
				select {}
			}
		}))
		return
	}
	var steps []string
	succeed(t, models.CopyToPostgres(t.Context(), copySource(t), dbtest.EmptyPostgres(t), func(step string) { steps = append(steps, step) }))

	// Each run takes over from the one that was killed a step earlier.
	dir, url := copySource(t), dbtest.EmptyPostgres(t)
	want, _ := contents(t, "", dir)
	for i, step := range steps {
		copyUntil(t, dir, url, step)
		source, sourceServes := contents(t, "", dir)
		target, targetServes := contents(t, url, "")
		if sourceServes != (i < len(steps)-2) || targetServes != (i == len(steps)-1) {
			t.Fatalf("after %q: the source serves: %v, the target serves: %v", step, sourceServes, targetServes)
		}
		kept := target
		if sourceServes {
			kept = source
		}
		if !slices.Equal(kept, want) {
			t.Fatalf("after %q: got\n%q\nwant\n%q", step, kept, want)
		}
		if !sourceServes && slices.ContainsFunc(source, func(row string) bool { return strings.HasPrefix(row, "codes[") }) {
			t.Fatal("the moved source holds a code")
		}
	}
	db := connect(t, url, "")
	defer db.Close()
	var notification, gap int
	succeed(t, db.QueryRowContext(t.Context(), "SELECT nextval('notifications_id_seq'), nextval('audit_events_id_seq') - (SELECT max(id) FROM audit_events)").Scan(&notification, &gap))
	if notification != 701 || gap != 1 {
		t.Errorf("the next notification is %d, and the next event is %d after the last", notification, gap)
	}
}

func TestOnlyTheLastCopyTakesOver(t *testing.T) {
	t.Parallel()
	dir, stale, url, quiet := copySource(t), dbtest.EmptyPostgres(t), dbtest.EmptyPostgres(t), func(string) {}
	copyUntil(t, dir, stale, "Stored")
	refused(t, models.CopyToPostgres(t.Context(), copySource(t), stale, quiet), "not empty")
	copyUntil(t, dir, url, "Stored")
	runSQL(t, "", dir, "INSERT INTO claims VALUES ('served between two runs', 1)")
	want, _ := contents(t, "", dir)
	succeed(t, models.CopyToPostgres(t.Context(), dir, url, quiet))
	for _, again := range []string{stale, url} {
		refused(t, models.CopyToPostgres(t.Context(), dir, again, quiet), "was copied to Postgres")
	}
	if _, serves := contents(t, stale, ""); serves {
		t.Error("an abandoned copy serves")
	}
	if got, serves := contents(t, url, ""); !serves || !slices.Equal(got, want) {
		t.Errorf("serves: %v, with\n%q\nwant\n%q", serves, got, want)
	}
	refused(t, models.CopyToPostgres(t.Context(), copySource(t), url, quiet), "not empty")
}

func TestACopyHasBothDatabasesToItself(t *testing.T) {
	t.Parallel()
	dir, url := copySource(t), dbtest.EmptyPostgres(t)
	runSQL(t, url, "", "CREATE TABLE orders (id INT)")
	refused(t, models.CopyToPostgres(t.Context(), dir, url, func(string) {}), "table orders")
	runSQL(t, url, "", "DROP TABLE orders")
	succeed(t, models.CopyToPostgres(t.Context(), dir, url, func(step string) {
		other := connect(t, "", dir)
		defer other.Close()
		if _, err := other.ExecContext(t.Context(), "SELECT 1 FROM codes"); err == nil {
			t.Errorf("the source could be read at %q", step)
		}
	}))
}

package main

import (
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/handoff/handoff/models/dbtest"
)

func TestADatabaseThatRefusesWritesIsReportedUntilItRecovers(t *testing.T) {
	t.Parallel()
	databaseURL := dbtest.Postgres(t)
	in := newInstall(t, databaseURL, "metrics_listen: "+freePort)
	p := in.serve()
	p.waitForReadiness(http.StatusOK)
	admin, err := pgx.Connect(t.Context(), databaseURL)
	check(t, err)
	defer admin.Close(t.Context())
	exec := func(statement string) {
		_, err := admin.Exec(t.Context(), statement)
		check(t, err)
	}
	setReadOnly := "ALTER DATABASE " + admin.Config().Database + " SET default_transaction_read_only = "

	exec(setReadOnly + "on")
	exec("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()")
	eventually(t, "the cause in /readyz", func() bool { return strings.Contains(p.send("GET", "/readyz", "").body, "Postgres is read-only") })
	p.waitForReadiness(http.StatusServiceUnavailable)
	p.waitForSamples("handoff_database_up 0", "handoff_open_requests 0")
	contains(t, squeezed(in.doctor(exitFailure)), "Postgres is read-only", "point database_url at the primary")

	exec(setReadOnly + "off")
	p.waitForReadiness(http.StatusOK)
	p.waitForSamples("handoff_database_up 1")
	equal(t, p.stop(syscall.SIGTERM), 0)
}

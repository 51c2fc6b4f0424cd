package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/pressly/goose/v3"
)

const pgNoSuchTable = "42P01"

// A copyTarget is a connection to the Postgres database that a copy fills.
type copyTarget struct{ *pgx.Conn }

func parseCopyTarget(url string) (*pgx.ConnConfig, error) {
	config, err := pgx.ParseConfig(url)
	isURL := strings.HasPrefix(url, "postgres://") || strings.HasPrefix(url, "postgresql://")
	// pgx's own message quotes the URL. A password with a bare slash or @ can end up
	// in the host or the name, which messages show.
	if err != nil || !isURL || strings.Contains(config.Host+config.Database, "@") {
		return nil, errors.New("the URL to copy to cannot be read: write it as postgres://user:password@host:5432/name, with special characters percent-encoded")
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	return config, nil
}

func connectCopyTarget(ctx context.Context, config *pgx.ConnConfig) (copyTarget, error) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return copyTarget{}, fmt.Errorf("cannot connect to the database to copy to; check its URL, and that it exists: %w", err)
	}
	if err := checkVersion(conn.PgConn()); err != nil {
		return copyTarget{}, errors.Join(err, conn.Close(ctx))
	}
	return copyTarget{conn}, nil
}

func (t copyTarget) name() string {
	config := t.Config()
	return fmt.Sprintf("%s:%d/%s", config.Host, config.Port, config.Database)
}

// fill writes every row and the mark in one transaction. If it fails, closing the
// connection rolls that back.
func (t copyTarget) fill(ctx context.Context, source copySource, mark copyMark, progress func(string)) error {
	tables, err := source.tables(ctx)
	if err != nil {
		return err
	}
	// The first check keeps a database that is in use from being migrated.
	if err := t.checkEmpty(ctx, tables, mark); err != nil {
		return err
	}
	if err := checkSessions(ctx, &t.Config().Config); err != nil {
		return err
	}
	if err := migratePostgres(ctx, t.Config()); err != nil {
		return markUnwritable(err)
	}
	progress("Created the tables in Postgres.")

	// The source is retired on the strength of this commit, so it must be durable.
	all := quoted(append([]string{marksTable}, tables...)...)
	if _, err := t.Exec(ctx, "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL synchronous_commit = on; SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = '30s'; LOCK TABLE "+all); err != nil {
		return fmt.Errorf("lock the tables in Postgres: %w", markUnwritable(err))
	}
	if err := t.checkEmpty(ctx, tables, mark); err != nil {
		return err
	}
	if _, err := t.Exec(ctx, "TRUNCATE "+all); err != nil {
		return err
	}
	for _, table := range tables {
		if err := t.copyTable(ctx, source, table, progress); err != nil {
			return fmt.Errorf("copy the table %s: %w", table, markUnwritable(err))
		}
	}
	if _, err := t.Exec(ctx, "INSERT INTO "+marksTable+" VALUES ($1, $2, $3, $4)", markUnfinished, mark.Source, mark.Attempt, mark.Target); err != nil {
		return err
	}
	_, err = t.Exec(ctx, "ANALYZE "+all+"; COMMIT")
	return markUnwritable(err)
}

// checkEmpty accepts no tables, handoff's tables with no rows, or an unfinished
// copy of the same source.
func (t copyTarget) checkEmpty(ctx context.Context, ours []string, mark copyMark) error {
	rows, _ := t.Query(ctx, listPostgresTables) // CollectRows returns the error
	tables, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		return err
	}
	if slices.Contains(tables, marksTable) {
		var again bool
		err := t.QueryRow(ctx, "SELECT EXISTS (SELECT FROM "+marksTable+" WHERE source = $1)", mark.Source).Scan(&again)
		if err != nil || again {
			return err
		}
	}
	for _, table := range tables {
		if table == goose.DefaultTablename {
			continue
		}
		used := table != marksTable && !slices.Contains(ours, table)
		if !used {
			if err := t.QueryRow(ctx, "SELECT EXISTS (SELECT FROM "+quoted(table)+")").Scan(&used); err != nil {
				return err
			}
		}
		if used {
			return fmt.Errorf("the Postgres database %s is not empty (see its table %s): create a new database, and run no other handoff command on it before the copy", t.name(), table)
		}
	}
	return nil
}

// release lets the target serve, if it holds the rows that the mark names.
func (t copyTarget) release(ctx context.Context, mark copyMark) (bool, error) {
	result, err := t.Exec(ctx, "DELETE FROM "+marksTable+" WHERE attempt = $1", mark.Attempt)
	if postgresCode(err) == pgNoSuchTable {
		return false, nil
	}
	return result.RowsAffected() > 0, markUnwritable(err)
}

// quoted writes names as a list of identifiers, for either database.
func quoted(names ...string) string {
	list := make([]string, len(names))
	for i, name := range names {
		list[i] = pgx.Identifier{name}.Sanitize()
	}
	return strings.Join(list, ", ")
}

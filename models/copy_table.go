package models

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
)

const rowsPerProgress = 50_000

// A targetColumn is a column as Postgres describes it. Sequence is empty unless
// one numbers the column.
type targetColumn struct{ Name, Type, Sequence string }

const listColumns = `SELECT attname::text, atttypid::regtype::text, coalesce(pg_get_serial_sequence($1::text, attname), '')
	FROM pg_attribute WHERE attrelid = $1::text::regclass AND attnum > 0 AND NOT attisdropped`

// copyTable streams a table row by row, sets its sequences and compares the counts.
func (t copyTarget) copyTable(ctx context.Context, source copySource, table string, progress func(string)) error {
	described, _ := t.Query(ctx, listColumns, quoted(table)) // CollectRows returns the error
	columns, err := pgx.CollectRows(described, pgx.RowToStructByPos[targetColumn])
	if err != nil {
		return err
	}
	count := "SELECT count(*) FROM " + quoted(table)
	var want, got int64
	if err := source.QueryRowContext(ctx, count).Scan(&want); err != nil {
		return err
	}
	report := func(rows int64) { progress(fmt.Sprintf("  %s: %d of %d rows", table, rows, want)) }
	if err := t.copyRows(ctx, source, table, columns, report); err != nil {
		return err
	}
	for _, column := range columns {
		if column.Sequence == "" {
			continue
		}
		last, err := source.lastID(ctx, table, column.Name)
		if err != nil {
			return err
		}
		if _, err := t.Exec(ctx, "SELECT setval($1::text::regclass, $2, false)", column.Sequence, last+1); err != nil {
			return err
		}
	}
	if err := t.QueryRow(ctx, count).Scan(&got); err != nil {
		return err
	}
	if got != want {
		return fmt.Errorf("it has %d rows in SQLite, but %d arrived in Postgres", want, got)
	}
	report(got)
	return nil
}

func (t copyTarget) copyRows(ctx context.Context, source copySource, table string, columns []targetColumn, report func(rows int64)) error {
	rows, err := source.QueryContext(ctx, "SELECT * FROM "+quoted(table))
	if err != nil {
		return err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return err
	}
	types, values, into := make([]string, len(names)), make([]any, len(names)), make([]any, len(names))
	for i, name := range names {
		at := slices.IndexFunc(columns, func(c targetColumn) bool { return c.Name == name })
		if at < 0 {
			return fmt.Errorf("its column %s is not one of handoff's: drop it from the SQLite database", name)
		}
		types[i], into[i] = columns[at].Type, &values[i]
	}
	var sent int64
	_, err = t.CopyFrom(ctx, pgx.Identifier{table}, names, pgx.CopyFromFunc(func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		if err := rows.Scan(into...); err != nil {
			return nil, err
		}
		for i, value := range values {
			values[i] = forPostgres(value, types[i])
		}
		if sent > 0 && sent%rowsPerProgress == 0 {
			report(sent)
		}
		sent++
		return values, nil
	}))
	return err
}

// forPostgres converts the values that SQLite stores or returns differently.
func forPostgres(value any, columnType string) any {
	switch v := value.(type) {
	case int64:
		if columnType == "boolean" {
			return v != 0
		}
	case string:
		if columnType == "bytea" {
			return []byte(v)
		}
	case []byte:
		if v == nil {
			return []byte{} // an empty blob, which pgx would write as NULL
		}
	}
	return value
}

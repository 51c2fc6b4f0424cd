package models

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"slices"

	"github.com/pressly/goose/v3"
)

//go:embed migrations
var migrations embed.FS

// Migrations returns the migration files of both kinds of database.
func Migrations() fs.FS { return migrations }

// maxFormat is above any format of handoff's, and below the timestamps that most
// programs use as versions.
const maxFormat = 99_999

const (
	listSQLiteTables   = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"
	listPostgresTables = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
)

// checkOwner refuses a database whose goose table is another program's. goose
// would take that program's versions for ours, and the program ours for its own.
// It only reads, and the caller must hold the migration lock.
func checkOwner(ctx context.Context, db *sql.DB, listTables, fix string) error {
	tables, err := queryStrings(ctx, db, listTables)
	if err != nil {
		return fmt.Errorf("list the database's tables: %w", err)
	}
	if !slices.Contains(tables, goose.DefaultTablename) {
		return nil
	}
	var version int64
	if err := db.QueryRowContext(ctx, "SELECT coalesce(max(version_id), 0) FROM "+goose.DefaultTablename).Scan(&version); err != nil {
		return fmt.Errorf("read %s, which may be another program's; if so, %s: %w", goose.DefaultTablename, fix, err)
	}
	// Every format has these two tables.
	ours := slices.Contains(tables, "keyrings") && slices.Contains(tables, "deliveries") && version <= maxFormat
	// A first start that was interrupted leaves only goose's table, at version 0.
	unused := version == 0 && len(tables) == 1
	if ours || unused {
		return nil
	}
	return fmt.Errorf("another program keeps its migrations in this database, in the table %s (at version %d), so handoff has changed nothing; %s", goose.DefaultTablename, version, fix)
}

func queryStrings(ctx context.Context, db *sql.DB, query string, args ...any) (values []string, err error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var value string
		if err := rows.Scan(&value); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, rows.Err()
}

// migrate brings db up to the newest format, and refuses a still newer one
// before it has changed anything.
func migrate(ctx context.Context, db *sql.DB, dialect goose.Dialect, dir string, options ...goose.ProviderOption) error {
	files, err := fs.Sub(migrations, "migrations/"+dir)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, db, files, options...)
	if err != nil {
		return err
	}
	stored, err := provider.GetDBVersion(ctx)
	if err != nil {
		return fmt.Errorf("read the database's format: %w", err)
	}
	sources := provider.ListSources()
	if known := sources[len(sources)-1].Version; stored > known {
		return fmt.Errorf("the database has format %d, from a newer handoff, and this one knows formats up to %d: upgrade handoff, or restore a backup made before the upgrade", stored, known)
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate the database: %w", err)
	}
	return nil
}

package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

const (
	connectTimeout = 5 * time.Second
	// writeTimeout bounds a transaction on a connection that has gone silent.
	writeTimeout  = 15 * time.Second
	changeChannel = "handoff_changes"
)

type postgresDB struct {
	config *pgx.ConnConfig
	// With a pool each, a flood of reads cannot keep an answer from being stored.
	readers, writers pool
	read, write      *gorm.DB
	wasReadOnly      atomic.Bool
}

// OpenPostgres connects to the database at url. Any number of processes may do so at
// once. connections is the most that this one holds: at least 4, or 0 for the default of 17.
func OpenPostgres(ctx context.Context, url string, connections int) (DB, error) {
	if connections = cmp.Or(connections, defaultConnections); connections < minConnections {
		return nil, fmt.Errorf("database_connections is %d; set it to %d or more", connections, minConnections)
	}
	config, err := pgx.ParseConfig(url)
	if err != nil {
		// pgx's own message quotes the URL.
		return nil, errors.New("database_url cannot be read: write it as postgres://user:password@host:5432/name, with special characters percent-encoded")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	config.Tracer = readLimiter{}
	if err := checkSessions(ctx, &config.Config); err != nil {
		return nil, err
	}
	if err := migratePostgres(ctx, config); err != nil {
		return nil, markUnwritable(err)
	}
	writers := connections / 2
	readers := connections - writers - 1 // the last one is for LISTEN
	db := &postgresDB{
		config:  config,
		readers: newPool(newConnector(config, readers, readerSettings), readers),
		writers: newPool(pipelineConnector{newConnector(config, writers, writerSettings)}, writers),
	}
	if db.read, err = postgresGORM(db.readers); err == nil {
		db.write, err = postgresGORM(db.writers)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func postgresGORM(p pool) (*gorm.DB, error) {
	return gorm.Open(postgres.New(postgres.Config{Conn: p.DB}), gormConfig())
}

// migratePostgres uses one session, and holds goose's lock until that closes.
// goose alone would release it between creating its table and migrating, when the
// table could be taken for another program's.
func migratePostgres(ctx context.Context, config *pgx.ConnConfig) error {
	session := stdlib.OpenDB(*config)
	defer session.Close()
	session.SetMaxOpenConns(1)
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 300))
	if err != nil {
		return err
	}
	conn, err := session.Conn(ctx)
	if err != nil {
		return unreachable(err)
	}
	if err := errors.Join(locker.SessionLock(ctx, conn), conn.Close()); err != nil {
		return fmt.Errorf("wait for another process to migrate the database: %w", err)
	}
	if err := checkOwner(ctx, session, listPostgresTables, "set database_url to a database of handoff's own"); err != nil {
		return err
	}
	return migrate(ctx, session, goose.DialectPostgres, "postgres", goose.WithSessionLocker(locker))
}

func (db *postgresDB) Read(ctx context.Context) *gorm.DB {
	return db.read.WithContext(context.WithValue(ctx, isRead{}, true))
}

// Write starts again when a lock times out: see [writerSettings].
func (db *postgresDB) Write(ctx context.Context, fn func(tx *gorm.DB) error) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	err := db.write.WithContext(ctx).Transaction(fn)
	for postgresCode(err) == pgLockTimeout && ctx.Err() == nil {
		err = db.write.WithContext(ctx).Transaction(fn)
	}
	// A session that is read-only may stay so, while a new one reaches the primary.
	if postgresCode(err) == pgReadOnly {
		db.wasReadOnly.Store(true)
		db.writers.reconnect()
	} else if err == nil && db.wasReadOnly.Swap(false) {
		db.writers.reconnect()
		db.readers.reconnect()
	}
	return markUnwritable(err)
}

func (*postgresDB) Later(tx *gorm.DB) *gorm.DB {
	return tx.WithContext(context.WithValue(tx.Statement.Context, laterKey{}, true))
}

func (*postgresDB) OneOf(column string, values []string) clause.Expr {
	// GORM would spread a plain slice over as many parameters.
	list := pgtype.Array[string]{Elements: values, Dims: []pgtype.ArrayDimension{{Length: int32(len(values)), LowerBound: 1}}, Valid: true}
	return gorm.Expr(column+" = ANY(?)", list)
}

func (*postgresDB) Serialize(tx *gorm.DB, name string) error {
	return tx.Exec("SELECT pg_advisory_xact_lock(hashtextextended(?, 0))", name).Error
}

func (db *postgresDB) Announce(tx *gorm.DB, id string) error {
	return db.Later(tx).Exec("SELECT pg_notify(?, ?)", changeChannel, id).Error
}

func (db *postgresDB) Listen(ctx context.Context, heard func(id string)) {
	for {
		// Polling covers for a lost connection, and reports the outage.
		_ = db.listen(ctx, heard)
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
		}
	}
}

func (db *postgresDB) listen(ctx context.Context, heard func(id string)) error {
	conn, err := pgx.ConnectConfig(ctx, db.config)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, "LISTEN "+changeChannel); err != nil {
		return err
	}
	for {
		notification, err := conn.WaitForNotification(ctx)
		if err != nil {
			return err
		}
		heard(notification.Payload)
	}
}

// Postgres reclaims dead rows itself.
func (*postgresDB) Scrub() {}

func (*postgresDB) Backup(context.Context, string) error {
	return errors.New("this relay uses Postgres: back it up with pg_dump --exclude-table-data=codes, and keep master_key apart from the dump")
}

func (db *postgresDB) Close() error { return errors.Join(db.readers.Close(), db.writers.Close()) }

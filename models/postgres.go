package models

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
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
	poolSize       = 8
	connectTimeout = 5 * time.Second
	// writeTimeout bounds a transaction on a connection that has gone silent.
	writeTimeout  = 15 * time.Second
	changeChannel = "handoff_changes"
)

type postgresDB struct {
	config *pgx.ConnConfig
	// With a pool each, a flood of reads cannot keep an answer from being stored.
	readers, writers *sql.DB
	read, write      *gorm.DB
}

// OpenPostgres connects to the database at url. Any number of processes may do
// so at once.
func OpenPostgres(ctx context.Context, url string) (DB, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		// pgx's own message quotes the URL.
		return nil, errors.New("database_url cannot be read: write it as postgres://user:password@host:5432/name, with special characters percent-encoded")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	config.Tracer = readLimiter{}
	if err := migratePostgres(ctx, config); err != nil {
		return nil, err
	}
	connector := stdlib.GetConnector(*config, stdlib.OptionAfterConnect(limitIdleLocks), stdlib.OptionShouldPing(failsPing))
	db := &postgresDB{config: config, readers: sql.OpenDB(connector), writers: sql.OpenDB(pipelineConnector{connector})}
	if db.read, err = postgresGORM(db.readers); err == nil {
		db.write, err = postgresGORM(db.writers)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func postgresGORM(pool *sql.DB) (*gorm.DB, error) {
	pool.SetMaxOpenConns(poolSize)
	pool.SetMaxIdleConns(poolSize)
	return gorm.Open(postgres.New(postgres.Config{Conn: pool}), gormConfig())
}

// limitIdleLocks has the server end a transaction whose relay has gone silent.
// Its locks would otherwise hold up every other replica until TCP gives up.
func limitIdleLocks(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, "SET idle_in_transaction_session_timeout = '6s'")
	return err
}

func migratePostgres(ctx context.Context, config *pgx.ConnConfig) error {
	pool := stdlib.OpenDB(*config)
	defer pool.Close()
	if err := pool.PingContext(ctx); err != nil {
		return fmt.Errorf("cannot reach the database: check database_url and that Postgres is running: %w", err)
	}
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 300))
	if err != nil {
		return err
	}
	return migrate(ctx, pool, goose.DialectPostgres, "postgres", goose.WithSessionLocker(locker))
}

func (db *postgresDB) Read(ctx context.Context) *gorm.DB {
	return db.read.WithContext(context.WithValue(ctx, isRead{}, true))
}

func (db *postgresDB) Write(ctx context.Context, fn func(tx *gorm.DB) error) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	return db.write.WithContext(ctx).Transaction(fn)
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

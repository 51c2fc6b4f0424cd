package main

import (
	"context"
	"database/sql"
	"net/http"
	"strings"

	_ "github.com/jackc/pgx/v5/stdlib" // the drivers that the relay uses
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	_ "modernc.org/sqlite"
)

// With these set, this program is the floor. It needs a process of its own, as
// the relay has.
const (
	floorAddress  = "HANDOFF_BENCH_FLOOR_ADDRESS"
	floorDatabase = "HANDOFF_BENCH_FLOOR_DATABASE"
)

// openDatabase opens a Postgres URL or an SQLite file, as durably as the relay does.
func openDatabase(source string) (*sql.DB, error) {
	driver, connections := "pgx", 16
	if !strings.Contains(source, "://") {
		driver, connections = "sqlite", 1
		source = "file:" + source + "?_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)"
	}
	db, err := sql.Open(driver, source)
	if err == nil {
		db.SetMaxOpenConns(connections)
		db.SetMaxIdleConns(connections)
	}
	return db, err
}

// serveFloor serves the least that a durable MCP call can be.
func serveFloor(address, source string) error {
	db, err := openDatabase(source)
	if err != nil {
		return err
	}
	id := "INTEGER"
	if strings.Contains(source, "://") {
		id = "BIGSERIAL"
	}
	if _, err := db.Exec("CREATE TABLE tasks (id " + id + " PRIMARY KEY, task TEXT)"); err != nil {
		return err
	}
	floor := server.NewMCPServer("floor", "1")
	floor.AddTool(mcp.NewTool("request_human"), func(ctx context.Context, call mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		_, err := db.ExecContext(ctx, "INSERT INTO tasks (task) VALUES ($1)", call.GetString("task", ""))
		return mcp.NewToolResultStructuredOnly(result{Status: "pending"}), err
	})
	return http.ListenAndServe(address, server.NewStreamableHTTPServer(floor, server.WithStateLess(true)))
}

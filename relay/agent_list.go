package relay

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/sealed"
)

const (
	defaultListLimit = 50
	maxListLimit     = 100
)

// A ListQuery is the arguments of list_requests.
type ListQuery struct {
	Cursor string `json:"cursor,omitempty" jsonschema:"The cursor of the previous page."`
	Limit  int    `json:"limit,omitempty" jsonschema:"The most requests to return. Default 50; more than 100 counts as 100."`
}

// A RequestList is the result of list_requests.
type RequestList struct {
	Requests []OpenRequest `json:"requests" jsonschema:"Those that are pending or code_ready, newest first."`
	Cursor   string        `json:"cursor,omitempty" jsonschema:"Pass this to get the next page. The last page has none."`
}

// An OpenRequest is one entry of a [RequestList]. It never holds a code.
type OpenRequest struct {
	RequestID string          `json:"request_id" jsonschema:"Pass this to check_request or cancel_request."`
	Status    Status          `json:"status" jsonschema:"pending or code_ready."`
	Kind      Kind            `json:"kind" jsonschema:"What was asked for."`
	Task      string          `json:"task" jsonschema:"What the person was asked."`
	ExpiresAt time.Time       `json:"expires_at" jsonschema:"The request's deadline or, once a code is in, the code's."`
	Metadata  json.RawMessage `json:"metadata,omitempty" jsonschema:"What you sent as metadata."`
}

func (query ListQuery) checkLengths() error { return checkLength("cursor", query.Cursor, maxName) }

// A listCursor is a position in the order of creation. It holds the sort key itself, so
// it stays good whatever becomes of the request that it was taken from.
type listCursor struct {
	createdAt int64
	id        string
}

func (c listCursor) String() string { return fmt.Sprintf("%d.%s", c.createdAt, c.id) }

func (query ListQuery) parse() (after listCursor, err error) {
	if query.Limit < 0 {
		return after, invalid("limit must be from 1 to %d", maxListLimit)
	}
	if err := query.checkLengths(); err != nil || query.Cursor == "" {
		return after, err
	}
	at, id, _ := strings.Cut(query.Cursor, ".")
	createdAt, err := strconv.ParseInt(at, 10, 64)
	if err != nil || !idPattern.MatchString(id) {
		return after, invalid("cursor is not one that list_requests returned: pass it unchanged, or leave it out to start again")
	}
	return listCursor{createdAt, id}, nil
}

// List returns a page of the key's open requests. It leaves out those that are due to
// end, whether or not the background work has reached them.
func (a *Agent) List(ctx context.Context, query ListQuery) (RequestList, error) {
	c := a.checkPolicy(toolListRequests, query)
	after, err := query.parse()
	if a.keyless() { // such callers share one key, and only an id guards each one's request
		err = refuse(Unauthorized, "list_requests needs a key: send it as Authorization: Bearer KEY")
	}
	if err != nil {
		return RequestList{}, c.failed(ctx, err)
	}
	if err := c.uncounted(c.write(ctx, c.count)); err != nil {
		return RequestList{}, err
	}

	open := a.r.db.Read(ctx).Select("id", "status", "kind", "task", "created_at", "expires_at", "metadata", "has_sealed").
		Where("key_name = ? AND "+models.IsOpen+" AND expires_at > ? AND "+notStopped, a.key.Name, a.r.now())
	if after.id != "" {
		open = open.Where("(created_at, id) < (?, ?)", after.createdAt, after.id)
	}
	limit := min(cmp.Or(query.Limit, defaultListLimit), maxListLimit)
	var rows []models.Request
	// Sorting by an expression keeps the planner on the index of open requests, and off
	// the one by creation time, which holds the key's whole history.
	if err := open.Order("created_at + 0 DESC, id DESC").Limit(limit + 1).Find(&rows).Error; err != nil {
		return RequestList{}, err
	}
	list := RequestList{Requests: []OpenRequest{}}
	if len(rows) > limit {
		rows = rows[:limit]
		list.Cursor = listCursor{int64(rows[limit-1].CreatedAt), rows[limit-1].ID}.String()
	}
	for _, row := range rows {
		if err := sealed.Restore(a.r.db.Read(ctx), a.r.box, &row, "task", "metadata"); err != nil {
			return RequestList{}, err
		}
		list.Requests = append(list.Requests, OpenRequest{row.ID, Status(row.Status), Kind(row.Kind), row.Task, row.ExpiresAt.UTC(), rawJSON(row.Metadata)})
	}
	return list, nil
}

package record

import "fmt"

// A Cursor is a position in the order of creation. It holds the sort key itself, so
// it stays good whatever becomes of the request that it was taken from.
type Cursor struct {
	CreatedAt int64
	ID        string
}

func (c Cursor) String() string { return fmt.Sprintf("%d.%s", c.CreatedAt, c.ID) }

// PageSize is how many requests a list has, unless its caller says.
const PageSize = 50

package relay_test

import (
	"database/sql"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

func TestAnInsertMayHaveMoreValuesThanAStatementTakes(t *testing.T) {
	defer catch(t)
	const targets = 4000
	each(t, func(t *testing.T, w *world) {
		w.withoutBackgroundWork()
		agent := w.agent("wide")
		equal(t, "deliveries", len(w.check(agent, must(agent.Ask(t.Context(), manual)).RequestID).Deliveries), targets)
	}, func(c *relay.Config) {
		wide := api.Route{People: []string{"ana"}}
		for i := range targets {
			wide.Targets = append(wide.Targets, api.Target{Via: "chat", Address: "room-" + strconv.Itoa(i)})
		}
		c.Routes["wide"] = wide
	})
}

func TestOneRequestsFaultDoesNotFailItsGroup(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		w.withoutBackgroundWork()
		driver, source := "pgx", w.cfg.DatabaseURL
		if source == "" {
			driver, source = "sqlite", filepath.Join(w.cfg.DataDir, "handoff.db")
		}
		db := must(sql.Open(driver, source))
		defer db.Close()
		// After the first, the database refuses every request with this task.
		must(db.ExecContext(t.Context(), "CREATE UNIQUE INDEX one_faulty ON requests (task) WHERE task = 'faulty'"))
		agent, faulty := w.as(w.key(relay.KeyOptions{}).Key), api.Ask{Kind: api.KindManual, Task: "faulty"}
		must(agent.Ask(t.Context(), faulty))

		errs := together(40, func(i int) error {
			if i%10 == 5 {
				return errOf(agent.Ask(t.Context(), faulty))
			}
			return errOf(agent.Ask(t.Context(), manual))
		})
		for i, err := range errs {
			equal(t, "failure of request "+strconv.Itoa(i), err != nil, i%10 == 5)
		}
		equal(t, "open requests", w.storedAsOpen(), 37)
	})
}

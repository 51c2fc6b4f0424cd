package metrics

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/history"
)

const (
	// backlogTimeout is well inside the 10 s that Prometheus gives a scrape.
	backlogTimeout = 3 * time.Second
	// maxScrapes leaves the relay most of its database connections.
	maxScrapes = 4
)

// A backlogCollector reads the database at each scrape.
type backlogCollector struct {
	relay                 *relay.Relay
	up, open, length, age *prometheus.Desc
}

func newBacklogCollector(r *relay.Relay) backlogCollector {
	outbox := []string{"outbox"}
	return backlogCollector{
		relay:  r,
		up:     prometheus.NewDesc("handoff_database_up", "1 if the database can be read and written.", nil, nil),
		open:   prometheus.NewDesc("handoff_open_requests", "Open requests, of all replicas together.", nil, nil),
		length: prometheus.NewDesc("handoff_outbox_length", "Messages or callbacks yet to be sent, of all replicas together.", outbox, nil),
		age:    prometheus.NewDesc("handoff_outbox_oldest_age_seconds", "How long the oldest of them has waited.", outbox, nil),
	}
}

func (c backlogCollector) Describe(descriptions chan<- *prometheus.Desc) {
	for _, description := range []*prometheus.Desc{c.up, c.open, c.length, c.age} {
		descriptions <- description
	}
}

// Collect leaves out what it cannot read, as a zero would pass for good news.
func (c backlogCollector) Collect(samples chan<- prometheus.Metric) {
	gauge := func(description *prometheus.Desc, value float64, labels ...string) {
		samples <- prometheus.MustNewConstMetric(description, prometheus.GaugeValue, value, labels...)
	}
	ctx, cancel := context.WithTimeout(context.Background(), backlogTimeout)
	defer cancel()
	backlog, err := c.relay.Operator().Backlog(ctx)
	if err != nil { // the relay's workers log the outage
		gauge(c.up, 0)
		return
	}
	if c.relay.Ready(ctx) == nil {
		gauge(c.up, 1)
	} else {
		gauge(c.up, 0)
	}
	gauge(c.open, float64(backlog.OpenRequests))
	for name, queue := range map[string]history.Queue{"deliveries": backlog.Deliveries, "callbacks": backlog.Callbacks} {
		gauge(c.length, float64(queue.Length), name)
		gauge(c.age, queue.OldestAge.Seconds(), name)
	}
}

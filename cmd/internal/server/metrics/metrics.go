// Package metrics tells Prometheus how a relay is doing. Every label's values come
// from a fixed set, so an agent can neither write to them nor multiply them.
package metrics

import (
	"net/http"
	"runtime"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

// A bot is a channel whose connection may be down.
type bot interface {
	State() (connected bool, detail string)
}

// Metrics counts what happens in this process.
type Metrics struct {
	registry                           *prometheus.Registry
	made, watchOnly, settled, failures *prometheus.CounterVec
	answerTime                         *prometheus.HistogramVec
}

// New returns metrics at zero. They are made before the relay, which takes their [Metrics.Hooks].
func New(version string) *Metrics {
	const minute, hour, day = 60, 3600, 86400
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{Namespace: "handoff"}))
	add := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return add.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	add.NewGauge(prometheus.GaugeOpts{
		Name: "handoff_build_info", Help: "Always 1; the labels say which build this is.",
		ConstLabels: prometheus.Labels{"version": version, "go_version": runtime.Version()},
	}).Set(1)
	m := &Metrics{
		registry:  registry,
		made:      counter("handoff_requests_total", "Requests made to people.", "kind"),
		watchOnly: counter("handoff_watch_only_calls_total", "Calls by free or keyless callers that reached nobody.", "kind"),
		settled:   counter("handoff_requests_settled_total", "Requests that reached their last status.", "kind", "outcome"),
		failures:  counter("handoff_delivery_failures_total", "Failed tries at a message or a callback; final ones are not retried.", "channel", "final"),
		answerTime: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "handoff_time_to_answer_seconds", Help: "Time from a request to a person's answer.",
			Buckets: []float64{5, 15, 30, minute, 2 * minute, 5 * minute, 10 * minute, 30 * minute, hour, 4 * hour, 12 * hour, day, 2 * day, 7 * day},
		}, []string{"kind"}),
	}
	// A series that first appears at 1 shows no increase, so each starts at 0.
	m.startFailures("callback")
	for _, kind := range api.Kinds() {
		m.made.WithLabelValues(string(kind))
		m.watchOnly.WithLabelValues(string(kind))
		m.answerTime.WithLabelValues(string(kind))
		yes := kind.AnsweredStatus()
		if yes == api.StatusCodeReady { // such a request is settled when its code is read
			yes = api.StatusDone
		}
		for _, outcome := range []api.Status{yes, api.StatusDenied, api.StatusExpired, api.StatusCancelled} {
			m.settled.WithLabelValues(string(kind), string(outcome))
		}
	}
	return m
}

// Hooks is how the relay reports what is to be counted.
func (m *Metrics) Hooks() relay.Hooks {
	return relay.Hooks{
		Made: func(kind api.Kind, status api.Status) {
			counter := m.made
			if status == api.StatusWouldRequest {
				counter = m.watchOnly
			}
			counter.WithLabelValues(string(kind)).Inc()
		},
		Answered: func(kind api.Kind, took time.Duration) {
			m.answerTime.WithLabelValues(string(kind)).Observe(took.Seconds())
		},
		Settled: func(kind api.Kind, status api.Status) {
			m.settled.WithLabelValues(string(kind), string(status)).Inc()
		},
		SendFailed: func(via string, forGood bool) {
			m.failures.WithLabelValues(via, strconv.FormatBool(forGood)).Inc()
		},
	}
}

// AddChannel starts a channel's failures at zero and, if it is a bot, follows
// its connection.
func (m *Metrics) AddChannel(via string, channel api.Channel) {
	m.startFailures(via)
	b, ok := channel.(bot)
	if !ok {
		return
	}
	promauto.With(m.registry).NewGaugeFunc(prometheus.GaugeOpts{
		Name: "handoff_bot_connected", Help: "1 while the bot can hear answers.", ConstLabels: prometheus.Labels{"bot": via},
	}, func() float64 {
		if connected, _ := b.State(); connected {
			return 1
		}
		return 0
	})
}

func (m *Metrics) startFailures(via string) {
	m.failures.WithLabelValues(via, "false")
	m.failures.WithLabelValues(via, "true")
}

// Handler serves /metrics, with the backlog in r's database. Call it once.
func (m *Metrics) Handler(r *relay.Relay) http.Handler {
	m.registry.MustRegister(newBacklogCollector(r))
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{MaxRequestsInFlight: maxScrapes}))
	return mux
}

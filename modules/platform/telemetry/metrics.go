package telemetry

import (
	"net/http"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// DurationBuckets reach from a cached answer to a long poll, in seconds. The
// default buckets start at 5 ms, above most queue calls.
var DurationBuckets = []float64{.0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10, 25}

// Metrics is one server's Prometheus registry. Everything registered with it
// carries the labels env and version. It is public, so it must hold aggregates
// only: no tenant ids and no queue names.
type Metrics struct {
	prometheus.Registerer

	// Labels are env and version, for series that are served from elsewhere.
	Labels prometheus.Labels

	registry *prometheus.Registry
}

// NewMetrics returns a registry that already describes the process and the Go runtime.
func NewMetrics(env, version string) *Metrics {
	registry := prometheus.NewRegistry()
	labels := prometheus.Labels{"env": env, "version": version}
	labelled := prometheus.WrapRegistererWith(labels, registry)
	labelled.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), runtimeCollector{collectors.NewGoCollector()})
	return &Metrics{Registerer: labelled, Labels: labels, registry: registry}
}

// Handler serves the registry to a scraper.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

// runtimeCollector leaves out go_info, whose own version label clashes with Sluice's.
type runtimeCollector struct{ inner prometheus.Collector }

func (c runtimeCollector) Describe(out chan<- *prometheus.Desc) {
	prometheus.DescribeByCollect(c, out)
}

func (c runtimeCollector) Collect(out chan<- prometheus.Metric) {
	all := make(chan prometheus.Metric)
	go func() {
		defer close(all)
		c.inner.Collect(all)
	}()
	for metric := range all {
		if !strings.Contains(metric.Desc().String(), `"go_info"`) {
			out <- metric
		}
	}
}

package console

import (
	"context"
	"io"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/common/expfmt"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/queue"
)

const metricsContentType = "text/plain; version=0.0.4; charset=utf-8"

// metrics makes a registry for the one scrape, so that no tenant's series can reach another's.
func (h handlers) metrics(ctx context.Context, w io.Writer) error {
	registry := prometheus.NewRegistry()
	gauge := func(name, help string) *prometheus.GaugeVec {
		return promauto.With(registry).NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help, ConstLabels: h.Labels}, []string{"queue", "region"})
	}
	visible := gauge("queue_visible_messages", "Messages that can be received.")
	inFlight := gauge("queue_in_flight_messages", "Messages that were received and are still hidden.")
	delayed := gauge("queue_delayed_messages", "Messages whose delay has not ended.")
	age := gauge("queue_oldest_message_age_seconds", "Time since the oldest message was sent, or 0 for an empty queue.")
	counter := func(name, help string) *prometheus.CounterVec {
		return promauto.With(registry).NewCounterVec(prometheus.CounterOpts{Name: name, Help: help, ConstLabels: h.Labels}, []string{"queue", "region"})
	}
	sent := counter("queue_sent_messages_total", "Messages that the queue was sent, through any node.")
	received := counter("queue_received_messages_total", "Deliveries, repeated ones included.")
	deleted := counter("queue_deleted_messages_total", "Messages that consumers deleted.")
	deadLettered := counter("queue_dead_lettered_messages_total", "Messages that left for the dead-letter queue.")

	totals, err := h.Monitor.Totals(ctx, tenantOf(ctx).ID)
	if err != nil {
		return err
	}
	err = h.Queues.Summaries(ctx, identity.CallerFrom(ctx), func(summary queue.Summary) error {
		if summary.Denied {
			return nil
		}
		visible.WithLabelValues(summary.Name, summary.Region).Set(float64(summary.Visible))
		inFlight.WithLabelValues(summary.Name, summary.Region).Set(float64(summary.InFlight))
		delayed.WithLabelValues(summary.Name, summary.Region).Set(float64(summary.Delayed))
		age.WithLabelValues(summary.Name, summary.Region).Set(summary.OldestAge.Seconds())
		counts := totals[summary.ID]
		for series, total := range map[*prometheus.CounterVec]int64{sent: counts.Sent, received: counts.Received, deleted: counts.Deleted, deadLettered: counts.DeadLettered} {
			series.WithLabelValues(summary.Name, summary.Region).Add(float64(total))
		}
		return nil
	})
	if err != nil {
		return err
	}

	families, err := registry.Gather()
	if err != nil {
		return err
	}
	for _, family := range families {
		if _, err := expfmt.MetricFamilyToText(w, family); err != nil {
			return err
		}
	}
	return nil
}

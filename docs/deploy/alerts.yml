# Prometheus rules for the SLOs in docs/operating/monitoring.md. They expect the scrape job to be named "sluice".
groups:
  - name: sluice-slis
    interval: 1m
    rules:
      # Availability: a minute is bad when no node answers its scrape.
      - record: sluice:sli_events:rate5m
        labels: { slo: availability }
        expr: vector(1)
      - record: sluice:sli_bad_events:rate5m
        labels: { slo: availability }
        expr: 1 - (max(up{job="sluice"}) or vector(0))
      - record: sluice:error_budget:ratio
        labels: { slo: availability }
        expr: vector(0.001)

      # Errors: a request is bad when it ends in a 5xx. Probes and scrapes are not users' requests.
      - record: sluice:sli_events:rate5m
        labels: { slo: errors }
        expr: sum(rate(http_requests_total{job="sluice", route!~"/healthz|/ready|/startup|/metrics"}[5m]))
      - record: sluice:sli_bad_events:rate5m
        labels: { slo: errors }
        expr: sum(rate(http_requests_total{job="sluice", route!~"/healthz|/ready|/startup|/metrics", status=~"5.."}[5m])) or vector(0)
      - record: sluice:error_budget:ratio
        labels: { slo: errors }
        expr: vector(0.001)

      # Latency: an SQS call is bad when it takes over 50 ms. A receive may be waiting on purpose.
      - record: sluice:sli_events:rate5m
        labels: { slo: latency }
        expr: sum(rate(sluice_sqs_request_duration_seconds_count{job="sluice", action!="ReceiveMessage"}[5m]))
      - record: sluice:sli_bad_events:rate5m
        labels: { slo: latency }
        expr: |
          sum(rate(sluice_sqs_request_duration_seconds_count{job="sluice", action!="ReceiveMessage"}[5m]))
          - sum(rate(sluice_sqs_request_duration_seconds_bucket{job="sluice", action!="ReceiveMessage", le="0.05"}[5m]))
      - record: sluice:error_budget:ratio
        labels: { slo: latency }
        expr: vector(0.01)

      # A burn rate of 1 spends the budget in exactly 30 days.
      - record: sluice:budget_burn:rate5m
        expr: sluice:sli_bad_events:rate5m / sluice:sli_events:rate5m / sluice:error_budget:ratio
      - record: sluice:budget_burn:rate30m
        expr: sum_over_time(sluice:sli_bad_events:rate5m[30m]) / sum_over_time(sluice:sli_events:rate5m[30m]) / sluice:error_budget:ratio
      - record: sluice:budget_burn:rate1h
        expr: sum_over_time(sluice:sli_bad_events:rate5m[1h]) / sum_over_time(sluice:sli_events:rate5m[1h]) / sluice:error_budget:ratio
      - record: sluice:budget_burn:rate6h
        expr: sum_over_time(sluice:sli_bad_events:rate5m[6h]) / sum_over_time(sluice:sli_events:rate5m[6h]) / sluice:error_budget:ratio
      - record: sluice:budget_burn:rate3d
        expr: sum_over_time(sluice:sli_bad_events:rate5m[3d]) / sum_over_time(sluice:sli_events:rate5m[3d]) / sluice:error_budget:ratio

  # The long window shows that the loss matters, and the short one that it is still going on.
  - name: sluice-alerts
    interval: 1m
    rules:
      - alert: SluiceBudgetBurnsFast
        expr: |
          (sluice:budget_burn:rate1h > 14.4 and sluice:budget_burn:rate5m > 14.4)
          or (sluice:budget_burn:rate6h > 6 and sluice:budget_burn:rate30m > 6)
        for: 2m
        labels: { severity: page }
        annotations:
          summary: The month's {{ $labels.slo }} budget will be gone within five days.
          runbook: docs/operating/runbook.md#{{ $labels.slo }}
      - alert: SluiceBudgetBurnsSlowly
        expr: sluice:budget_burn:rate3d > 1 and sluice:budget_burn:rate6h > 1
        for: 1h
        labels: { severity: ticket }
        annotations:
          summary: The month's {{ $labels.slo }} budget will not last the month.
          runbook: docs/operating/runbook.md#{{ $labels.slo }}
      - alert: SluiceNodeDown
        expr: up{job="sluice"} == 0
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: "{{ $labels.instance }} does not answer."
          runbook: docs/operating/runbook.md#availability
      - alert: SluiceNotReady
        expr: sluice_ready{job="sluice"} == 0
        for: 5m
        labels: { severity: page }
        annotations:
          summary: "{{ $labels.instance }} cannot do its work; its /ready says why."
          runbook: docs/operating/runbook.md#errors
      # Only a node with the embedded database has this series.
      - alert: SluiceDiskFilling
        expr: predict_linear(sluice_disk_room_bytes[1h], 24 * 3600) <= 0
        for: 30m
        labels: { severity: ticket }
        annotations:
          summary: "{{ $labels.instance }} will refuse new data within a day."
          runbook: docs/operating/runbook.md#a-full-disk
      - alert: SluiceClockSkew
        expr: abs(sluice_clock_skew_seconds{job="sluice"}) > 5
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: The clocks of {{ $labels.instance }} and PostgreSQL differ.
          runbook: docs/operating/runbook.md#clock

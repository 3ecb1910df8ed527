# promtool test rules alerts_test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m
group_eval_order: [sluice-slis, sluice-alerts]

tests:
  - name: errors within budget, slow long polls and failing probes alert nobody
    interval: 1m
    input_series:
      - { series: 'up{job="sluice", instance="a"}', values: 1x180 }
      - { series: 'http_requests_total{job="sluice", route="sqs", status="200"}', values: 0+10000x180 }
      - { series: 'http_requests_total{job="sluice", route="sqs", status="400"}', values: 0+5000x180 }
      - { series: 'http_requests_total{job="sluice", route="sqs", status="503"}', values: 0+5x180 }
      - { series: 'http_requests_total{job="sluice", route="/ready", status="503"}', values: 0+500x180 }
      - { series: 'sluice_sqs_request_duration_seconds_count{job="sluice", action="SendMessage"}', values: 0+1000x180 }
      - { series: 'sluice_sqs_request_duration_seconds_bucket{job="sluice", action="SendMessage", le="0.05"}', values: 0+995x180 }
      - { series: 'sluice_sqs_request_duration_seconds_count{job="sluice", action="ReceiveMessage"}', values: 0+1000x180 }
      - { series: 'sluice_sqs_request_duration_seconds_bucket{job="sluice", action="ReceiveMessage", le="0.05"}', values: 0x180 }
    alert_rule_test:
      - { eval_time: 170m, alertname: SluiceBudgetBurnsFast }
      - { eval_time: 170m, alertname: SluiceBudgetBurnsSlowly }
      - { eval_time: 170m, alertname: SluiceNodeDown }

  - name: a tenth of requests failing pages, and the page ends after the errors do
    interval: 1m
    input_series:
      - { series: 'up{job="sluice", instance="a"}', values: 1x180 }
      - { series: 'http_requests_total{job="sluice", route="sqs", status="200"}', values: 0+900x180 }
      - { series: 'http_requests_total{job="sluice", route="sqs", status="503"}', values: 0x90 100+100x19 2000x70 }
    alert_rule_test:
      - { eval_time: 93m, alertname: SluiceBudgetBurnsFast }
      - eval_time: 105m
        alertname: SluiceBudgetBurnsFast
        exp_alerts:
          - exp_labels: { severity: page, slo: errors }
            exp_annotations: { summary: The month's errors budget will be gone within five days., runbook: "docs/operating/runbook.md#errors" }
      - { eval_time: 150m, alertname: SluiceBudgetBurnsFast }

  - name: three calls in a hundred being slow opens a ticket, and pages nobody
    interval: 1m
    input_series:
      - { series: 'up{job="sluice", instance="a"}', values: 1x180 }
      - { series: 'sluice_sqs_request_duration_seconds_count{job="sluice", action="SendMessage"}', values: 0+1000x180 }
      - { series: 'sluice_sqs_request_duration_seconds_bucket{job="sluice", action="SendMessage", le="0.05"}', values: 0+970x180 }
    alert_rule_test:
      - { eval_time: 170m, alertname: SluiceBudgetBurnsFast }
      - eval_time: 170m
        alertname: SluiceBudgetBurnsSlowly
        exp_alerts:
          - exp_labels: { severity: ticket, slo: latency }
            exp_annotations: { summary: The month's latency budget will not last the month., runbook: "docs/operating/runbook.md#latency" }

  - name: one node down is a ticket, and all of them a page
    interval: 1m
    input_series:
      - { series: 'up{job="sluice", instance="a"}', values: 1x30 0x150 }
      - { series: 'up{job="sluice", instance="b"}', values: 1x90 0x90 }
    alert_rule_test:
      - { eval_time: 80m, alertname: SluiceBudgetBurnsFast }
      - eval_time: 80m
        alertname: SluiceNodeDown
        exp_alerts:
          - exp_labels: { severity: ticket, job: sluice, instance: a }
            exp_annotations: { summary: a does not answer., runbook: "docs/operating/runbook.md#availability" }
      - eval_time: 95m
        alertname: SluiceBudgetBurnsFast
        exp_alerts:
          - exp_labels: { severity: page, slo: availability }
            exp_annotations: { summary: The month's availability budget will be gone within five days., runbook: "docs/operating/runbook.md#availability" }

  - name: a node that cannot work, a disk that fills and a clock that is off
    interval: 1m
    input_series:
      - { series: 'sluice_ready{job="sluice", instance="a"}', values: 1x10 0x2 1x50 0x30 }
      - { series: 'sluice_disk_room_bytes{job="sluice", instance="a"}', values: 1000000-1000x90 }
      - { series: 'sluice_disk_room_bytes{job="sluice", instance="b"}', values: 1000000-1x90 }
      - { series: 'sluice_clock_skew_seconds{job="sluice", instance="a"}', values: -7+0x90 }
      - { series: 'sluice_clock_skew_seconds{job="sluice", instance="b"}', values: 1x90 }
    alert_rule_test:
      - { eval_time: 13m, alertname: SluiceNotReady }
      - eval_time: 80m
        alertname: SluiceNotReady
        exp_alerts:
          - exp_labels: { severity: page, job: sluice, instance: a }
            exp_annotations: { summary: a cannot do its work; its /ready says why., runbook: "docs/operating/runbook.md#errors" }
      - eval_time: 80m
        alertname: SluiceDiskFilling
        exp_alerts:
          - exp_labels: { severity: ticket, job: sluice, instance: a }
            exp_annotations: { summary: a will refuse new data within a day., runbook: "docs/operating/runbook.md#a-full-disk" }
      - eval_time: 80m
        alertname: SluiceClockSkew
        exp_alerts:
          - exp_labels: { severity: ticket, job: sluice, instance: a }
            exp_annotations: { summary: The clocks of a and PostgreSQL differ., runbook: "docs/operating/runbook.md#clock" }

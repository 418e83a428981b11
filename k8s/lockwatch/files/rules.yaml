# lockwatch pages by itself. These rules are for when it cannot, and for sites that page only through Prometheus.
groups:
  - name: lockwatch
    rules:
      - alert: LockwatchDown
        expr: absent(lockwatch_leader)
        for: 5m
        labels: {severity: critical}
        annotations: {summary: No lockwatch is being scraped., runbook: "docs/runbook.md#no-leader"}
      - alert: LockwatchNoLeader
        expr: max by (source) (lockwatch_leader) == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "No replica leads {{ $labels.source }}.", runbook: "docs/runbook.md#no-leader"}
      - alert: LockwatchSourceUnhealthy
        expr: max by (source) (lockwatch_source_healthy) == 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "No replica can watch {{ $labels.source }} fully.", runbook: "docs/runbook.md#blind"}
      - alert: LockwatchWritersBlocked
        expr: sum by (source) (lockwatch_zombies) > 0 and max by (source) (lockwatch_oldest_blocker_age_seconds) > 900
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.source }} has a zombie, and writers wait.", runbook: "docs/runbook.md#zombie"}
      - alert: LockwatchCommitsLost
        # It fires until a person acknowledges the loss.
        expr: max by (source) (lockwatch_commits_unacknowledged) > 0
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.source }} has lost a commit.", runbook: "docs/runbook.md#lost-commit"}
      - alert: LockwatchJournalFailing
        expr: lockwatch_journal_failing == 1
        for: 1m
        labels: {severity: critical}
        annotations: {summary: A replica cannot write its journal., runbook: "docs/runbook.md#journal"}
      - alert: LockwatchPagesDropped
        expr: sum by (receiver) (increase(lockwatch_delivery_failures_total{outcome="dropped"}[1h])) > 0
        labels: {severity: warning}
        annotations: {summary: "Pages for {{ $labels.receiver }} were given up.", runbook: "docs/runbook.md#delivery"}
      - alert: LockwatchAuditGap
        # Only where the audit has run lately, so that a source without it stays quiet.
        expr: max by (source) (lockwatch_audit_covered) == 0 and max by (source) (max_over_time(lockwatch_audit_covered[1d])) == 1
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Lost commits on {{ $labels.source }} would go unseen.", runbook: "docs/runbook.md#audit-gap"}
      - alert: LockwatchConfigRefused
        expr: max(lockwatch_config_refused) == 1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: The latest edit of the configuration is not in force., runbook: "docs/runbook.md#refused-edit"}
      - alert: LockwatchPaused
        expr: max(lockwatch_paused) == 1
        for: 4h
        labels: {severity: warning}
        annotations: {summary: Automatic releases have been paused for four hours., runbook: "docs/runbook.md#rolling-it-out"}

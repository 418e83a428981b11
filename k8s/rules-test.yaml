# promtool test rules k8s/rules-test.yaml
rule_files: [lockwatch/files/rules.yaml]
tests:
  - name: a follower beside a leader is no alarm, and two followers are
    interval: 1m
    input_series:
      - {series: 'lockwatch_leader{source="prod", instance="a"}', values: 1x5 0x5}
      - {series: 'lockwatch_leader{source="prod", instance="b"}', values: 0x11}
    alert_rule_test:
      - {eval_time: 5m, alertname: LockwatchNoLeader}
      - eval_time: 10m
        alertname: LockwatchNoLeader
        exp_alerts:
          - exp_labels: {source: prod, severity: critical}
            exp_annotations: {summary: No replica leads prod., runbook: "docs/runbook.md#no-leader"}
  - name: a gap counts only where the audit has run
    interval: 1m
    input_series:
      - {series: 'lockwatch_audit_covered{source="streamed"}', values: 1 0x20}
      - {series: 'lockwatch_audit_covered{source="polled"}', values: 0x21}
    alert_rule_test:
      - eval_time: 15m
        alertname: LockwatchAuditGap
        exp_alerts:
          - exp_labels: {source: streamed, severity: warning}
            exp_annotations: {summary: Lost commits on streamed would go unseen., runbook: "docs/runbook.md#audit-gap"}
  - name: a lost commit fires for hours, until it is acknowledged
    interval: 1m
    input_series:
      - {series: 'lockwatch_commits_unacknowledged{source="prod"}', values: 0 1x180 0x10}
    alert_rule_test:
      - eval_time: 3h
        alertname: LockwatchCommitsLost
        exp_alerts:
          - exp_labels: {source: prod, severity: critical}
            exp_annotations: {summary: prod has lost a commit., runbook: "docs/runbook.md#lost-commit"}
      - {eval_time: 3h5m, alertname: LockwatchCommitsLost}

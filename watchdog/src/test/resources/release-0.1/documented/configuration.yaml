# Each key in the docs of release 0.1. FILE names any file.
mode: enforce
state-dir: lockwatch-data
journal-retention: 30d
log-format: json
http:
  host: 127.0.0.1
  port: 8080
  token: write-token
  read-token: read-token
  tls: {certificate: "${FILE}", key: "${FILE}"}
metastores:
  prod:
    url: jdbc:mysql://db:3306/hive
    user: lockwatch
    password: secret
    thrift: thrift://hms:9083
    capture: cdc
    poll-interval: 1s
    protect: [finance.*]
    release-overdue: [sales.*]
    audit: true
    multi-primary: false
  maria: {url: "jdbc:mariadb://db:3306/hive", user: lockwatch, capture: auto, thrift: "thrift://hms:9083", thrift-tls: true}
  postgres: {url: "jdbc:postgresql://db:5432/hive", user: lockwatch, capture: poll}
  managed:
    thrift: [thrift://hms-1:9083, thrift://hms-2:9083]
    thrift-tls: {ca-file: "${FILE}"}
    kerberos: {service: hive/_HOST@EXAMPLE.COM, principal: lockwatch@EXAMPLE.COM, keytab: "${FILE}"}
kubernetes:
  kubeconfig: ${FILE}
  namespaces: [data]
policy:
  client-heartbeat: 240s
  silence: 300s
  waiter-silence: 90s
  settle: 500ms
  long-hold: 10m
  fenced-hold: 15s
  abandon-after: never
  unproven-per-minute: 10
kafka:
  bootstrap: [kafka-1:9092, kafka-2:9092]
  topic-prefix: lockwatch
  properties: {security.protocol: SASL_SSL}
redis:
  url: [rediss://sentinel-1:26379, rediss://sentinel-2:26379]
  password: secret
  ca-file: ${FILE}
  sentinel: {master: main, password: secret}
  cluster: false
  lease: 6s
redisson:
  devices:
    url: rediss://app-redis:6379
    password: secret
    ca-file: ${FILE}
    cluster: true
    patterns: ["license:*"]
    scan-rate: 50000
    poll-interval: 1s
    protect: ["license:1"]
  jobs:
    url: redis://sentinel:26379
    sentinel: {master: jobs, password: secret}
    patterns: ["job:*"]
sql:
  port: 10000
  plaintext: true
  query-time: 30s
  engine-memory: 256
alerts:
  receivers:
    team: {slack: {webhook: "https://example.com/slack"}}
    oncall: {pagerduty: {routing-key: kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk, url: "https://example.com/pagerduty"}}
    am: {alertmanager: {url: "http://alertmanager:9093"}}
    hook: {webhook: {url: "https://example.com/locks", secret: secret}}
  routes:
    - match: {table: "sales.*", source: prod, user: etl, namespace: data, owner: [team-orders], severity: critical}
      to: [team, oncall]
    - to: [am, hook]

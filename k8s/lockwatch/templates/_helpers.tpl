{{- define "lockwatch.name" -}}
{{- if contains "lockwatch" .Release.Name }}{{ .Release.Name | trunc 52 | trimSuffix "-" }}
{{- else }}{{ printf "%s-lockwatch" .Release.Name | trunc 52 | trimSuffix "-" }}{{ end }}
{{- end }}

{{- define "lockwatch.account" -}}
{{ .Values.serviceAccount.name | default (include "lockwatch.name" .) }}
{{- end }}

{{- define "lockwatch.selector" -}}
app.kubernetes.io/name: lockwatch
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "lockwatch.labels" -}}
{{ include "lockwatch.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "lockwatch.metadata" -}}
name: {{ include "lockwatch.name" . }}
namespace: {{ .Release.Namespace }}
labels: {{- include "lockwatch.labels" . | nindent 2 }}
{{- end }}

{{- define "lockwatch.scheme" -}}
{{ if dig "http" "tls" false .Values.config }}HTTPS{{ else }}HTTP{{ end }}
{{- end }}

{{- /* The token may cross the cluster only from named peers, or inside TLS. These two are empty while a port is closed. */}}
{{- define "lockwatch.apiOpen" -}}
{{- $protected := or .Values.networkPolicy.from (dig "http" "tls" false .Values.config) }}
{{- if and $protected (dig "http" "remote-api" true .Values.config) }}true{{ end }}
{{- end }}

{{- define "lockwatch.sqlOpen" -}}
{{- with .Values.config.sql }}
{{- $speaksTls := and (dig "http" "tls" false $.Values.config) (not .plaintext) }}
{{- if and (include "lockwatch.apiOpen" $) (or $.Values.networkPolicy.from $speaksTls) }}true{{ end }}
{{- end }}
{{- end }}

{{- define "lockwatch.refuseUnsafeValues" -}}
{{- if and (gt (int .Values.replicas) 1) (not (and .Values.config.kafka .Values.config.redis)) }}
{{- fail "More than one replica needs config.kafka and config.redis. Set both, or set replicas to 1." }}
{{- end }}
{{- if dig "kubernetes" "namespaces" false .Values.config }}
{{- fail "Move config.kubernetes.namespaces to namespaces, so that the roles match." }}
{{- end }}
{{- if and .Values.networkPolicy.from (not .Values.networkPolicy.enabled) }}
{{- fail "networkPolicy.from names peers, but the policy is off, so every pod could reach the API. Set networkPolicy.enabled to true, or remove networkPolicy.from." }}
{{- end }}
{{- if and (dig "http" "remote-api" false .Values.config) (not (include "lockwatch.apiOpen" .)) }}
{{- fail "config.http.remote-api would let every pod send the token in plain HTTP. Remove it, and name the peers in networkPolicy.from or set config.http.tls." }}
{{- end }}
{{- if and (eq (toString .Values.config.mode) "enforce") (not .Values.journal.persistent) }}
{{- fail "Enforce mode needs a journal that outlives the pod: a new pod would forget the pause and the record of its releases. Set journal.persistent to true. If the chart is installed, delete its StatefulSet first, since Kubernetes cannot add a claim to one." }}
{{- end }}
{{- end }}

{{- define "lockwatch.config" -}}
{{- include "lockwatch.refuseUnsafeValues" . }}
{{- $http := dict "host" "0.0.0.0" "port" 8080 "token" "${LOCKWATCH_TOKEN}" "remote-api" (not (empty (include "lockwatch.apiOpen" .))) }}
{{- $fixed := dict "state-dir" "/var/lib/lockwatch" "http" $http "kubernetes" (dict "namespaces" .Values.namespaces) }}
{{- if .Values.config.sql }}
{{- $_ := set $fixed "sql" (dict "host" (empty (include "lockwatch.sqlOpen" .) | ternary "127.0.0.1" "0.0.0.0")) }}
{{- end }}
{{- mergeOverwrite (deepCopy .Values.config) $fixed | toYaml }}
{{- end }}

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

{{- define "lockwatch.config" -}}
{{- if and (gt (int .Values.replicas) 1) (not (and .Values.config.kafka .Values.config.redis)) }}
{{- fail "More than one replica needs config.kafka and config.redis. Set both, or set replicas to 1." }}
{{- end }}
{{- if dig "kubernetes" "namespaces" false .Values.config }}
{{- fail "Move config.kubernetes.namespaces to namespaces, so that the roles match." }}
{{- end }}
{{- $http := dict "host" "0.0.0.0" "port" 8080 "token" "${LOCKWATCH_TOKEN}" }}
{{- $fixed := dict "state-dir" "/var/lib/lockwatch" "http" $http "kubernetes" (dict "namespaces" .Values.namespaces) }}
{{- mergeOverwrite (deepCopy .Values.config) $fixed | toYaml }}
{{- end }}

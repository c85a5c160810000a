{{- define "berth.selector" -}}
app.kubernetes.io/name: berth
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "berth.labels" -}}
{{ include "berth.selector" . }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "berth.metadata" -}}
name: {{ .Release.Name | quote }}
namespace: {{ .Release.Namespace | quote }}
labels: {{- include "berth.labels" . | nindent 2 }}
{{- end }}

{{/* For objects that have no namespace. */}}
{{- define "berth.globalMetadata" -}}
name: {{ printf "%s-%s" .Release.Name .Release.Namespace | quote }}
labels: {{- include "berth.labels" . | nindent 2 }}
{{- end }}

{{- define "berth.hasOpenShiftConsole" -}}
{{- if and (not .Values.controllerOnly) (.Capabilities.APIVersions.Has "route.openshift.io/v1") }}true{{ end }}
{{- end }}

{{- define "berth.hasRoute" -}}
{{- if and (include "berth.hasOpenShiftConsole" .) .Values.route.enabled }}true{{ end }}
{{- end }}

{{- define "berth.host" -}}
{{- if or .Values.host (not (include "berth.hasRoute" .)) }}
{{- .Values.host }}
{{- else }}
{{- $domain := dig "spec" "domain" "" (lookup "config.openshift.io/v1" "Ingress" "" "cluster") }}
{{- printf "%s-%s.%s" .Release.Name .Release.Namespace (required "Set host: the cluster's apps domain can't be read." $domain) }}
{{- end }}
{{- end }}

{{- define "berth.tlsSecret" -}}
{{- if .Values.controllerOnly }}
{{- else if .Values.tlsSecret }}
{{- .Values.tlsSecret }}
{{- else if include "berth.hasOpenShiftConsole" . }}
{{- .Release.Name }}-tls
{{- end }}
{{- end }}

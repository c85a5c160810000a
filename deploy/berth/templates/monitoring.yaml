{{- $monitor := .Values.serviceMonitor | default dict -}}
{{- $alerts := .Values.alerts | default dict -}}
{{- if $monitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "berth.metadata" . | nindent 2 }}
    {{- range $key, $value := $monitor.labels }}
    {{ $key | quote }}: {{ toString $value | quote }}
    {{- end }}
spec:
  selector:
    matchLabels: {{- include "berth.selector" . | nindent 6 }}
  endpoints:
    - port: web
      interval: {{ $monitor.interval | default "30s" | quote }}
      {{- if include "berth.tlsSecret" . }}
      scheme: https
      {{- if $monitor.tlsConfig }}
      tlsConfig: {{ toJson $monitor.tlsConfig }}
      {{- else }}
      tlsConfig:
        serverName: {{ printf "%s.%s.svc" .Release.Name .Release.Namespace | quote }}
        {{- if not .Values.tlsSecret }}
        ca:
          configMap: {name: openshift-service-ca.crt, key: service-ca.crt}
        {{- end }}
      {{- end }}
      {{- end }}
{{- end }}
{{- if $alerts.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "berth.metadata" . | nindent 2 }}
    {{- range $key, $value := $alerts.labels }}
    {{ $key | quote }}: {{ toString $value | quote }}
    {{- end }}
spec: {{- .Files.Get "alerts/rules.yaml" | nindent 2 }}
{{- end }}

{{- $host := include "berth.host" . -}}
{{- if include "berth.hasRoute" . -}}
apiVersion: route.openshift.io/v1
kind: Route
metadata: {{- include "berth.metadata" . | nindent 2 }}
  annotations:
    # Above Berth's own limit for a request.
    haproxy.router.openshift.io/timeout: 90s
spec:
  host: {{ $host | quote }}
  to: {kind: Service, name: {{ .Release.Name | quote }}}
  port: {targetPort: web}
  tls:
    # The router trusts only the serving certificate.
    termination: {{ ternary "reencrypt" "passthrough" (empty .Values.tlsSecret) }}
    insecureEdgeTerminationPolicy: Redirect
{{- else if and $host .Values.ingress.enabled (not .Values.controllerOnly) -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {{- include "berth.metadata" . | nindent 2 }}
  {{- $annotations := deepCopy (.Values.ingress.annotations | default dict) }}
  {{- if include "berth.reencrypts" . }}
  {{- $_ := merge $annotations (dict "nginx.ingress.kubernetes.io/backend-protocol" "HTTPS" "haproxy.org/server-ssl" "true" "route.openshift.io/termination" "reencrypt") }}
  {{- end }}
  {{- if eq (include "berth.authMode" .) "oidc" }}
  {{- /* A token with many groups makes more cookies than its usual 4 kB hold. */}}
  {{- $_ := merge $annotations (dict "nginx.ingress.kubernetes.io/proxy-buffer-size" "32k") }}
  {{- end }}
  annotations: {{ toJson $annotations }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  tls:
    - hosts: [{{ $host | quote }}]
      {{- with .Values.ingress.tlsSecret }}
      secretName: {{ . | quote }}
      {{- end }}
  rules:
    - host: {{ $host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ .Release.Name | quote }}, port: {name: web}}
{{- end }}
{{- if and $host .Values.consoleLink.enabled (not .Values.controllerOnly) (.Capabilities.APIVersions.Has "console.openshift.io/v1") }}
---
apiVersion: console.openshift.io/v1
kind: ConsoleLink
metadata: {{- include "berth.globalMetadata" . | nindent 2 }}
spec:
  text: Berth
  href: {{ printf "https://%s/" $host | quote }}
  location: ApplicationMenu
  applicationMenu: {section: Cluster tools}
{{- end }}

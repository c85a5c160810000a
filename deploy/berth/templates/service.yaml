{{- $annotations := dict -}}
{{- if and (include "berth.tlsSecret" .) (not .Values.tlsSecret) }}
{{- $_ := set $annotations "service.beta.openshift.io/serving-cert-secret-name" (include "berth.tlsSecret" .) }}
{{- end }}
{{- if include "berth.reencrypts" . }}
{{- $_ := merge $annotations (dict "traefik.ingress.kubernetes.io/service.serversscheme" "https" "projectcontour.io/upstream-protocol.tls" "web") }}
{{- end }}
apiVersion: v1
kind: Service
metadata: {{- include "berth.metadata" . | nindent 2 }}
  annotations: {{ toJson (merge (deepCopy (dig "annotations" dict (.Values.service | default dict))) $annotations) }}
spec:
  selector: {{- include "berth.selector" . | nindent 4 }}
  ports:
    - name: web
      port: 9000
      targetPort: web
      appProtocol: {{ ternary "http" "https" (empty (include "berth.tlsSecret" .)) }}

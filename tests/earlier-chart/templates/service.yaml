apiVersion: v1
kind: Service
metadata: {{- include "berth.metadata" . | nindent 2 }}
  {{- if and (include "berth.tlsSecret" .) (not .Values.tlsSecret) }}
  annotations:
    service.beta.openshift.io/serving-cert-secret-name: {{ include "berth.tlsSecret" . | quote }}
  {{- end }}
spec:
  selector: {{- include "berth.selector" . | nindent 4 }}
  ports:
    - {name: web, port: 9000, targetPort: web}

{{- if not (or .Values.controllerOnly .Values.cookieSecret) -}}
apiVersion: v1
kind: Secret
metadata: {{- include "berth.metadata" . | nindent 2 }}
data:
  secret: {{ dig "data" "secret" (randAlphaNum 64 | b64enc) (lookup "v1" "Secret" .Release.Namespace .Release.Name) | quote }}
{{- end }}

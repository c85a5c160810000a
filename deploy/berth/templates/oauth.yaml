{{- if include "berth.makesOAuthClient" . -}}
{{- if not (.Capabilities.APIVersions.Has "oauth.openshift.io/v1/OAuthClient") }}
{{- fail "auth.mode=openshift needs OpenShift's own OAuth server, and this cluster has no kind OAuthClient. Use auth.mode=oidc or token." }}
{{- end }}
{{- $name := printf "%s-oauth" .Release.Name -}}
{{- $secret := dig "data" "secret" (randAlphaNum 64 | b64enc) (lookup "v1" "Secret" .Release.Namespace $name) -}}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "berth.labels" . | nindent 4 }}
data:
  secret: {{ $secret | quote }}
---
apiVersion: oauth.openshift.io/v1
kind: OAuthClient
metadata:
  name: {{ include "berth.clientId" . | quote }}
  labels: {{- include "berth.labels" . | nindent 4 }}
secret: {{ b64dec $secret | quote }}
redirectURIs:
  - {{ printf "https://%s/auth/callback" (required "Set host: the OAuth server must know where to send users back." (include "berth.host" .)) | quote }}
grantMethod: auto
{{- end }}

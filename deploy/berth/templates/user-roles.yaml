{{- /* For people. The chart binds none of them. */ -}}
{{- if not .Values.controllerOnly }}
{{- $rules := .Files.Get "roles.yaml" | fromYaml }}
{{- $viewer := concat $rules.readOperators $rules.readCluster }}
{{- $admin := concat $rules.editOperators $rules.editCluster }}
{{- range $rules.placed }}
{{- $viewer = append $viewer (merge (dict "verbs" (list "get" "list" "watch")) .) }}
{{- $admin = append $admin (merge (dict "verbs" (list "patch")) .) }}
{{- end }}
{{- $editor := concat $rules.readOperators $rules.editOperators }}
{{- range $name, $own := dict "viewer" $viewer "editor" $editor "admin" (concat $viewer $admin) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ printf "%s-%s" (include "berth.globalName" $) $name | quote }}
  labels: {{- include "berth.labels" $ | nindent 4 }}
rules: {{- toYaml $own | nindent 2 }}
{{- end }}
{{- end }}

{{- /* Helm reads the folder crds only on an install, so an upgrade brings the CRD, unless somebody else has. */ -}}
{{- $crd := .Files.Get "crds/subscriptionpolicies.yaml" | fromYaml -}}
{{- if .Release.IsUpgrade }}
{{- $stored := lookup $crd.apiVersion $crd.kind "" $crd.metadata.name }}
{{- $owner := dig "metadata" "annotations" dict $stored }}
{{- $isOwn := and (eq (get $owner "meta.helm.sh/release-name") .Release.Name) (eq (get $owner "meta.helm.sh/release-namespace") .Release.Namespace) }}
{{- if or (not $stored) $isOwn }}
{{- /* Deleting it would delete every policy. */}}
{{- $_ := set $crd.metadata "annotations" (dict "helm.sh/resource-policy" "keep") }}
{{ toYaml $crd }}
{{- end }}
{{- else if .Values.policy }}
{{- $isServed := .Capabilities.APIVersions.Has "berth.console/v1alpha1/SubscriptionPolicy" }}
{{- /* Helm would first delete a policy of this name. */}}
{{- if not (and $isServed (lookup "berth.console/v1alpha1" "SubscriptionPolicy" "" .Release.Name)) }}
apiVersion: berth.console/v1alpha1
kind: SubscriptionPolicy
metadata:
  name: {{ .Release.Name | quote }}
  annotations:
    # As a hook it is no part of the release, so nothing later overwrites an edit.
    helm.sh/hook: post-install
spec: {{ toJson .Values.policy }}
{{- end }}
{{- end }}

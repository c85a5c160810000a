{{- $tls := include "berth.tlsSecret" . -}}
{{- $scheme := ternary "HTTP" "HTTPS" (empty $tls) -}}
{{- $mode := include "berth.authMode" . -}}
{{- $oidc := dig "oidc" dict (.Values.auth | default dict) -}}
{{- $ca := and (eq $mode "oidc") $oidc.caConfigMap -}}
{{- $service := printf "%s.%s" .Release.Name .Release.Namespace -}}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "berth.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- include "berth.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "berth.labels" . | nindent 8 }}
    spec:
      serviceAccountName: {{ .Release.Name | quote }}
      imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
      nodeSelector:
        {{- range $key, $value := .Values.nodeSelector }}
        {{ $key | quote }}: {{ ternary "" (toString $value) (kindIs "invalid" $value) | quote }}
        {{- end }}
      tolerations: {{ toJson .Values.tolerations }}
      affinity: {{ toJson .Values.affinity }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "berth.selector" . | nindent 14 }}
      # No user id, since OpenShift assigns one. The image has its own.
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: berth
          image: {{ printf "%s:%v" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          args:
            {{- if .Values.controllerOnly }}
            - controller
            {{- else }}
            - serve
            - --auth={{ $mode }}
            {{- if ne $mode "token" }}
            - {{ printf "--client-id=%s" (include "berth.clientId" .) | quote }}
            {{- end }}
            {{- if eq $mode "oidc" }}
            - {{ printf "--oidc-issuer=%s" (required "Set auth.oidc.issuer to the provider's address." $oidc.issuer) | quote }}
            {{- with $oidc.scopes }}
            - {{ printf "--oidc-scopes=%s" (join "," .) | quote }}
            {{- end }}
            {{- if $ca }}
            - --oidc-ca=/oidc/ca.crt
            {{- end }}
            {{- end }}
            - --host={{ .Release.Name }}
            - --host={{ $service }}
            - --host={{ $service }}.svc
            - --host={{ $service }}.svc.{{ .Values.clusterDomain | default "cluster.local" }}
            {{- with include "berth.host" . }}
            - {{ printf "--host=%s" . | quote }}
            {{- end }}
            {{- with .Values.clusterName }}
            - {{ printf "--cluster-name=%v" . | quote }}
            {{- end }}
            {{- with .Values.banner }}
            - {{ printf "--banner=%v" . | quote }}
            {{- end }}
            {{- end }}
            - --listen=0.0.0.0:9000
            - --leader-elect
            - --log-format={{ .Values.logFormat }}
            {{- if $tls }}
            - --tls-cert=/tls/tls.crt
            - --tls-key=/tls/tls.key
            {{- end }}
          {{- if not .Values.controllerOnly }}
          env:
            - name: BERTH_COOKIE_SECRET
              valueFrom:
                secretKeyRef:
                  name: {{ .Values.cookieSecret | default .Release.Name | quote }}
                  key: secret
            {{- if and (ne $mode "token") (or .Values.auth.clientSecret (include "berth.makesOAuthClient" .)) }}
            - name: BERTH_CLIENT_SECRET
              valueFrom:
                secretKeyRef:
                  name: {{ .Values.auth.clientSecret | default (printf "%s-oauth" .Release.Name) | quote }}
                  key: secret
            {{- end }}
          {{- end }}
          ports:
            - {name: web, containerPort: 9000}
          livenessProbe:
            httpGet: {path: /healthz, port: web, scheme: {{ $scheme }}}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: web, scheme: {{ $scheme }}}
            timeoutSeconds: 5
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          {{- if or $tls $ca }}
          volumeMounts:
            {{- if $tls }}
            - {name: tls, mountPath: /tls, readOnly: true}
            {{- end }}
            {{- if $ca }}
            - {name: oidc, mountPath: /oidc, readOnly: true}
            {{- end }}
      volumes:
        {{- if $tls }}
        - name: tls
          secret: {secretName: {{ $tls | quote }}}
        {{- end }}
        {{- if $ca }}
        - name: oidc
          configMap: {name: {{ $ca | quote }}}
        {{- end }}
          {{- end }}
{{- if gt (int .Values.replicas) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "berth.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "berth.selector" . | nindent 6 }}
{{- end }}

{{- $tls := include "berth.tlsSecret" . -}}
{{- $scheme := ternary "HTTP" "HTTPS" (empty $tls) -}}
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
            - --auth=token
            - --host={{ .Release.Name }}.{{ .Release.Namespace }}.svc
            {{- with include "berth.host" . }}
            - {{ printf "--host=%s" . | quote }}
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
          {{- if $tls }}
          volumeMounts:
            - {name: tls, mountPath: /tls, readOnly: true}
      volumes:
        - name: tls
          secret: {secretName: {{ $tls | quote }}}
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

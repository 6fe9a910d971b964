{{- define "surety.deployment" -}}
{{- $all := .root.Values }}
{{- $isExecutor := eq .role "executor" }}
{{- $sandbox := and $isExecutor .sandbox }}
{{- $claim := and $isExecutor .claim }}
{{- $files := mergeOverwrite (dict) $all.files .files -}}
apiVersion: apps/v1
kind: Deployment
{{ include "surety.metadata" . }}
spec:
  {{- if not .scaled }}
  replicas: {{ .replicas }}
  {{- end }}
  selector:
    matchLabels: {{ toJson .labels }}
  strategy:
    {{- if $claim }}
    # A volume that only one node can mount must be let go first.
    rollingUpdate: { maxSurge: 0, maxUnavailable: 1 }
    {{- else }}
    rollingUpdate: { maxSurge: 25%, maxUnavailable: 0 }
    {{- end }}
  template:
    metadata:
      labels: {{ toJson .labels }}
      annotations: {{ mergeOverwrite (dict "prometheus.io/scrape" "true" "prometheus.io/port" "8080") .podAnnotations | toJson }}
    spec:
      # A service drains for up to 110 s.
      terminationGracePeriodSeconds: 120
      # A Service named surety would set SURETY_PORT.
      enableServiceLinks: false
      automountServiceAccountToken: false
      {{- with .serviceAccountName }}
      serviceAccountName: {{ quote . }}
      {{- end }}
      {{- with $all.imagePullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      {{- if $isExecutor }}
      # The pod's first process then reaps what commands leave behind.
      shareProcessNamespace: true
      {{- end }}
      {{- if $sandbox }}
      hostUsers: false
      {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
      nodeSelector: {{ toJson .nodeSelector }}
      tolerations: {{ toJson .tolerations }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{ toJson .labels }}
      containers:
        - name: {{ .role }}
          image: {{ required "Set image to the image that you built, as in --set image=registry.example.com/agents:1" $all.image | quote }}
          args:
            - serve
            - {{ .role }}
            - --dir=/workspace
            - --port=8080
            - --slots={{ .slots }}
            {{- if $isExecutor }}
            - --pool={{ .pool }}
            {{- end }}
          envFrom:
            {{- range concat $all.secrets .secrets }}
            - secretRef: { name: {{ quote . }} }
            {{- end }}
          env:
            {{- range $name, $value := mergeOverwrite (dict) $all.env .env }}
            - name: {{ quote $name }}
              {{- /* `quote` alone would write 3600000 as 3.6e+06. */}}
              value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}
            {{- end }}
          ports:
            - { name: http, containerPort: 8080 }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 60
          # Patient, because a tool that computes holds up the answer.
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 12
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          {{- if eq .role "gateway" }}
          # Requests still arrive until every node has heard that the pod is going.
          lifecycle:
            preStop: { sleep: { seconds: 5 } }
          {{- end }}
          resources: {{ toJson .resources }}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            {{- if $sandbox }}
            # The defaults forbid what bubblewrap does: a user namespace, mounts, and a fresh /proc.
            seccompProfile: { type: Unconfined }
            appArmorProfile: { type: Unconfined }
            procMount: Unmasked
            {{- else }}
            seccompProfile: { type: RuntimeDefault }
            {{- end }}
          volumeMounts:
            - { name: disk, mountPath: /data, subPath: data }
            {{- if $isExecutor }}
            - { name: disk, mountPath: /workspace, subPath: workspace }
            {{- end }}
            {{- range $index, $folder := keys $files | sortAlpha }}
            - { name: files-{{ $index }}, mountPath: {{ quote $folder }}, readOnly: true }
            {{- end }}
      volumes:
        - name: disk
          {{- if $claim }}
          persistentVolumeClaim: { claimName: {{ quote $claim }} }
          {{- else }}
          emptyDir: {}
          {{- end }}
        {{- range $index, $folder := keys $files | sortAlpha }}
        - name: files-{{ $index }}
          secret: { secretName: {{ get $files $folder | quote }} }
        {{- end }}
{{- end }}

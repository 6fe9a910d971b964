{{- define "surety.metadata" -}}
metadata:
  name: {{ .name }}
  namespace: {{ quote .root.Release.Namespace }}
  labels: {{ toJson .labels }}
{{- end }}

{{- define "surety.service" -}}
apiVersion: v1
kind: Service
{{ include "surety.metadata" . }}
spec:
  selector: {{ toJson .labels }}
  ports:
    - { name: http, port: 80, targetPort: http }
{{- end }}

{{- define "surety.disruptionBudget" -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "surety.metadata" . }}
spec:
  maxUnavailable: 1
  # Without Postgres or NATS no pod is ready, and that must not hold up a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{ toJson .labels }}
{{- end }}

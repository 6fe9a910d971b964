{{- define "surety.scaledObject" -}}
{{- if not (has .role (list "executor" "planner")) }}
  {{- fail (printf "Only executors and the planner scale on ready work. Remove maxReplicas for the %s." .role) }}
{{- end }}
{{- $keda := .root.Values.keda }}
{{- $ours := $keda.matchers | default (printf "namespace=%q" .root.Release.Namespace) }}
{{- $series := printf "{%s,role=%q,pool=%q}" $ours .role (eq .role "executor" | ternary .pool "") -}}
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
{{ include "surety.metadata" . }}
spec:
  scaleTargetRef: { name: {{ .name }} }
  minReplicaCount: {{ .replicas }}
  maxReplicaCount: {{ .maxReplicas }}
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        # No work is ready while the pods keep up, so let them go one at a time.
        scaleDown:
          stabilizationWindowSeconds: 600
          policies:
            - { type: Pods, value: 1, periodSeconds: 300 }
  triggers:
    - type: prometheus
      metadata:
        serverAddress: {{ required "maxReplicas needs keda.prometheus, the address of your Prometheus" $keda.prometheus | quote }}
        # While work waits: the pods that there are, and enough more to take it all.
        query: {{ printf "(max(surety_ready_work%s) > 0) / %d + max(surety_workers%s)" $series (int .slots) $series | quote }}
        threshold: "1"
      {{- with $keda.authentication }}
      authenticationRef: { name: {{ quote . }} }
      {{- end }}
{{- end }}

{{- $workloads := dict }}
{{- range $role := list "gateway" "planner" "scheduler" "finalizer" }}
  {{- $_ := set $workloads $role (dict "role" $role "own" (get $.Values $role)) }}
{{- end }}
{{- range $group, $own := .Values.executors }}
  {{- $_ := set $workloads (print "executor-" $group) (dict "role" "executor" "own" $own) }}
{{- end }}

{{- range $component, $workload := $workloads }}
  {{- /* Key by key, so that `resources` or `nodeSelector` replaces the default instead of blending with it. */}}
  {{- $it := deepCopy $.Values.defaults }}
  {{- range $key, $value := $workload.own }}{{ $_ := set $it $key $value }}{{ end }}
  {{- $_ := set $it "root" $ }}
  {{- $_ := set $it "role" $workload.role }}
  {{- $_ := set $it "name" (print $.Release.Name "-" $component) }}
  {{- $_ := set $it "labels" (dict "app.kubernetes.io/name" "surety" "app.kubernetes.io/instance" $.Release.Name "app.kubernetes.io/component" $component) }}
  {{- $_ := set $it "scaled" (gt (int $it.maxReplicas) (int $it.replicas)) }}
---
{{ include "surety.deployment" $it }}
---
{{ include "surety.disruptionBudget" $it }}
  {{- if $it.scaled }}
---
{{ include "surety.scaledObject" $it }}
  {{- end }}
  {{- if eq $it.role "gateway" }}
---
{{ include "surety.service" $it }}
  {{- end }}
{{- end }}

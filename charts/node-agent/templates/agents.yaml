{{- /* Each group excludes the nodes of the groups before it, so that no node runs two agents. */ -}}
{{- $taken := list }}
{{- range .Values.overrides }}
  {{- $mine := dict "key" (required "each override needs a label" .label) "operator" "In" "values" .values }}
  {{- /* mergeOverwrite changes its first argument, so it gets a copy. */}}
  {{- $config := mergeOverwrite (deepCopy $.Values.config) (.config | default dict) }}
  {{- include "node-agent.group" (dict "top" $ "name" .name "config" $config "nodes" (append $taken $mine)) }}
  {{- $taken = append $taken (set (deepCopy $mine) "operator" "NotIn") }}
{{- end }}
{{- include "node-agent.group" (dict "top" $ "name" "default" "config" .Values.config "nodes" $taken) }}

apiVersion: v1
kind: ConfigMap
{{ include "common.metadata" . }}
data:
  {{- range $name, $value := .Values.env }}
  {{ $name }}: {{ tpl $value $ | quote }}
  {{- end }}

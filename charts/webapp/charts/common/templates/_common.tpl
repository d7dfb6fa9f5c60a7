{{/* Each of these takes the application's top-level context, so .Chart and .Values are the application's. */}}

{{/* The name of the release's objects, within the 63 characters of a DNS label. */}}
{{- define "common.name" -}}
{{ printf "%s-%s" .Release.Name .Chart.Name | trunc 63 | trimSuffix "-" }}
{{- end }}

{{/* The labels that select the release's pods. Kubernetes does not let these change, so they hold no version. */}}
{{- define "common.selector" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* The metadata section of any object. */}}
{{- define "common.metadata" -}}
metadata:
  name: {{ include "common.name" . }}
  labels:
    {{- include "common.selector" . | nindent 4 }}
    app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
    app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* The image, whose tag defaults to the application's version. */}}
{{- define "common.image" -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

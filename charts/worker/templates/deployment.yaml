{{- $tolerations := .Values.tolerations | default list }}
{{- if .Values.spot.enabled }}
  {{- $tolerations = concat $tolerations .Values.spot.tolerations }}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-worker
spec:
  selector:
    matchLabels:
      app: {{ .Release.Name }}-worker
  template:
    metadata:
      labels:
        app: {{ .Release.Name }}-worker
    spec:
      containers:
        - name: worker
          image: {{ .Values.image }}
      {{- /* "with" leaves the key out when the list is empty. */}}
      {{- with $tolerations }}
      tolerations: {{- toYaml . | nindent 8 }}
      {{- end }}

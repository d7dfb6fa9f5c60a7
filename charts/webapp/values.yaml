replicas: 2

image:
  repository: nginxinc/nginx-unprivileged
  # Empty means the chart's appVersion.
  tag: ""

port: 8080

# Environment variables. Each value is itself a template.
env:
  LOG_LEVEL: info
  SERVICE_NAME: "{{ .Release.Name }}.{{ .Release.Namespace }}"

resources:
  requests:
    cpu: 100m
    memory: 64Mi

ingress:
  enabled: false
  host: ""

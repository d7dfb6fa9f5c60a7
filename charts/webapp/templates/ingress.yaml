{{- if .Values.ingress.enabled -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "common.metadata" . }}
spec:
  rules:
    - host: {{ required "set ingress.host, or turn ingress.enabled off" .Values.ingress.host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "common.name" . }}
                port:
                  name: http
{{- end }}

apiVersion: v1
kind: Service
{{ include "common.metadata" . }}
spec:
  selector: {{- include "common.selector" . | nindent 4 }}
  ports:
    - name: http
      port: 80
      targetPort: http

{{/*
The ConfigMap and DaemonSet of one group of nodes.
Takes: top (the top-level context), name, config, and nodes (match expressions, all of which must hold).
*/}}
{{- define "node-agent.group" }}
{{- $name := printf "%s-agent-%s" .top.Release.Name .name }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}
data:
  config.yaml: | {{- toYaml .config | nindent 4 }}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ $name }}
spec:
  selector:
    matchLabels:
      app: {{ $name }}
  template:
    metadata:
      labels:
        app: {{ $name }}
      annotations:
        checksum/config: {{ toYaml .config | sha256sum }}
    spec:
      {{- with .nodes }}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions: {{- toYaml . | nindent 18 }}
      {{- end }}
      containers:
        - name: agent
          image: {{ .top.Values.image }}
          volumeMounts:
            - name: config
              mountPath: /etc/agent
      volumes:
        - name: config
          configMap:
            name: {{ $name }}
{{- end }}

apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
  annotations:
    example.org/owner: {{ quote .Values.owner }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {app: {{ .Release.Name }}}
  template:
    metadata:
      labels: {app: {{ .Release.Name }}}
    spec:
      containers:
        - name: shop
          image: {{ .Values.image }}
          env:
            - {name: HOST, value: {{ quote .Values.host }}}
            - {name: REGION, value: {{ quote .Values.region }}}
            - {name: WAREHOUSES, value: {{ join "," .Values.warehouses | quote }}}

apiVersion: fleet.cattle.io/v1alpha1
kind: Cluster
metadata:
  name: oslo
  namespace: fleet-default
  labels: {env: prod, region: eu}
  annotations: {owner: Team Blue}
spec:
  templateValues:
    warehouses: [bergen, malmo]
---
apiVersion: fleet.cattle.io/v1alpha1
kind: Cluster
metadata:
  name: lima
  namespace: fleet-default
  labels: {env: dev, region: sa}
---
apiVersion: fleet.cattle.io/v1alpha1
kind: Cluster
metadata:
  name: lab
  namespace: fleet-default
  labels: {env: dev, region: eu, frozen: "true"}
---
apiVersion: fleet.cattle.io/v1alpha1
kind: ClusterGroup
metadata:
  name: production
  namespace: fleet-default
spec:
  selector:
    matchLabels: {env: prod}

apiVersion: fleet.cattle.io/v1alpha1
kind: GitRepo
metadata:
  name: shop
  namespace: fleet-default
spec:
  repo: https://git.example.org/shop.git
  paths: [charts/fleet-shop/bundle]
  targets:
    - clusterGroup: production

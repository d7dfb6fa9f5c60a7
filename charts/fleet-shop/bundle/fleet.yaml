defaultNamespace: shop
helm:
  chart: chart
  releaseName: shop
  values:
    host: shop.${ .ClusterName }.example.org
    region: global.fleet.clusterLabels.region
    owner: ${ get .ClusterAnnotations "owner" | default "nobody" | quote }
  templateValues:
    warehouses: ${ dig "warehouses" (list) .ClusterValues | toJson }
targetCustomizations:
  - name: frozen
    clusterSelector:
      matchLabels: {frozen: "true"}
    doNotDeploy: true
  - name: production
    clusterGroup: production
    helm:
      valuesFiles: [values/production.yaml]

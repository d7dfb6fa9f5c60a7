# whelm batch charts/releases.yaml
releases:
  - name: shop
    chart: webapp
    namespace: shop
    values: [webapp/ci/ingress-values.yaml]
    set: [replicas=3]
  - name: blog
    chart: webapp
  - name: mail
    chart: worker
    set: {spot.enabled: true}

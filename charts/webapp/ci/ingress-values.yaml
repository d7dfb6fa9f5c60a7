replicas: 3
env:
  LOG_LEVEL: debug
ingress:
  enabled: true
  host: shop.example.com

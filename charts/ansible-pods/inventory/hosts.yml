# Each host stands for one cluster.
staging:
  hosts:
    staging-eu:
production:
  hosts:
    production-eu:
      domain: shop.example.org

image: registry.example.org/shop:2.4.1
replicas: 1
host: shop.example.org
region: ""
owner: ""
warehouses: []

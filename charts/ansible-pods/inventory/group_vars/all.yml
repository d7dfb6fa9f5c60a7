project: shop
pods:
  web:
    image: "{{ registry }}/shop/web:1.4.2"
    ports: [8080]
    env:
      PUBLIC_URL: "https://{{ domain }}"
      CACHE_ENABLED: true
    settings: web.conf
  mailer:
    image: "{{ registry }}/shop/mailer:0.9.0"
    replicas: 1
    resources:
      requests: {memory: 256Mi}

registry: registry.example.org
domain: "{{ inventory_hostname }}.example.org"
default_replicas: 1
default_resources:
  requests: {cpu: 50m, memory: 64Mi}

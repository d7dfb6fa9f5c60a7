overrides:
  - name: gpu
    label: example.com/accelerator
    values: [a100, h100]
    config:
      collectors:
        gpu: true
  - name: edge
    label: topology.kubernetes.io/zone
    values: [edge-1]
    config:
      interval: 5m
      collectors:
        disk: false

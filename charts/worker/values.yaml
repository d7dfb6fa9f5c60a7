image: registry.example.com/worker:1.8.2

# Tolerations that always apply.
tolerations: []

spot:
  # The switch. The tolerations below apply only while it is on.
  enabled: false
  tolerations:
    - key: example.com/spot
      operator: Exists
      effect: NoSchedule

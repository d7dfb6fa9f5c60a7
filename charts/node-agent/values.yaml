image: registry.example.com/node-agent:2.4.0

# Becomes /etc/agent/config.yaml.
config:
  interval: 30s
  collectors:
    cpu: true
    disk: true
    gpu: false

# Groups of nodes that need other settings; ci/two-groups-values.yaml has an example.
# A node belongs to the first group that matches it, and to the group "default" if none does.
overrides: []

default_replicas: 3

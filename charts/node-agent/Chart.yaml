apiVersion: v2
name: node-agent
description: An agent on every node, configured differently for nodes with certain labels
version: 1.0.0

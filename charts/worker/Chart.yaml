apiVersion: v2
name: worker
description: A queue worker that may run on tainted spot nodes when a switch is on
version: 1.0.0

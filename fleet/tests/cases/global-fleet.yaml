# The motivating use.
global-fleet-inside-string:
  dialect: global-fleet
  fleet.yaml: |
    helm:
      values:
        host: "shop.{{ .global.fleet.clusterLabels.env }}.example.org"
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, rack-id: r7, ver: '1.10'}, annotations: {owner: Team Blue}}}
  values:
    oslo: {"host": "shop.prod.example.org", "global": {"fleet": {"clusterLabels": {"env": "prod", "rack-id": "r7", "ver": "1.10"}, "clusterAnnotations": {"owner": "Team Blue"}}}}

# Labels and annotations merge into global.
global-fleet-injection:
  dialect: global-fleet
  fleet.yaml: |
    helm:
      values:
        global: {region: eu}
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, rack-id: r7, ver: '1.10'}, annotations: {owner: Team Blue}}}
  values:
    oslo: {"global": {"region": "eu", "fleet": {"clusterLabels": {"env": "prod", "rack-id": "r7", "ver": "1.10"}, "clusterAnnotations": {"owner": "Team Blue"}}}}

# Annotations in a template.
global-fleet-annotation:
  dialect: global-fleet
  fleet.yaml: |
    helm:
      values:
        a: "by {{ .global.fleet.clusterAnnotations.owner }}"
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, rack-id: r7, ver: '1.10'}, annotations: {owner: Team Blue}}}
  values:
    oslo: {"a": "by Team Blue", "global": {"fleet": {"clusterLabels": {"env": "prod", "rack-id": "r7", "ver": "1.10"}, "clusterAnnotations": {"owner": "Team Blue"}}}}

# Intended behaviour; the PR looked b up among the labels by mistake.
global-fleet-bare-forms:
  dialect: global-fleet
  fleet.yaml: |
    helm:
      values:
        a: global.fleet.clusterLabels.env
        b: global.fleet.clusterAnnotations.owner
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, rack-id: r7, ver: '1.10'}, annotations: {owner: Team Blue}}}
  values:
    oslo: {"a": "prod", "b": "Team Blue", "global": {"fleet": {"clusterLabels": {"env": "prod", "rack-id": "r7", "ver": "1.10"}, "clusterAnnotations": {"owner": "Team Blue"}}}}

# Results stay strings.
global-fleet-condition:
  dialect: global-fleet
  fleet.yaml: |
    helm:
      values:
        a: '{{ if eq .global.fleet.clusterLabels.env "prod" }}5{{ else }}1{{ end }}'
        b: '{{ .global.fleet.clusterLabels.ver }}'
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, rack-id: r7, ver: '1.10'}, annotations: {owner: Team Blue}}}
  values:
    oslo: {"a": "5", "b": "1.10", "global": {"fleet": {"clusterLabels": {"env": "prod", "rack-id": "r7", "ver": "1.10"}, "clusterAnnotations": {"owner": "Team Blue"}}}}

# The escape leaves an action for Helm.
global-fleet-escape-block:
  dialect: global-fleet
  fleet.yaml: |
    helm:
      values:
        a: "{{ .global.fleet.clusterLabels.env }}-{{`{{ .Release.Name }}`}}"
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, rack-id: r7, ver: '1.10'}, annotations: {owner: Team Blue}}}
  values:
    oslo: {"a": "prod-{{ .Release.Name }}", "global": {"fleet": {"clusterLabels": {"env": "prod", "rack-id": "r7", "ver": "1.10"}, "clusterAnnotations": {"owner": "Team Blue"}}}}

# Bare list items and keys are skipped.
global-fleet-lists-and-keys:
  dialect: global-fleet
  fleet.yaml: |
    helm:
      values:
        a:
        - k: "{{ .global.fleet.clusterLabels.env }}"
        - "{{ .Release.Name }}"
        "{{ key }}": 1
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, rack-id: r7, ver: '1.10'}, annotations: {owner: Team Blue}}}
  values:
    oslo: {"a": [{"k": "prod"}, "{{ .Release.Name }}"], "{{ key }}": 1, "global": {"fleet": {"clusterLabels": {"env": "prod", "rack-id": "r7", "ver": "1.10"}, "clusterAnnotations": {"owner": "Team Blue"}}}}

# One dialect at a time.
global-fleet-dollar-is-text:
  dialect: global-fleet
  fleet.yaml: |
    helm:
      values:
        a: echo ${HOME}
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, rack-id: r7, ver: '1.10'}, annotations: {owner: Team Blue}}}
  values:
    oslo: {"a": "echo ${HOME}", "global": {"fleet": {"clusterLabels": {"env": "prod", "rack-id": "r7", "ver": "1.10"}, "clusterAnnotations": {"owner": "Team Blue"}}}}

# Missing key.
global-fleet-missing-label:
  dialect: global-fleet
  fleet.yaml: |
    helm:
      values:
        a: "{{ .global.fleet.clusterLabels.nope }}"
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, rack-id: r7, ver: '1.10'}, annotations: {owner: Team Blue}}}
  fails: 'no entry for key "nope"'

# An error here, an empty string in current Fleet.
global-fleet-missing-bare-label:
  dialect: global-fleet
  fleet.yaml: |
    helm:
      values:
        a: global.fleet.clusterLabels.nope
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, rack-id: r7, ver: '1.10'}, annotations: {owner: Team Blue}}}
  fails: 'no label "nope"'

# The objection raised in review.
global-fleet-unescaped-helm-action:
  dialect: global-fleet
  fleet.yaml: |
    helm:
      values:
        a: "{{ .Release.Name }}"
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, rack-id: r7, ver: '1.10'}, annotations: {owner: Team Blue}}}
  fails: 'to leave it for Helm'

# A parse error, never a panic.
global-fleet-dash-in-field:
  dialect: global-fleet
  fleet.yaml: |
    helm:
      values:
        a: "{{ .global.fleet.clusterLabels.rack-id }}"
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, rack-id: r7, ver: '1.10'}, annotations: {owner: Team Blue}}}
  fails: 'a: bad character'

# A parse error, never a panic.
global-fleet-unclosed:
  dialect: global-fleet
  fleet.yaml: |
    helm:
      values:
        a: "{{ .global.fleet.clusterLabels.env"
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, rack-id: r7, ver: '1.10'}, annotations: {owner: Team Blue}}}
  fails: 'unclosed action'

# Only Go built-ins.
global-fleet-no-sprig:
  dialect: global-fleet
  fleet.yaml: |
    helm:
      values:
        a: "{{ upper .global.fleet.clusterLabels.env }}"
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, rack-id: r7, ver: '1.10'}, annotations: {owner: Team Blue}}}
  fails: '"upper" not defined'

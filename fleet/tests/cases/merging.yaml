# A chart at the bundle root needs no helm section.
no-helm-section:
  fleet.yaml: |
    defaultNamespace: shop
  values:
    oslo: {}

# Files beat inline values; later files win.
valuesfiles-order:
  fleet.yaml: |
    helm:
      chart: .
      valuesFiles: [one.yaml, env/two.yaml]
      values:
        a: inline
        m: {x: inline, w: inline}
  files:
    one.yaml: |
      a: one
      b: one
    env/two.yaml: |
      b: two
      m: {x: two}
  values:
    oslo: {"a": "one", "b": "two", "m": {"x": "two", "w": "inline"}}

# File contents are preprocessed.
valuesfiles-templated:
  fleet.yaml: |
    helm:
      chart: .
      valuesFiles: [site.yaml]
  files:
    site.yaml: |
      a: ${ .ClusterName }
      b: global.fleet.clusterLabels.zone
  values:
    oslo: {"a": "oslo", "b": "north"}

# Root valuesFiles are ignored without helm.chart or helm.repo.
valuesfiles-need-chart:
  fleet.yaml: |
    helm:
      valuesFiles: [one.yaml]
      values:
        a: inline
  files:
    one.yaml: |
      a: one
  values:
    oslo: {"a": "inline"}

# File not found.
valuesfiles-missing:
  fleet.yaml: |
    helm:
      chart: .
      valuesFiles: [absent.yaml]
  fails: 'fleet.yaml:3: cannot read'

# The name is taken literally.
valuesfiles-name-not-templated:
  fleet.yaml: |
    helm:
      chart: .
      valuesFiles:
      - ${ .ClusterName }.yaml
  files:
    oslo.yaml: |
      a: 1
  fails: 'file names are not templated'

# Root values, root files, customized values, customized files.
valuesfiles-four-layers:
  fleet.yaml: |
    helm:
      chart: .
      valuesFiles: [two.yaml]
      values:
        {a: one, b: one, c: one, d: one}
    targetCustomizations:
    - clusterName: oslo
      helm:
        values: {c: three, d: three}
        valuesFiles: [four.yaml]
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: lima, labels: {env: dev, zone: south}}}
  files:
    two.yaml: |
      {b: two, c: two, d: two}
    four.yaml: |
      d: four
  values:
    oslo: {"a": "one", "b": "two", "c": "three", "d": "four"}
    lima: {"a": "one", "b": "two", "c": "two", "d": "two"}

# Maps merge; everything else replaces; null is passed on.
merge-kinds:
  fleet.yaml: |
    helm:
      values:
        {m: {a: 1, b: 2}, l: [1, 2], s: flat, t: {k: v}, gone: 1, e: {k: v}}
    targetCustomizations:
    - clusterName: oslo
      helm:
        values: {m: {b: 3}, l: [9], s: {k: v}, t: flat, gone: null, e: {}}
  values:
    oslo: {"m": {"a": 1, "b": 3}, "l": [9], "s": {"k": "v"}, "t": "flat", "gone": null, "e": {"k": "v"}}

# An overridden template never runs.
merge-before-template:
  fleet.yaml: |
    helm:
      values:
        a: ${ .ClusterLabels.rack }
    targetCustomizations:
    - clusterName: oslo
      helm: {values: {a: fixed}}
  values:
    oslo: {"a": "fixed"}

# Each cluster works on its own copy.
merge-no-leak:
  fleet.yaml: |
    targetCustomizations:
    - clusterSelector: {matchLabels: {env: prod}}
      helm:
        values:
          m:
            z: global.fleet.clusterLabels.zone
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: lima, labels: {env: dev, zone: south}}}
    - {kind: Cluster, metadata: {name: pune, labels: {env: prod, zone: east}}}
  values:
    oslo: {"m": {"z": "north"}}
    pune: {"m": {"z": "east"}}
    lima: {}

# A customization can switch templating off.
merge-disable-one-cluster:
  fleet.yaml: |
    helm:
      values:
        a: ${ .ClusterName }
    targetCustomizations:
    - clusterName: oslo
      helm: {disablePreProcess: true}
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: lima, labels: {env: dev, zone: south}}}
  values:
    oslo: {"a": "${ .ClusterName }"}
    lima: {"a": "lima"}

# It cannot switch it back on.
merge-disable-is-sticky:
  fleet.yaml: |
    helm:
      disablePreProcess: true
      values:
        a: ${ .ClusterName }
    targetCustomizations:
    - clusterName: oslo
      helm: {disablePreProcess: false}
  values:
    oslo: {"a": "${ .ClusterName }"}

# Parsing is not strict.
unknown-keys-ignored:
  fleet.yaml: |
    helm:
      values:
        a: 1
    colour: blue
  values:
    oslo: {"a": 1}

# Not YAML.
fleet-yaml-invalid:
  fleet.yaml: |
    helm: [unclosed
  fails: 'fleet.yaml:'

# The first match replaces the map only among the customizations, so the root's keys survive.
allmatches-merge-before-the-root:
  fleet.yaml: |
    targetCustomizationMode: AllMatches
    helm: {values: {m: {a: 1}}}
    targetCustomizations:
    - {clusterSelector: {}, helm: {values: {m: flat}}}
    - {clusterSelector: {}, helm: {values: {m: {b: 2}}}}
  values: {oslo: {m: {a: 1, b: 2}}}

valuesfiles-of-unmatched-customization:
  fleet.yaml: |
    targetCustomizations:
    - {clusterName: nowhere, helm: {valuesFiles: [absent.yaml]}}
  fails: "fleet.yaml:2: cannot read"

valuesfiles-ignored-with-a-warning:
  fleet.yaml: |
    helm: {valuesFiles: [absent.yaml]}
  values: {oslo: {}}
  warns: "fleet.yaml:1: Fleet ignores these valuesFiles"

# A values file takes the chart's own values.yaml out of the bundle, by its base name.
valuesfile-hides-its-namesake:
  fleet.yaml: |
    helm: {chart: ., valuesFiles: [prod/values.yaml]}
  files:
    Chart.yaml: "{apiVersion: v2, name: app, version: 1.0.0}"
    values.yaml: "a: default"
    prod/values.yaml: "b: prod"
    templates/all.yaml: "{apiVersion: v1, kind: ConfigMap, data: {{ toJson .Values }}}"
  objects: {oslo: [{apiVersion: v1, kind: ConfigMap, data: {b: prod}}]}
  warns: values.yaml out of the bundle

valuesfrom-is-skipped:
  fleet.yaml: |
    helm: {valuesFrom: [{secretKeyRef: {name: db}}]}
  values: {oslo: {}}
  warns: valuesFrom is skipped

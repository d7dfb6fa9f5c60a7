# Raw files are not templated; namespace is forced on them.
raw-not-templated:
  fleet.yaml: |
    namespace: hard
  files:
    cm.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: one
        namespace: mine
      data:
        a: ${ .ClusterName }
        b: '{{ .Release.Name }}'
    notes.txt: |
      x
    data.yaml: |
      without: kind
  objects:
    oslo:
      - {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "one", "namespace": "hard"}, "data": {"a": "${ .ClusterName }", "b": "{{ .Release.Name }}"}}

# templates/ goes through Helm even without Chart.yaml.
raw-templates-directory:
  fleet.yaml: |
    helm:
      values:
        site: ${ .ClusterName }
  files:
    templates/cm.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: one
      data:
        a: {{ .Values.site }}
  values:
    oslo: {"site": "oslo"}
  objects:
    oslo:
      - {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "one"}, "data": {"a": "oslo"}}

# Overlay files replace, add or patch.
raw-overlay-replace-add-patch:
  fleet.yaml: |
    targetCustomizations:
    - clusterName: oslo
      yaml: {overlays: [cold]}
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: lima, labels: {env: dev, zone: south}}}
  files:
    a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: a
      data:
        k: base
        j: base
    b.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: b
      data:
        k: base
        j: base
    overlays/cold/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: a
      data:
        k: cold
    overlays/cold/b_patch.yaml: |
      data:
        k: cold
    overlays/cold/c.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: c
      data:
        k: cold
  objects:
    oslo:
      - {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"k": "cold"}}
      - {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "b"}, "data": {"k": "cold", "j": "base"}}
      - {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c"}, "data": {"k": "cold"}}
    lima:
      - {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"k": "base", "j": "base"}}
      - {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "b"}, "data": {"k": "base", "j": "base"}}

# A patch needs its base file.
raw-overlay-no-base:
  fleet.yaml: |
    targetCustomizations:
    - clusterName: oslo
      yaml: {overlays: [cold]}
  files:
    a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: a
      data:
        k: base
    overlays/cold/b_patch.yaml: |
      data:
        k: cold
  fails: 'no file b.yaml to patch'

# Needs a kustomize implementation.
kustomize-dir:
  fleet.yaml: |
    kustomize: {dir: base}
    targetCustomizations:
    - clusterName: oslo
      kustomize: {dir: cold}
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: lima, labels: {env: dev, zone: south}}}
  files:
    base/kustomization.yaml: |
      resources: [a.yaml]
    base/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: a
      data:
        k: v
    cold/kustomization.yaml: |
      resources: [../base]
      namePrefix: cold-
  needs-kustomize: true
  objects:
    oslo:
      - {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "cold-a"}, "data": {"k": "v"}}
    lima:
      - {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"k": "v"}}

raw-files-that-are-left-out:
  files:
    .fleetignore: "# drafts\n*.draft.yaml\nold/*\n"
    kept.json: '{"apiVersion": "v1", "kind": "Kept", "big": 9007199254740993}'
    a.draft.yaml: &skipped "{apiVersion: v1, kind: Skipped}"
    .hidden.yaml: *skipped
    sub/old/a.yaml: *skipped
    sub/b.draft.yaml: *skipped
    nested/fleet.yaml: ""
    nested/a.yaml: *skipped
    chart/Chart.yaml: ""
    chart/templates/a.yaml: *skipped
    overlays/unused/a.yaml: *skipped
    mixed.yaml: "{apiVersion: v1, kind: Skipped}\n---\nno: kind\n"
  objects: {oslo: [{apiVersion: v1, kind: Kept, big: 9007199254740993}]}
  warns: "mixed.yaml: Fleet skips the whole file"

lists-and-crds:
  fleet.yaml: "namespace: hard"
  files:
    a.yaml: "{apiVersion: v1, kind: SecretList, items: [{metadata: {name: a}}]}"
    b.yaml: "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition}"
  objects:
    oslo:
      - {apiVersion: v1, kind: Secret, metadata: {name: a, namespace: hard}}
      - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {namespace: hard, annotations: {helm.sh/resource-policy: keep}}}
  warns: refuses a CustomResourceDefinition

hooks-are-left-to-helm:
  fleet.yaml: "{namespace: hard, helm: {chart: ./app/}}"
  files:
    app/Chart.yaml: "{apiVersion: v2, name: app, version: 1.0.0}"
    app/templates/a.yaml: "{kind: Job, metadata: {annotations: {helm.sh/hook: pre-install}}}"
    app/templates/b.yaml: "{kind: Pod, metadata: {annotations: {helm.sh/hook: test}}}"
    app/templates/c.yaml: "kind: Secret\ntext: |\n  {{ .Release.Namespace }}"
  objects:
    oslo:
      - {kind: Secret, metadata: {namespace: hard}, text: "hard\n"}
      - {kind: Job, metadata: {annotations: {helm.sh/hook: pre-install}}}

# Lists merge by their keys, and new items come first unless the patch lists them after old ones.
patch-strategic:
  fleet.yaml: "yaml: {overlays: [one]}"
  files:
    app/web.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web, labels: {a: b, gone: x}, finalizers: [x]}
      spec:
        tolerations: [{key: a}]
        volumes: [{name: a}, {name: b}]
        containers:
        - {name: web, image: old, args: [a], env: [{name: A}, {name: B}], ports: [{containerPort: 80}]}
        - {name: proxy}
    overlays/one/app/web_patch.yaml: |
      metadata: {labels: {gone: null}, finalizers: [z]}
      spec:
        tolerations: [{key: b}]
        volumes: [{name: a, $patch: delete}]
        containers:
        - {name: web, image: new, args: [b], env: [{name: C}], ports: [{containerPort: 80, name: http}]}
        - {name: logs}
  objects:
    oslo:
      - apiVersion: v1
        kind: Pod
        metadata: {name: web, labels: {a: b}, finalizers: [z, x]}
        spec:
          tolerations: [{key: b}]
          volumes: [{name: b}]
          containers:
            - {name: web, image: new, args: [b], env: [{name: C}, {name: A}, {name: B}], ports: [{containerPort: 80, name: http}]}
            - {name: logs}
            - {name: proxy}

# A custom resource has no merge keys, and a list is a JSON patch. Overlays apply in order, the root's first.
patch-merge-and-json:
  fleet.yaml: |
    yaml: {overlays: [merge]}
    targetCustomizations: [{clusterName: oslo, yaml: {overlays: [json]}}]
  files:
    a.yaml: "{apiVersion: example.org/v1, kind: App, spec: {containers: [{name: a}], keep: 1}}"
    overlays/merge/a_patch.yaml: "spec: {containers: [{name: b}]}"
    overlays/json/a_patch.yaml: "[{op: add, path: /spec/containers/-, value: {name: c}}]"
  objects: {oslo: [{apiVersion: example.org/v1, kind: App, spec: {containers: [{name: b}, {name: c}], keep: 1}}]}

patch-without-merge-key:
  fleet.yaml: "yaml: {overlays: [one]}"
  files:
    a.yaml: "{apiVersion: v1, kind: Service, spec: {ports: [{port: 80}]}}"
    overlays/one/a_patch.yaml: "spec: {ports: [{name: http}]}"
  fails: an item of ports has no port

kustomize-over-a-chart:
  needs-kustomize: true
  fleet.yaml: "{helm: {chart: app, values: {site: '${ .ClusterName }'}}, kustomize: {dir: post}}"
  files:
    app/Chart.yaml: "{apiVersion: v2, name: app, version: 1.0.0}"
    app/templates/a.yaml: "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Values.site }}\n"
    post/kustomization.yaml: "namePrefix: in-"
  objects: {oslo: [{apiVersion: v1, kind: ConfigMap, metadata: {name: in-oslo}}]}

kustomize-fails:
  needs-kustomize: true
  files: {kustomization.yaml: "resources: [absent.yaml]"}
  fails: "bundle/kustomization.yaml: kustomize failed"

missing-dependencies-are-fetched:
  fleet.yaml: "helm: {chart: app}"
  files: &with-dependency
    app/Chart.yaml: "{apiVersion: v2, name: app, version: 1.0.0, dependencies: [{name: db, version: 1.x, repository: 'file://../db'}]}"
    db/Chart.yaml: "{apiVersion: v2, name: db, version: 1.0.0}"
    db/templates/a.yaml: "kind: Database"
  objects: {oslo: [{kind: Database}]}

missing-dependencies-stay-missing:
  fleet.yaml: "helm: {chart: app, disableDependencyUpdate: true}"
  files: *with-dependency
  fails: "missing in charts/ directory: db"

chart-is-nowhere:
  fleet.yaml: "helm: {chart: charts/app}"
  fails: the bundle has no folder charts/app

# The chart's own values.yaml never goes through Fleet.
chart-defaults-not-templated:
  fleet.yaml: |
    helm:
      values:
        a: 1
  files:
    values.yaml: |
      host: ${ .Nope }
      env: global.fleet.clusterLabels.env
  values:
    oslo: {"a": 1}

# Text may surround an action.
ctx-name-namespace:
  fleet.yaml: |
    helm:
      values:
        host: shop.${ .ClusterName }.example.org
        home: ${ .ClusterNamespace }
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: lima, labels: {env: dev, zone: south}}}
  values:
    oslo: {"host": "shop.oslo.example.org", "home": "fleet-default"}
    lima: {"host": "shop.lima.example.org", "home": "fleet-default"}

# Spaces inside the delimiters are optional.
ctx-labels-annotations:
  fleet.yaml: |
    helm:
      values:
        where: ${ .ClusterLabels.env }-${.ClusterLabels.zone}
        owner: ${ .ClusterAnnotations.owner }
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}, annotations: {owner: Team Blue}}}
  values:
    oslo: {"where": "prod-north", "owner": "Team Blue"}

# ClusterValues is spec.templateValues.
ctx-cluster-values:
  fleet.yaml: |
    helm:
      values:
        db: ${ .ClusterValues.db.host }:${ .ClusterValues.db.port }
        dns: ${ index .ClusterValues.dns 1 }
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod}}, spec: {templateValues: {db: {host: pg, port: 5432}, dns: [ns-a, ns-b]}}}
  values:
    oslo: {"db": "pg:5432", "dns": "ns-b"}

# Keys with dots or dashes need index.
ctx-index-odd-key:
  fleet.yaml: |
    helm:
      values:
        r: ${ index .ClusterLabels "example.org/rack-id" }
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {example.org/rack-id: r7}}}
  values:
    oslo: {"r": "r7"}

# Only two cattle.io prefixes survive among labels.
ctx-label-filter:
  fleet.yaml: |
    helm:
      values:
        keys: ${ keys .ClusterLabels | sortAlpha | toJson }
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, fleet.cattle.io/cluster: oslo, management.cattle.io/cluster-name: c-1, provider.cattle.io/kind: k3s, kubectl.kubernetes.io/x: z}}}
  values:
    oslo: {"keys": ["env", "fleet.cattle.io/cluster", "management.cattle.io/cluster-name"]}

# The output is parsed as YAML again.
if-else:
  fleet.yaml: |
    helm:
      values:
        count: ${ if eq .ClusterLabels.env "prod" }5${ else }1${ end }
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: lima, labels: {env: dev, zone: south}}}
  values:
    oslo: {"count": 5}
    lima: {"count": 1}

# Sprig is available.
sprig-functions:
  fleet.yaml: |
    helm:
      values:
        a: ${ .ClusterName | upper | trunc 3 }
        b: ${ .ClusterName | b64enc }
        c: ${ add 40 2 }
  values:
    oslo: {"a": "OSL", "b": "b3Nsbw==", "c": 42}

# Keys are templated too.
templated-key:
  fleet.yaml: |
    helm:
      values:
        "${ .ClusterLabels.zone }-pool": {size: 2}
  values:
    oslo: {"north-pool": {"size": 2}}

# List items are templated.
templated-list-item:
  fleet.yaml: |
    helm:
      values:
        hosts:
        - ${ .ClusterName }.test
        - fixed.test
  values:
    oslo: {"hosts": ["oslo.test", "fixed.test"]}

# Quotes in fleet.yaml are gone before the template runs.
retype-despite-quotes:
  fleet.yaml: |
    helm:
      values:
        count: "${ .ClusterLabels.count }"
        ver: "${ .ClusterLabels.ver }"
        country: "${ .ClusterLabels.country }"
        blank: "${ .ClusterLabels.blank }"
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {count: '3', ver: '1.10', country: 'no', blank: ''}}}
  values:
    oslo: {"count": 3, "ver": 1.1, "country": false, "blank": null}

# quote keeps a string.
retype-prevented-by-quote:
  fleet.yaml: |
    helm:
      values:
        ver: ${ .ClusterLabels.ver | quote }
        country: ${ .ClusterLabels.country | quote }
        blank: ${ .ClusterLabels.blank | quote }
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {count: '3', ver: '1.10', country: 'no', blank: ''}}}
  values:
    oslo: {"ver": "1.10", "country": "no", "blank": ""}

# The serializer single-quotes this string, so the added quotes are data.
quote-inside-quoted-scalar:
  fleet.yaml: |
    helm:
      values:
        a: 'site: ${ .ClusterName | quote }'
  values:
    oslo: {"a": "site: \"oslo\""}

# toJson inserts a map.
json-becomes-structure:
  fleet.yaml: |
    helm:
      values:
        db: ${ .ClusterValues.db | toJson }
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod}}, spec: {templateValues: {db: {host: pg, ports: [1, 2]}}}}
  values:
    oslo: {"db": {"host": "pg", "ports": [1, 2]}}

# All values form one template, keys sorted.
variable-crosses-keys:
  fleet.yaml: |
    helm:
      values:
        z: ${ $site }
        a: ${ $site := upper .ClusterName }set
  values:
    oslo: {"a": "set", "z": "OSLO"}

# Inserted text is not escaped.
output-comment-truncates:
  fleet.yaml: |
    helm:
      values:
        a: ${ .ClusterAnnotations.motd }
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod}, annotations: {motd: 'rack #4'}}}
  values:
    oslo: {"a": "rack"}

# A fold at column 80 inside an action is harmless between tokens.
fold-between-tokens:
  fleet.yaml: |
    helm:
      values:
        a: ${ if eq .ClusterLabels.env "prod" }a-rather-long-production-name${ else }a-rather-long-other-name${ end }
  values:
    oslo: {"a": "a-rather-long-production-name"}

# The fold lands inside a string literal.
fold-inside-literal:
  fleet.yaml: |
    helm:
      values:
        a: ${ default "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen" "" }
  fails: 'folds long values'

# Comments are gone before templating.
comment-not-templated:
  fleet.yaml: |
    helm:
      values:
        a: 1 # ${ .Nope }
  values:
    oslo: {"a": 1}

# Missing key.
missing-label:
  fleet.yaml: |
    helm:
      values:
        a: ${ .ClusterLabels.rack }
  fails: 'fleet.yaml:3: a: map has no entry'

# The lookup fails before default runs.
missing-label-with-default:
  fleet.yaml: |
    helm:
      values:
        a: ${ .ClusterLabels.rack | default "r0" }
  fails: 'fleet.yaml:3: a: map has no entry'

# Missing key.
missing-cluster-value:
  fleet.yaml: |
    helm:
      values:
        a: ${ .ClusterValues.db }
  fails: 'fleet.yaml:3: a: map has no entry'

# The context has five keys; Values is not one.
missing-context-key:
  fleet.yaml: |
    helm:
      values:
        a: ${ .Values.a }
  fails: 'fleet.yaml:3: a: map has no entry'

# One failing cluster fails the bundle.
missing-on-one-cluster:
  fleet.yaml: |
    helm:
      values:
        a: ${ .ClusterLabels.zone }
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: bare, labels: {env: dev}}}
  fails: 'fleet.yaml:3: a: map has no entry'

# get, hasKey and dig tolerate absence.
missing-guarded:
  fleet.yaml: |
    helm:
      values:
        a: ${ get .ClusterLabels "rack" | default "r0" }
        b: ${ hasKey .ClusterLabels "rack" }
        c: ${ dig "db" "host" "none" .ClusterValues }
  values:
    oslo: {"a": "r0", "b": false, "c": "none"}

# index does not fail, and Fleet, unlike Helm, keeps the placeholder.
missing-by-index:
  fleet.yaml: |
    helm:
      values:
        a: ${ index .ClusterLabels "rack" }
  values:
    oslo: {"a": "<no value>"}

# Function is not defined.
no-function-env:
  fleet.yaml: |
    helm:
      values:
        a: ${ env "HOME" }
  fails: 'not defined'

# Function is not defined.
no-function-expandenv:
  fleet.yaml: |
    helm:
      values:
        a: ${ expandenv "x" }
  fails: 'not defined'

# Function is not defined.
no-function-toYaml:
  fleet.yaml: |
    helm:
      values:
        a: ${ toYaml .ClusterLabels }
  fails: 'not defined'

# Function is not defined.
no-function-tpl:
  fleet.yaml: |
    helm:
      values:
        a: ${ tpl "x" . }
  fails: 'not defined'

# Function is not defined.
no-function-required:
  fleet.yaml: |
    helm:
      values:
        a: ${ required "x" .ClusterName }
  fails: 'not defined'

# fail aborts.
fail-function:
  fleet.yaml: |
    helm:
      values:
        a: ${ if eq .ClusterLabels.env "dev" }${ fail "stop" }${ end }x
  clusters:
    - {kind: Cluster, metadata: {name: lima, labels: {env: dev, zone: south}}}
  fails: 'a: stop'

# Unclosed action.
bad-unclosed:
  fleet.yaml: |
    helm:
      values:
        a: ${ .ClusterName
  fails: 'a: unclosed action'

# A dash cannot be part of a field name.
bad-dash-in-field:
  fleet.yaml: |
    helm:
      values:
        a: ${ .ClusterLabels.rack-id }
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {rack-id: r7}}}
  fails: 'a: bad character'

# No end.
bad-missing-end:
  fleet.yaml: |
    helm:
      values:
        a: ${ if true }x
  fails: 'a: unexpected EOF'

# HOME is read as a function.
shell-variable:
  fleet.yaml: |
    helm:
      values:
        cmd: echo ${HOME}
  fails: 'cmd: function "HOME" not defined'

# A dollar directly before a Helm action opens a Fleet action.
dollar-before-braces:
  fleet.yaml: |
    helm:
      values:
        price: ${{ .Values.cost }}
  fails: 'price: unexpected "{"'

# Double braces mean nothing to Fleet.
braces-pass-through:
  fleet.yaml: |
    helm:
      values:
        a: "{{ .Release.Name }}-${ .ClusterName }"
        b: "{{ .global.fleet.clusterLabels.env }}"
        c: "{{`{{ $labels.pod }}`}}"
        d: "{{ broken"
  values:
    oslo: {"a": "{{ .Release.Name }}-oslo", "b": "{{ .global.fleet.clusterLabels.env }}", "c": "{{`{{ $labels.pod }}`}}", "d": "{{ broken"}

# Label references still resolve; templateValues vanish.
disable-preprocess:
  fleet.yaml: |
    helm:
      disablePreProcess: true
      templateValues:
        c: ${ .ClusterName }
      values:
        a: ${HOME}
        b: global.fleet.clusterLabels.env
  values:
    oslo: {"a": "${HOME}", "b": "prod"}

# Maps, and maps in lists.
labelref-nested:
  fleet.yaml: |
    helm:
      values:
        a: global.fleet.clusterLabels.env
        b:
          c: global.fleet.clusterLabels.zone
        d:
        - e: global.fleet.clusterLabels.env
  values:
    oslo: {"a": "prod", "b": {"c": "north"}, "d": [{"e": "prod"}]}

# Bare list items and lists in lists are skipped.
labelref-not-in-list-strings:
  fleet.yaml: |
    helm:
      values:
        a:
        - global.fleet.clusterLabels.env
        - - k: global.fleet.clusterLabels.env
  values:
    oslo: {"a": ["global.fleet.clusterLabels.env", [{"k": "global.fleet.clusterLabels.env"}]]}

# Everything after the prefix is the label name; there is no annotation form.
labelref-missing-or-affixed:
  fleet.yaml: |
    helm:
      values:
        a: global.fleet.clusterLabels.rack
        b: global.fleet.clusterLabels.env.example.org
        c: x-global.fleet.clusterLabels.env
        d: global.fleet.clusterAnnotations.owner
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod}, annotations: {owner: blue}}}
  values:
    oslo: {"a": "", "b": "", "c": "x-global.fleet.clusterLabels.env", "d": "global.fleet.clusterAnnotations.owner"}

# No retyping.
labelref-stays-string:
  fleet.yaml: |
    helm:
      values:
        a: global.fleet.clusterLabels.ver
        b: global.fleet.clusterLabels.country
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {count: '3', ver: '1.10', country: 'no', blank: ''}}}
  values:
    oslo: {"a": "1.10", "b": "no"}

# Dots and slashes are part of the name.
labelref-display-name:
  fleet.yaml: |
    helm:
      values:
        a: global.fleet.clusterLabels.management.cattle.io/cluster-display-name
  clusters:
    - {kind: Cluster, metadata: {name: c-x1, labels: {management.cattle.io/cluster-display-name: harbour}}}
  values:
    c-x1: {"a": "harbour"}

# No deep merge.
templatevalues-replace-whole-key:
  fleet.yaml: |
    helm:
      templateValues:
        db: "host: ${ .ClusterName }"
      values:
        db: {host: a, port: 1}
        keep: 1
  values:
    oslo: {"db": {"host": "oslo"}, "keep": 1}

# Keys are neither paths nor templates; empty output is null.
templatevalues-literal-keys:
  fleet.yaml: |
    helm:
      templateValues:
        db.host: ${ .ClusterName }
        "${ .ClusterName }": "7"
        gone: ${ if false }x${ end }
        ref: global.fleet.clusterLabels.env
  values:
    oslo: {"db.host": "oslo", "${ .ClusterName }": 7, "gone": null, "ref": "global.fleet.clusterLabels.env"}

# A map where a string is required.
templatevalues-must-be-strings:
  fleet.yaml: |
    helm:
      templateValues:
        db:
          host: a
  fails: 'templateValues.db must be a string'

# Root templateValues beat even customized values.
templatevalues-customized:
  fleet.yaml: |
    helm:
      templateValues:
        a: base-a
        b: base-b
    targetCustomizations:
    - clusterName: oslo
      helm:
        values: {a: lost}
        templateValues: {b: "custom-${ .ClusterName }"}
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: lima, labels: {env: dev, zone: south}}}
  values:
    oslo: {"a": "base-a", "b": "custom-oslo"}
    lima: {"a": "base-a", "b": "base-b"}

error-names-the-file-that-won:
  fleet.yaml: |
    helm:
      chart: .
      values: {a: "${ .ClusterName }", hosts: ["${ .ClusterName }"], z: "${ .ClusterName }"}
      valuesFiles: [site.yaml]
  files:
    site.yaml: |
      hosts:
      - fixed
      - ${ .ClusterLabels.rack }
  fails: 'site.yaml:3: hosts[1]: map has no entry for key "rack"'

error-in-the-output-names-its-key:
  fleet.yaml: |
    helm:
      values:
        a: ${ .ClusterName }
        motd: ${ .ClusterAnnotations.motd }
        z: ${ .ClusterName }
  clusters: [{kind: Cluster, metadata: {name: oslo, labels: {a: b}, annotations: {motd: "note: x"}}}]
  fails: "fleet.yaml:4: motd: the result is not valid YAML"

error-in-templatevalues:
  fleet.yaml: |
    helm:
      templateValues:
        db: ${ .Nope }
  fails: "fleet.yaml:3: templateValues.db: map has no entry"

other-dialect-is-hinted-at:
  fleet.yaml: |
    helm:
      values: {a: "{{ .global.fleet.clusterLabels.env }}"}
  warns: --dialect global-fleet

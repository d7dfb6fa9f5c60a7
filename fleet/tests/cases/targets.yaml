# An unmatched cluster still gets the root values.
match-labels:
  fleet.yaml: |
    helm:
      values:
        size: base
    targetCustomizations:
    - clusterSelector: {matchLabels: {env: prod}}
      helm: {values: {size: big}}
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: lima, labels: {env: dev, zone: south}}}
    - {kind: Cluster, metadata: {name: pune, labels: {env: prod, zone: east}}}
  values:
    oslo: {"size": "big"}
    pune: {"size": "big"}
    lima: {"size": "base"}

# Order decides, not specificity.
match-first-wins:
  fleet.yaml: |
    helm:
      values:
        size: base
    targetCustomizations:
    - clusterSelector: {matchLabels: {env: prod}}
      helm: {values: {size: big}}
    - clusterName: oslo
      helm: {values: {size: huge, extra: 1}}
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: lima, labels: {env: dev, zone: south}}}
    - {kind: Cluster, metadata: {name: pune, labels: {env: prod, zone: east}}}
  values:
    oslo: {"size": "big"}
    pune: {"size": "big"}
    lima: {"size": "base"}

# In.
match-in:
  fleet.yaml: |
    helm:
      values:
        size: base
    targetCustomizations:
    - clusterSelector:
        matchExpressions:
        - {key: zone, operator: In, values: [south, east]}
      helm: {values: {size: big}}
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: lima, labels: {env: dev, zone: south}}}
    - {kind: Cluster, metadata: {name: pune, labels: {env: prod, zone: east}}}
  values:
    oslo: {"size": "base"}
    pune: {"size": "big"}
    lima: {"size": "big"}

# NotIn matches an absent label.
match-notin-absent:
  fleet.yaml: |
    helm:
      values:
        size: base
    targetCustomizations:
    - clusterSelector:
        matchExpressions:
        - {key: zone, operator: NotIn, values: [north]}
      helm: {values: {size: big}}
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: lima, labels: {env: dev, zone: south}}}
    - {kind: Cluster, metadata: {name: bare, labels: {env: dev}}}
  values:
    oslo: {"size": "base"}
    lima: {"size": "big"}
    bare: {"size": "big"}

# Exists and DoesNotExist.
match-exists:
  fleet.yaml: |
    helm:
      values:
        size: base
    targetCustomizations:
    - clusterSelector:
        matchExpressions:
        - {key: zone, operator: Exists}
      helm: {values: {size: zoned}}
    - clusterSelector:
        matchExpressions:
        - {key: env, operator: DoesNotExist}
      helm: {values: {size: stray}}
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: bare, labels: {env: dev}}}
    - {kind: Cluster, metadata: {name: lost, labels: {a: b}}}
  values:
    oslo: {"size": "zoned"}
    bare: {"size": "base"}
    lost: {"size": "stray"}

# Unknown operator.
match-bad-operator:
  fleet.yaml: |
    helm:
      values:
        size: base
    targetCustomizations:
    - clusterSelector:
        matchExpressions:
        - {key: zone, operator: Equals, values: [north]}
      helm: {values: {size: big}}
  fails: 'operator "Equals" is not one of'

# In needs values.
match-in-without-values:
  fleet.yaml: |
    helm:
      values:
        size: base
    targetCustomizations:
    - clusterSelector:
        matchExpressions:
        - {key: zone, operator: In}
      helm: {values: {size: big}}
  fails: 'needs values'

# No criteria match nothing; an empty selector matches everything; name is only a title.
match-empty-vs-absent:
  fleet.yaml: |
    helm:
      values:
        size: base
    targetCustomizations:
    - name: oslo
      helm: {values: {size: never}}
    - clusterSelector: null
      helm: {values: {size: never}}
    - clusterSelector: {}
      helm: {values: {size: all}}
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: bare}}
  values:
    oslo: {"size": "all"}
    bare: {"size": "all"}

# clusterName also matches the display name.
match-display-name:
  fleet.yaml: |
    helm:
      values:
        size: base
    targetCustomizations:
    - clusterName: harbour
      helm: {values: {size: big}}
  clusters:
    - {kind: Cluster, metadata: {name: c-x1, labels: {management.cattle.io/cluster-display-name: harbour}}}
    - {kind: Cluster, metadata: {name: harbour, labels: {a: b}}}
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
  values:
    c-x1: {"size": "big"}
    harbour: {"size": "big"}
    oslo: {"size": "base"}

# All criteria must hold.
match-criteria-and:
  fleet.yaml: |
    helm:
      values:
        size: base
    targetCustomizations:
    - clusterSelector: {matchLabels: {env: prod}}
      clusterName: pune
      helm: {values: {size: big}}
    - clusterSelector: {matchLabels: {env: prod}}
      clusterName: lima
      helm: {values: {size: big}}
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: lima, labels: {env: dev, zone: south}}}
    - {kind: Cluster, metadata: {name: pune, labels: {env: prod, zone: east}}}
  values:
    oslo: {"size": "base"}
    pune: {"size": "big"}
    lima: {"size": "base"}

# Selectors see labels that templates do not.
match-hidden-label:
  fleet.yaml: |
    helm:
      values:
        size: base
    targetCustomizations:
    - clusterSelector: {matchLabels: {provider.cattle.io/kind: k3s}}
      helm: {values: {size: small}}
  clusters:
    - {kind: Cluster, metadata: {name: edge, labels: {provider.cattle.io/kind: k3s}}}
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
  values:
    edge: {"size": "small"}
    oslo: {"size": "base"}

# Membership comes from the group selector.
match-group:
  fleet.yaml: |
    helm:
      values:
        size: base
    targetCustomizations:
    - clusterGroup: live
      helm: {values: {size: big}}
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: lima, labels: {env: dev, zone: south}}}
    - {kind: Cluster, metadata: {name: pune, labels: {env: prod, zone: east}}}
    - {kind: ClusterGroup, metadata: {name: live}, spec: {selector: {matchLabels: {env: prod}}}}
  values:
    oslo: {"size": "big"}
    pune: {"size": "big"}
    lima: {"size": "base"}

# The group's own labels are tested.
match-group-selector:
  fleet.yaml: |
    helm:
      values:
        size: base
    targetCustomizations:
    - clusterGroupSelector: {matchLabels: {tier: gold}}
      helm: {values: {size: big}}
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: fake, labels: {tier: gold}}}
    - {kind: ClusterGroup, metadata: {name: cold, labels: {tier: gold}}, spec: {selector: {matchLabels: {zone: north}}}}
  values:
    oslo: {"size": "big"}
    fake: {"size": "base"}

# Both must hold for one group.
match-same-group:
  fleet.yaml: |
    helm:
      values:
        size: base
    targetCustomizations:
    - clusterGroup: live
      clusterGroupSelector: {matchLabels: {tier: gold}}
      helm: {values: {size: big}}
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: ClusterGroup, metadata: {name: live}, spec: {selector: {matchLabels: {env: prod}}}}
    - {kind: ClusterGroup, metadata: {name: cold, labels: {tier: gold}}, spec: {selector: {matchLabels: {zone: north}}}}
  values:
    oslo: {"size": "base"}

# A group without a selector, or in another namespace, has no members.
match-group-membership-edges:
  fleet.yaml: |
    helm:
      values:
        size: base
    targetCustomizations:
    - clusterGroup: none
      helm: {values: {size: a}}
    - clusterGroup: far
      helm: {values: {size: b}}
    - clusterGroup: every
      helm: {values: {size: c}}
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: ClusterGroup, metadata: {name: none}, spec: {}}
    - {kind: ClusterGroup, metadata: {name: far, namespace: elsewhere}, spec: {selector: {}}}
    - {kind: ClusterGroup, metadata: {name: every}, spec: {selector: {}}}
  values:
    oslo: {"size": "c"}

# Entries under targets act as earlier customizations.
match-old-targets-key:
  fleet.yaml: |
    targets:
    - clusterName: oslo
      helm: {values: {size: old}}
    targetCustomizations:
    - clusterSelector: {}
      helm: {values: {size: new}}
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: lima, labels: {env: dev, zone: south}}}
  values:
    oslo: {"size": "old"}
    lima: {"size": "new"}

# The cluster is left out.
donotdeploy:
  fleet.yaml: |
    helm:
      values:
        size: base
    targetCustomizations:
    - clusterName: oslo
      doNotDeploy: true
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: lima, labels: {env: dev, zone: south}}}
  values:
    lima: {"size": "base"}

# Only the first match is consulted.
donotdeploy-shadowed:
  fleet.yaml: |
    helm:
      values:
        size: base
    targetCustomizations:
    - clusterSelector: {matchLabels: {env: prod}}
      helm: {values: {size: big}}
    - clusterName: oslo
      doNotDeploy: true
  values:
    oslo: {"size": "big"}

# A skipped cluster cannot fail.
donotdeploy-skips-template:
  fleet.yaml: |
    helm:
      values:
        a: ${ .ClusterLabels.rack }
    targetCustomizations:
    - clusterName: oslo
      doNotDeploy: true
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: lima, labels: {rack: r7}}}
  values:
    lima: {"a": "r7"}

# No output is not an error.
donotdeploy-everything:
  fleet.yaml: |
    helm:
      values:
        size: base
    targetCustomizations:
    - clusterSelector: {}
      doNotDeploy: true
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: lima, labels: {env: dev, zone: south}}}
    - {kind: Cluster, metadata: {name: pune, labels: {env: prod, zone: east}}}
  values: {}

# A customization never widens the target set.
override-targets:
  fleet.yaml: |
    helm:
      values:
        size: base
    overrideTargets:
    - clusterSelector: {matchLabels: {env: prod}}
    targetCustomizations:
    - clusterName: lima
      helm: {values: {size: small}}
    - clusterName: pune
      helm: {values: {size: big}}
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: lima, labels: {env: dev, zone: south}}}
    - {kind: Cluster, metadata: {name: pune, labels: {env: prod, zone: east}}}
  values:
    oslo: {"size": "base"}
    pune: {"size": "big"}

# Targets are alternatives.
override-targets-group:
  fleet.yaml: |
    helm:
      values:
        size: base
    overrideTargets:
    - clusterGroup: cold
    - clusterName: lima
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: lima, labels: {env: dev, zone: south}}}
    - {kind: Cluster, metadata: {name: pune, labels: {env: prod, zone: east}}}
    - {kind: ClusterGroup, metadata: {name: cold}, spec: {selector: {matchLabels: {zone: north}}}}
  values:
    oslo: {"size": "base"}
    lima: {"size": "base"}

# Later matches win.
allmatches-order:
  fleet.yaml: |
    targetCustomizationMode: AllMatches
    helm:
      values:
        size: base
    targetCustomizations:
    - clusterSelector: {matchLabels: {env: prod}}
      helm: {values: {size: big, ha: true}}
    - clusterName: oslo
      helm: {values: {size: huge}}
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: lima, labels: {env: dev, zone: south}}}
    - {kind: Cluster, metadata: {name: pune, labels: {env: prod, zone: east}}}
  values:
    oslo: {"size": "huge", "ha": true}
    pune: {"size": "big", "ha": true}
    lima: {"size": "base"}

# Any match can veto.
allmatches-donotdeploy:
  fleet.yaml: |
    targetCustomizationMode: AllMatches
    helm:
      values:
        size: base
    targetCustomizations:
    - clusterSelector: {matchLabels: {env: prod}}
      helm: {values: {size: big}}
    - clusterName: oslo
      doNotDeploy: true
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: lima, labels: {env: dev, zone: south}}}
    - {kind: Cluster, metadata: {name: pune, labels: {env: prod, zone: east}}}
  values:
    pune: {"size": "big"}
    lima: {"size": "base"}

# Both can be customized.
release-customized:
  fleet.yaml: |
    helm: {releaseName: shop}
    targetCustomizations:
    - clusterName: oslo
      defaultNamespace: north
      helm: {releaseName: shop-n}
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod, zone: north}}}
    - {kind: Cluster, metadata: {name: lima, labels: {env: dev, zone: south}}}
  values:
    oslo: {}
    lima: {}
  releases:
    oslo: north/shop-n
    lima: default/shop

# namespace beats defaultNamespace; the bundle name is the fallback release name.
release-namespace-wins:
  fleet.yaml: |
    name: till
    namespace: hard
    targetCustomizations:
    - clusterName: oslo
      defaultNamespace: soft
  values:
    oslo: {}
  releases:
    oslo: hard/till

# A dot becomes a dash and adds a hash.
release-name-cleaned:
  fleet.yaml: |
    name: shop.web
  values:
    oslo: {}
  releases:
    oslo: default/shop-web-57ad33e4

# Cut to 53 characters.
release-name-shortened:
  fleet.yaml: |
    name: warehousewarehousewarehousewarehousewarehousewarehousewarehouse
  values:
    oslo: {}
  releases:
    oslo: default/warehousewarehousewarehousewarehousewarehousewa-ad869

# Taken literally and rejected by the Bundle schema.
release-not-templated:
  fleet.yaml: |
    helm:
      releaseName: shop-${ .ClusterName }
  fails: 'releaseName is not templated'

# A GitRepo reaches only its own workspace, names the release, and can force the namespace.
gitrepo-decides:
  fleet.yaml: |
    targetCustomizations:
    - {clusterSelector: {}, namespace: mine}
  gitrepo: {kind: GitRepo, metadata: {name: apps, namespace: fleet-default}, spec: {targetNamespace: forced, targets: [{clusterSelector: {matchLabels: {env: prod}}}]}}
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod}}}
    - {kind: Cluster, metadata: {name: lima, labels: {env: dev}}}
    - {kind: Cluster, metadata: {name: far, namespace: elsewhere, labels: {env: prod}}}
  releases: {oslo: forced/apps-bundle}

gitrepo-without-targets:
  gitrepo: {kind: GitRepo, metadata: {name: apps}}
  clusters:
    - {kind: Cluster, metadata: {name: oslo, labels: {env: prod}}}
    - {kind: Cluster, metadata: {name: lima, labels: {env: dev}}}
    - {kind: ClusterGroup, metadata: {name: default}, spec: {selector: {matchLabels: {env: dev}}}}
  releases: {lima: default/apps-bundle}

# With an empty list, the customizations become the targets.
override-targets-empty:
  fleet.yaml: |
    overrideTargets: []
    targetCustomizations: [{clusterName: lima}]
  clusters: [{kind: Cluster, metadata: {name: oslo}}, {kind: Cluster, metadata: {name: lima}}]
  releases: {lima: default/bundle}
  warns: no labels

namesakes-in-two-workspaces:
  clusters: [{kind: Cluster, metadata: {name: oslo, namespace: a}}, {kind: Cluster, metadata: {name: oslo, namespace: b}}]
  releases: {a/oslo: default/bundle, b/oslo: default/bundle}

cluster-given-twice:
  clusters: [{kind: Cluster, metadata: {name: oslo}}, {kind: Cluster, metadata: {name: oslo}}]
  fails: "clusters.yaml:1: a second Cluster oslo"

cluster-name-is-no-path:
  clusters: [{kind: Cluster, metadata: {name: ../oslo}}]
  fails: invalid metadata.name

clusters-of-another-api:
  clusters: [{apiVersion: provisioning.cattle.io/v1, kind: Cluster, metadata: {name: oslo}}]
  fails: no Cluster of fleet.cattle.io

misspelt-kind:
  clusters: [{kind: Cluster, metadata: {name: oslo}}, {kind: cluster, metadata: {name: lima}}]
  warns: skipping the kind "cluster"

selector-without-matchlabels:
  fleet.yaml: |
    targetCustomizations:
    - {clusterSelector: {env: dev}, defaultNamespace: dev}
  releases: {oslo: dev/bundle}
  warns: "fleet.yaml:2: Fleet ignores env in clusterSelector"

selector-with-invalid-value:
  fleet.yaml: |
    targetCustomizations:
    - clusterSelector: {matchLabels: {env: "prod, dev"}}
  fails: "fleet.yaml:2: invalid label value"

# Criteria are converted to strings, and options are not.
selector-converts-booleans:
  fleet.yaml: |
    targetCustomizations:
    - {clusterSelector: {matchLabels: {edge: yes}}, defaultNamespace: edge}
  clusters: [{kind: Cluster, metadata: {name: oslo, labels: {edge: "true"}}}]
  releases: {oslo: edge/bundle}

version-must-be-quoted:
  fleet.yaml: |
    helm: {version: 1.10}
  fails: 'fleet.yaml:1: version must be a string: write "1.10"'

misspelt-key:
  fleet.yaml: |
    targetCustomisations: []
  warns: did you mean targetCustomizations?

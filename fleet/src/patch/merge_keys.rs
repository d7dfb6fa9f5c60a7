//! Which lists of Kubernetes' own kinds are merged by a patch. The facts are from its OpenAPI document.

use serde_json::Value;

/// The groups in client-go's scheme, which is what Fleet asks.
#[rustfmt::skip]
const BUILT_IN_GROUPS: &[&str] = &[
    "", "admissionregistration.k8s.io", "apps", "authentication.k8s.io", "authorization.k8s.io", "autoscaling", "batch",
    "certificates.k8s.io", "coordination.k8s.io", "discovery.k8s.io", "events.k8s.io", "extensions",
    "flowcontrol.apiserver.k8s.io", "internal.apiserver.k8s.io", "networking.k8s.io", "node.k8s.io", "policy",
    "rbac.authorization.k8s.io", "resource.k8s.io", "scheduling.k8s.io", "storage.k8s.io", "storagemigration.k8s.io",
];

pub(super) fn is_built_in(object: &Value) -> bool {
    let group = object["apiVersion"].as_str().map(|version| version.split_once('/').map_or("", |(group, _)| group));
    object["kind"].is_string() && group.is_some_and(|group| BUILT_IN_GROUPS.contains(&group))
}

/// What a patch does to a field that the object has too.
pub(super) enum Strategy {
    /// Maps merge, and lists are replaced.
    Plain,
    /// Even a map is replaced.
    Replace,
    /// A list of plain values gains the patch's.
    Union,
    /// The maps of a list merge where they agree in this field.
    MergeBy(&'static str),
}

/// The strategy for `field` of the map under `parent`, which is empty at the top of an object of `kind`.
pub(super) fn strategy(kind: &str, parent: &str, field: &str) -> Strategy {
    let in_container = matches!(parent, "containers" | "initContainers" | "ephemeralContainers");
    Strategy::MergeBy(match (kind, parent, field) {
        (_, "metadata", "finalizers") | ("Node", "spec", "podCIDRs") => return Strategy::Union,
        ("PodDisruptionBudget", "spec", "selector") => return Strategy::Replace,
        (_, "metadata", "ownerReferences") => "uid",
        (_, "spec", "containers" | "initContainers" | "ephemeralContainers" | "volumes" | "imagePullSecrets")
        | (_, "spec", "resourceClaims" | "schedulingGates")
        | (_, "spec" | "webhooks", "matchConditions")
        | (_, "", "webhooks")
        | ("ServiceAccount", "", "secrets")
        | ("CSINode", "spec", "drivers")
        | ("ValidatingAdmissionPolicy", "spec", "variables") => "name",
        (_, "spec", "hostAliases") => "ip",
        (_, "spec", "topologySpreadConstraints") => "topologyKey",
        ("Service", "spec", "ports") => "port",
        (_, _, "env") if in_container => "name",
        (_, _, "ports") if in_container => "containerPort",
        (_, _, "volumeMounts") if in_container => "mountPath",
        (_, _, "volumeDevices") if in_container => "devicePath",
        _ => return Strategy::Plain,
    })
}

//! `.Capabilities`

use std::ops::RangeInclusive;
use std::str::FromStr;

use whelm_engine::{Field, Func, List, Object, This, Value, funcs};

use crate::{Behaviours, Error, HelmVersion, Options};

/// The API versions that Helm knows without a cluster, in its order.
#[rustfmt::skip]
const API_VERSIONS: &[&str] = &[
    "v1", "admissionregistration.k8s.io/v1", "admissionregistration.k8s.io/v1alpha1",
    "admissionregistration.k8s.io/v1beta1", "internal.apiserver.k8s.io/v1alpha1", "apps/v1", "apps/v1beta1",
    "apps/v1beta2", "authentication.k8s.io/v1", "authentication.k8s.io/v1alpha1", "authentication.k8s.io/v1beta1",
    "authorization.k8s.io/v1", "authorization.k8s.io/v1beta1", "autoscaling/v1", "autoscaling/v2",
    "autoscaling/v2beta1", "autoscaling/v2beta2", "batch/v1", "batch/v1beta1", "certificates.k8s.io/v1",
    "certificates.k8s.io/v1beta1", "certificates.k8s.io/v1alpha1", "coordination.k8s.io/v1alpha2",
    "coordination.k8s.io/v1beta1", "coordination.k8s.io/v1", "discovery.k8s.io/v1", "discovery.k8s.io/v1beta1",
    "events.k8s.io/v1", "events.k8s.io/v1beta1", "extensions/v1beta1", "flowcontrol.apiserver.k8s.io/v1",
    "flowcontrol.apiserver.k8s.io/v1beta1", "flowcontrol.apiserver.k8s.io/v1beta2",
    "flowcontrol.apiserver.k8s.io/v1beta3", "networking.k8s.io/v1", "networking.k8s.io/v1beta1", "node.k8s.io/v1",
    "node.k8s.io/v1alpha1", "node.k8s.io/v1beta1", "policy/v1", "policy/v1beta1", "rbac.authorization.k8s.io/v1",
    "rbac.authorization.k8s.io/v1beta1", "rbac.authorization.k8s.io/v1alpha1", "resource.k8s.io/v1",
    "resource.k8s.io/v1beta2", "resource.k8s.io/v1beta1", "resource.k8s.io/v1alpha3", "scheduling.k8s.io/v1alpha2",
    "scheduling.k8s.io/v1alpha1", "scheduling.k8s.io/v1beta1", "scheduling.k8s.io/v1", "storage.k8s.io/v1beta1",
    "storage.k8s.io/v1", "storage.k8s.io/v1alpha1", "storagemigration.k8s.io/v1beta1",
    "storagemigration.k8s.io/v1alpha1", "apiextensions.k8s.io/v1beta1", "apiextensions.k8s.io/v1",
];

/// Those that only some releases of Kubernetes 1.x have.
const PASSING_API_VERSIONS: &[(&str, RangeInclusive<u8>)] = &[
    ("autoscaling/v2beta1", 34..=35),
    ("autoscaling/v2beta2", 34..=35),
    ("scheduling.k8s.io/v1alpha2", 36..=36),
    ("scheduling.k8s.io/v1alpha1", 34..=35),
    ("storagemigration.k8s.io/v1beta1", 35..=36),
    ("storagemigration.k8s.io/v1alpha1", 34..=34),
];

/// A Kubernetes version, as `--kube-version` takes it: `1.30`, `v1.30.2` or `1.30.2-gke.1`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KubeVersion {
    /// With its suffix, and always with a `v`.
    given: String,
    numbers: Vec<u64>,
}

impl KubeVersion {
    /// The version that is set, or else Helm's own.
    pub(crate) fn of(options: &Options, helm: HelmVersion) -> Self {
        let minor = helm.behaviours().kubernetes_minor;
        let default = || Self { given: format!("v1.{minor}.0"), numbers: vec![1, minor.into(), 0] };
        options.kube_version.clone().unwrap_or_else(default)
    }

    /// The numbers alone, after a `v`.
    pub(crate) fn plain(&self) -> String {
        format!("v{}", self.numbers.iter().map(u64::to_string).collect::<Vec<_>>().join("."))
    }
}

impl FromStr for KubeVersion {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let bare = text.trim_ascii_start();
        let bare = bare.strip_prefix('v').unwrap_or(bare);
        let dotted = bare.split(|next: char| next != '.' && !next.is_ascii_digit()).next().unwrap_or_default();
        let numbers: Result<Vec<u64>, _> =
            dotted.split('.').take_while(|part| !part.is_empty()).map(str::parse).collect();
        let is_padded = dotted.starts_with('0') && !dotted.starts_with("0.");
        match numbers {
            Ok(numbers) if numbers.len() >= 2 && !is_padded && !bare.contains('\n') => {
                Ok(Self { given: format!("v{}", text.strip_prefix('v').unwrap_or(text)), numbers })
            }
            _ => Err(Error::Usage(format!("invalid kube version '{text}': expected one such as 1.30 or v1.30.2"))),
        }
    }
}

pub(crate) fn capabilities(options: &Options, helm: HelmVersion) -> Value {
    let Behaviours { has_helm_4_objects: is_helm_4, keeps_vendor_suffix, kubernetes_minor, .. } = helm.behaviours();
    let (version, added, kubernetes_minor) =
        (KubeVersion::of(options, helm), options.api_versions.clone(), Some(kubernetes_minor));
    Value::object(Capabilities {
        kubernetes: Value::object(Kubernetes {
            version,
            is_helm_4,
            keeps_vendor_suffix,
            is_addressable: true,
            is_copy: false,
        }),
        api_versions: Value::object(VersionSet { added, kubernetes_minor, is_helm_4 }),
        helm: Value::object(BuildInfo { helm, build: None }),
        is_helm_4,
    })
}

#[derive(Clone)]
struct Capabilities {
    kubernetes: Value,
    api_versions: Value,
    helm: Value,
    is_helm_4: bool,
}

impl Object for Capabilities {
    fn type_name(&self) -> &'static str {
        if self.is_helm_4 { "*common.Capabilities" } else { "*chartutil.Capabilities" }
    }

    fn fields(&self) -> Vec<Field> {
        vec![
            Field::new("KubeVersion", &self.kubernetes),
            Field::new("APIVersions", &self.api_versions),
            Field::new("HelmVersion", &self.helm),
        ]
    }

    fn methods(&self) -> &'static [Func] {
        fn copy(this: This<Capabilities>) -> Value {
            Value::object(this.0.clone())
        }
        funcs! { "Copy" => copy }
    }

    fn copied(&self) -> Option<Value> {
        Some(Value::object(Self { kubernetes: self.kubernetes.downcast::<Kubernetes>()?.copied()?, ..self.clone() }))
    }
}

#[derive(Clone)]
struct Kubernetes {
    version: KubeVersion,
    is_helm_4: bool,
    keeps_vendor_suffix: bool,
    /// The methods belong to the pointer, so they are lost on the way through a function.
    is_addressable: bool,
    /// `deepCopy` loses the unexported field.
    is_copy: bool,
}

impl Kubernetes {
    fn full(&self) -> String {
        if self.keeps_vendor_suffix { self.version.given.clone() } else { self.version.plain() }
    }

    fn normalized(&self) -> String {
        if self.is_copy { self.full() } else { self.version.plain() }
    }
}

impl Object for Kubernetes {
    fn type_name(&self) -> &'static str {
        if self.is_helm_4 { "common.KubeVersion" } else { "chartutil.KubeVersion" }
    }

    fn fields(&self) -> Vec<Field> {
        let mut fields = vec![Field::new("Version", self.full())];
        if self.keeps_vendor_suffix {
            fields.push(Field::new("normalizedVersion", if self.is_copy { String::new() } else { self.normalized() }));
        }
        let numbers = ["Major", "Minor"].into_iter().zip(&self.version.numbers);
        fields.extend(numbers.map(|(name, number)| Field::new(name, number.to_string())));
        fields
    }

    fn methods(&self) -> &'static [Func] {
        fn git_version(this: This<Kubernetes>) -> String {
            this.full()
        }
        fn string(this: This<Kubernetes>) -> String {
            this.normalized()
        }
        if !self.is_addressable {
            return &[];
        }
        funcs! { "GitVersion" => git_version, "String" => string }
    }

    fn printed(&self) -> Option<Vec<u8>> {
        self.is_addressable.then(|| self.normalized().into())
    }

    fn passed(&self) -> Option<Value> {
        self.is_addressable.then(|| Value::object(Self { is_addressable: false, ..self.clone() }))
    }

    fn copied(&self) -> Option<Value> {
        Some(Value::object(Self { is_copy: true, ..self.clone() }))
    }
}

struct VersionSet {
    added: Vec<String>,
    /// Whose built-in versions come first, if any.
    kubernetes_minor: Option<u8>,
    is_helm_4: bool,
}

impl VersionSet {
    fn is_built_in(&self, name: &str) -> bool {
        let lifetime = PASSING_API_VERSIONS.iter().find(|(passing, _)| *passing == name);
        self.kubernetes_minor.is_some_and(|minor| lifetime.is_none_or(|(_, minors)| minors.contains(&minor)))
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let built_in = API_VERSIONS.iter().copied().filter(|name| self.is_built_in(name));
        built_in.chain(self.added.iter().map(String::as_str))
    }
}

impl Object for VersionSet {
    fn type_name(&self) -> &'static str {
        if self.is_helm_4 { "common.VersionSet" } else { "chartutil.VersionSet" }
    }

    fn methods(&self) -> &'static [Func] {
        fn has(this: This<VersionSet>, name: &[u8]) -> bool {
            let is_it = |known: &str| known.as_bytes() == name;
            API_VERSIONS.iter().any(|known| is_it(known) && this.is_built_in(known))
                || this.added.iter().any(|added| is_it(added))
        }
        funcs! { "Has" => has }
    }

    fn underlying(&self) -> Option<Value> {
        Some(List::of_strings(self.names()).into())
    }

    fn sliced(&self, part: List) -> Value {
        let added = part.items().iter().filter_map(Value::as_str).map(ToString::to_string).collect();
        Value::object(Self { added, kubernetes_minor: None, is_helm_4: self.is_helm_4 })
    }
}

/// The commit and the Go version belong to one build of Helm, so they only have the right shape.
pub(crate) struct BuildInfo {
    pub helm: HelmVersion,
    /// What follows the version's plus sign.
    pub build: Option<&'static str>,
}

impl Object for BuildInfo {
    fn type_name(&self) -> &'static str {
        "version.BuildInfo"
    }

    fn fields(&self) -> Vec<Field> {
        let behaviours = self.helm.behaviours();
        let build = self.build.map(|build| format!("+{build}")).unwrap_or_default();
        let mut fields = vec![
            Field::new("Version", format!("v{}{build}", self.helm)).tagged("version,omitempty"),
            Field::new("GitCommit", "0".repeat(40)).tagged("git_commit,omitempty"),
            Field::new("GitTreeState", "clean").tagged("git_tree_state,omitempty"),
            Field::new("GoVersion", "go0.0.0").tagged("go_version,omitempty"),
        ];
        if behaviours.has_helm_4_objects {
            let client = format!("v1.{}", behaviours.kubernetes_minor);
            fields.push(Field::new("KubeClientVersion", client).tagged("kube_client_version,omitempty"));
        }
        fields
    }
}

//! `.Chart`: a struct in Helm 3, and a map of the same fields in Helm 4.

use whelm_engine::{Entries, Field, List, ListType, Map, MapType, Object, Value};

use crate::values::{Node, Requirement};

const DEPENDENCY: &str = "*chart.Dependency";

pub(crate) fn chart(node: &Node, is_root: bool) -> Value {
    let style = if node.chart.behaviours().has_helm_4_objects { Style::Maps } else { Style::Structs };
    let (fields, is_root) = (style.metadata(node), Field::new("IsRoot", is_root));
    let promoted = fields.iter().cloned().chain([is_root.clone()]).collect();
    match style {
        Style::Maps => style.record("", promoted),
        Style::Structs => {
            let embedded = vec![Field::new("Metadata", style.record("chart.Metadata", fields)), is_root];
            Value::object(Embedding { embedded, promoted })
        }
    }
}

#[derive(Clone, Copy)]
enum Style {
    Maps,
    Structs,
}

impl Style {
    fn metadata(self, node: &Node) -> Vec<Field> {
        let metadata = node.chart.metadata();
        let maintainers = metadata.maintainers.as_ref().map(|maintainers| {
            maintainers.iter().map(|maintainer| {
                let fields = vec![
                    Field::new("Name", &*maintainer.name).tagged("name,omitempty"),
                    Field::new("Email", &*maintainer.email).tagged("email,omitempty"),
                    Field::new("URL", &*maintainer.url).tagged("url,omitempty"),
                ];
                self.record("*chart.Maintainer", fields)
            })
        });
        let annotations = metadata.annotations.as_ref().map_or(Map::nil(MapType::STRINGS), |annotations| {
            Map::typed(MapType::STRINGS, annotations.iter().map(|(key, text)| (&**key, &**text)).collect())
        });
        let requirements = node.requirements.borrow();
        let dependencies = requirements.as_ref().map(|all| all.iter().map(|one| self.dependency(one)));
        vec![
            Field::new("Name", node.name).tagged("name,omitempty"),
            Field::new("Home", &*metadata.home).tagged("home,omitempty"),
            Field::new("Sources", self.strings(&metadata.sources)).tagged("sources,omitempty"),
            Field::new("Version", &*metadata.version).tagged("version,omitempty"),
            Field::new("Description", &*metadata.description).tagged("description,omitempty"),
            Field::new("Keywords", self.strings(&metadata.keywords)).tagged("keywords,omitempty"),
            Field::new("Maintainers", self.list(ListType("[]*chart.Maintainer"), maintainers))
                .tagged("maintainers,omitempty"),
            Field::new("Icon", &*metadata.icon).tagged("icon,omitempty"),
            Field::new("APIVersion", &*metadata.api_version).tagged("apiVersion,omitempty"),
            Field::new("Condition", &*metadata.condition).tagged("condition,omitempty"),
            Field::new("Tags", &*metadata.tags).tagged("tags,omitempty"),
            Field::new("AppVersion", &*metadata.app_version).tagged("appVersion,omitempty"),
            Field::new("Deprecated", metadata.deprecated).tagged("deprecated,omitempty"),
            Field::new("Annotations", annotations).tagged("annotations,omitempty"),
            Field::new("KubeVersion", &*metadata.kube_version).tagged("kubeVersion,omitempty"),
            Field::new("Dependencies", self.list(ListType("[]*chart.Dependency"), dependencies))
                .tagged("dependencies,omitempty"),
            Field::new("Type", &*metadata.chart_type).tagged("type,omitempty"),
        ]
    }

    fn dependency(self, requirement: &Requirement) -> Value {
        let declared = requirement.declared;
        let imports = declared.imports().filter(|_| requirement.import_rounds.get() < 2);
        let imports = imports.map(|import| Entries::from_iter([("child", import.child), ("parent", import.parent)]));
        let mut imports = imports.map(|entries| Map::typed(MapType::STRINGS, entries).into()).peekable();
        let imports = imports.peek().is_some().then_some(imports);
        let fields = vec![
            Field::new("Name", requirement.name.get()).tagged("name"),
            Field::new("Version", &*declared.version).tagged("version,omitempty"),
            Field::new("Repository", &*declared.repository).tagged("repository"),
            Field::new("Condition", &*declared.condition).tagged("condition,omitempty"),
            Field::new("Tags", self.strings(&declared.tags)).tagged("tags,omitempty"),
            Field::new("Enabled", requirement.enabled.get()).tagged("enabled,omitempty"),
            Field::new("ImportValues", self.list(ListType::ANY, imports)).tagged("import-values,omitempty"),
            Field::new("Alias", &*declared.alias).tagged("alias,omitempty"),
        ];
        self.record(DEPENDENCY, fields)
    }

    fn record(self, type_name: &'static str, fields: Vec<Field>) -> Value {
        match self {
            Self::Maps => Map::from_iter(fields.into_iter().map(|field| (field.name, field.value))).into(),
            Self::Structs => Value::object(Struct { type_name, fields }),
        }
    }

    fn strings(self, texts: &Option<Vec<String>>) -> List {
        self.list(ListType::STRINGS, texts.as_ref().map(|texts| texts.iter().map(|text| text.as_str().into())))
    }

    fn list(self, list_type: ListType, items: Option<impl Iterator<Item = Value>>) -> List {
        match (self, items) {
            (Self::Maps, items) => items.into_iter().flatten().collect(),
            (Self::Structs, Some(items)) => List::typed(list_type, items.collect()),
            (Self::Structs, None) => List::nil(list_type),
        }
    }
}

struct Struct {
    type_name: &'static str,
    fields: Vec<Field>,
}

impl Object for Struct {
    fn type_name(&self) -> &'static str {
        self.type_name
    }

    fn fields(&self) -> Vec<Field> {
        self.fields.clone()
    }

    fn has_yaml_tags(&self) -> bool {
        self.type_name == DEPENDENCY
    }
}

/// A struct that embeds the metadata, whose fields are its own to templates and to JSON, but not to `printf`.
struct Embedding {
    embedded: Vec<Field>,
    promoted: Vec<Field>,
}

impl Object for Embedding {
    fn type_name(&self) -> &'static str {
        "struct { chart.Metadata; IsRoot bool }"
    }

    fn fields(&self) -> Vec<Field> {
        self.embedded.clone()
    }

    fn field(&self, name: &[u8]) -> Option<Value> {
        let mut all = self.promoted.iter().chain(&self.embedded);
        all.find(|field| field.name.as_bytes() == name).map(|field| field.value.clone())
    }

    fn marshalled(&self) -> Option<Value> {
        Some(Style::Structs.record(self.type_name(), self.promoted.clone()))
    }
}

//! Which subcharts a release has, under which names, and the values that they end up with.
//!
//! Helm edits its loaded charts to get there, copying some parts and sharing others, and the sharing shows in the
//! output. This tree has the same shape, beside a [`Chart`] that stays untouched.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use foldhash::{HashSet, HashSetExt};
use whelm_engine::{Context, Entries, Map, Str, Value};
use whelm_semver::{Constraint, Version};

use super::coalesce::{self, Coalescer, GLOBAL, Nulls, lookup};
use crate::{Behaviours, Chart, Dependency, Error, Observer, Result};

/// Aliases of aliases multiply.
const MOST_CHARTS: usize = 20_000;

pub(crate) type NodeId = usize;
pub(crate) const ROOT: NodeId = 0;

pub(crate) struct Tree<'c> {
    nodes: Vec<Node<'c>>,
    /// Default values, which nodes share until one of them imports.
    defaults: Vec<Map>,
    behaviours: Behaviours,
}

/// One use of a chart.
#[derive(Clone)]
pub(crate) struct Node<'c> {
    pub chart: &'c Chart,
    /// The chart's name, or its alias.
    pub name: &'c str,
    pub children: Vec<NodeId>,
    /// `None` is not the same as an empty list: it switches off all conditions and aliases below.
    pub requirements: Rc<RefCell<Option<Vec<Rc<Requirement<'c>>>>>>,
    /// The last node to adopt this one, which is not always the one that lists it among its children.
    parent: Option<NodeId>,
    defaults: usize,
}

/// A declared dependency, as far as it has been processed.
#[derive(Clone)]
pub(crate) struct Requirement<'c> {
    pub declared: &'c Dependency,
    pub name: Cell<&'c str>,
    pub enabled: Cell<bool>,
    /// Only the first round imports, and the second empties the list that `.Chart` shows.
    pub import_rounds: Cell<usize>,
}

impl<'c> Tree<'c> {
    /// Applies aliases, conditions, tags and imports, and fills in `values` with every enabled chart's defaults.
    pub(crate) fn resolve(
        cx: &Context,
        chart: &'c Chart,
        values: &Map,
        warnings: &mut Vec<String>,
        observer: &mut dyn Observer,
    ) -> Result<Self> {
        let behaviours = chart.behaviours();
        let mut tree = Self { nodes: Vec::new(), defaults: Vec::new(), behaviours };
        let mut words = HashSet::new();
        words.extend([GLOBAL, "tags"].map(str::as_bytes));
        tree.add(cx, chart, None, &mut words, observer)?;

        let mut coalescer = Coalescer { cx, behaviours: &behaviours, path: Vec::new(), warnings: Vec::new() };
        tree.choose_subcharts(ROOT, values, "", &words, &mut coalescer)?;
        coalescer.warnings.clear();
        tree.import_values(ROOT, &mut coalescer)?;

        // The last use of each chart's defaults needs no copy.
        let mut uses = vec![0; tree.defaults.len()];
        tree.visit(ROOT, &mut |node| uses[node.defaults] += 1);
        tree.coalesce(ROOT, values, Nulls::Delete, &mut coalescer, &mut |at| {
            uses[at] -= 1;
            if uses[at] == 0 { Ok(tree.defaults[at].clone()) } else { coalesce::copy(cx, &tree.defaults[at]) }
        })?;
        coalescer.warnings.sort();
        coalescer.warnings.dedup();
        warnings.append(&mut coalescer.warnings);
        Ok(tree)
    }

    pub(crate) fn node(&self, id: NodeId) -> &Node<'c> {
        &self.nodes[id]
    }

    /// The folder that names the chart's templates, such as `app/charts/db`.
    pub(crate) fn path(&self, id: NodeId) -> String {
        let Node { parent, name, .. } = self.nodes[id];
        parent.map_or(name.into(), |parent| format!("{}/charts/{name}", self.path(parent)))
    }

    fn visit(&self, id: NodeId, action: &mut impl FnMut(&Node)) {
        action(&self.nodes[id]);
        self.nodes[id].children.iter().for_each(|&child| self.visit(child, action));
    }

    /// Adds a chart and all below it. `words` collects every key that can decide which of them are enabled.
    fn add(
        &mut self,
        cx: &Context,
        chart: &'c Chart,
        parent: Option<NodeId>,
        words: &mut HashSet<&'c [u8]>,
        observer: &mut dyn Observer,
    ) -> Result<NodeId> {
        let metadata = chart.metadata();
        words.insert(metadata.name.as_bytes());
        let requirement = |declared: &'c Dependency| {
            let keys = declared.condition.trim().split([',', '.']).chain(declared.alias.split('.'));
            words.extend(keys.chain(declared.tags.iter().flatten().map(String::as_str)).map(str::as_bytes));
            let (name, enabled) = (declared.name.as_str().into(), declared.enabled.into());
            Rc::new(Requirement { declared, name, enabled, import_rounds: 0.into() })
        };
        let requirements = metadata.dependencies.as_ref().map(|declared| declared.iter().map(requirement).collect());
        let (requirements, defaults) = (Rc::new(RefCell::new(requirements)), self.defaults.len());
        self.defaults.push(chart.default_values(cx, observer)?);
        // A dot in a name makes it a path when conditions are looked up.
        words.extend(metadata.name.split('.').map(str::as_bytes));
        let id =
            self.push(Node { chart, name: &metadata.name, children: Vec::new(), requirements, parent, defaults })?;
        for subchart in chart.subcharts() {
            let child = self.add(cx, subchart, Some(id), words, observer)?;
            self.nodes[id].children.push(child);
        }
        Ok(id)
    }

    fn push(&mut self, node: Node<'c>) -> Result<NodeId> {
        if self.nodes.len() == MOST_CHARTS {
            return Err(Error::Usage(format!("the release has more than the limit of {MOST_CHARTS} subcharts")));
        }
        self.nodes.push(node);
        Ok(self.nodes.len() - 1)
    }

    fn adopt(&mut self, parent: NodeId, children: Vec<NodeId>) {
        children.iter().for_each(|&child| self.nodes[child].parent = Some(parent));
        self.nodes[parent].children = children;
    }

    /// Gives each declared dependency its own node, and drops those that tags and conditions disable.
    ///
    /// Helm coalesces all values for this, once for every chart. Keys do not affect each other, so doing it for
    /// those in `words` alone gives the same answers, and the same errors.
    fn choose_subcharts(
        &mut self,
        id: NodeId,
        values: &Map,
        prefix: &str,
        words: &HashSet<&[u8]>,
        coalescer: &mut Coalescer,
    ) -> Result<()> {
        let Some(mut requirements) = self.nodes[id].requirements.borrow().clone() else { return Ok(()) };
        let present = self.nodes[id].children.clone();
        let mut children = present.clone();
        children.retain(|&child| !requirements.iter().any(|wanted| self.satisfies(child, wanted)));
        for wanted in &requirements {
            let alias = Some(wanted.declared.alias.as_str()).filter(|alias| !alias.is_empty());
            if let Some(&found) = present.iter().find(|&&child| self.satisfies(child, wanted)) {
                children.push(self.duplicate(found, alias)?);
            }
            wanted.name.set(alias.unwrap_or(wanted.name.get()));
        }
        self.adopt(id, children.clone());

        let cx = coalescer.cx;
        let values = only_keys(cx, values, words)?;
        self.coalesce(id, &values, Nulls::Delete, coalescer, &mut |at| only_keys(cx, &self.defaults[at], words))?;
        requirements.iter().for_each(|wanted| wanted.enabled.set(is_enabled(wanted.declared, &values, prefix)));
        let disabled = requirements.iter().filter(|wanted| !wanted.enabled.get());
        let disabled: HashSet<_> = disabled.map(|wanted| wanted.name.get()).collect();
        children.retain(|&child| !disabled.contains(self.nodes[child].name));
        requirements.retain(|wanted| !disabled.contains(wanted.name.get()));

        for &child in &children {
            let prefix = format!("{prefix}{}.", self.nodes[child].name);
            let values = if id == ROOT { self.values_that_concern(child, &values) } else { values.clone() };
            self.choose_subcharts(child, &values, &prefix, words, coalescer)?;
        }
        self.nodes[id].requirements.replace(Some(requirements).filter(|left| !left.is_empty()));
        self.adopt(id, children);
        Ok(())
    }

    /// Helm hands every subchart all of the top chart's values to choose by, where it can read only these.
    fn values_that_concern(&self, id: NodeId, values: &Map) -> Map {
        let mut kept = Entries::default();
        let mut keep = |name: &str| {
            for key in name.split('.').take(1).chain([name]) {
                values.entries().pair(key).into_iter().for_each(|(key, value)| kept.insert(key, value));
            }
        };
        [GLOBAL, "tags"].into_iter().for_each(&mut keep);
        self.visit(id, &mut |node| {
            keep(node.name);
            node.requirements.borrow().iter().flatten().for_each(|wanted| keep(&wanted.declared.alias));
        });
        kept.into()
    }

    fn satisfies(&self, id: NodeId, wanted: &Requirement) -> bool {
        let (node, sizes) = (&self.nodes[id], self.behaviours.functions.semver_limits);
        node.name == wanted.name.get()
            && Constraint::parse_with(&wanted.declared.version, sizes).is_ok_and(|constraint| {
                Version::parse_with(&node.chart.metadata().version, sizes).is_ok_and(|got| constraint.matches(&got))
            })
    }

    fn duplicate(&mut self, original: NodeId, alias: Option<&'c str>) -> Result<NodeId> {
        let mut node = self.nodes[original].clone();
        node.name = alias.unwrap_or(node.name);
        let mut requirements = node.requirements.borrow().clone();
        let copies = self.behaviours.aliases_copy_subcharts;
        if copies {
            requirements.iter_mut().flatten().for_each(|shared| *shared = Rc::new(Requirement::clone(shared)));
        }
        node.requirements = Rc::new(requirements.into());
        let id = self.push(node)?;
        if copies {
            let shared = self.nodes[id].children.clone();
            let own = shared.into_iter().map(|child| self.push(self.nodes[child].clone())).collect::<Result<_>>()?;
            self.adopt(id, own);
        }
        Ok(id)
    }

    /// From the bottom up, gives each chart that declares dependencies its subcharts' defaults and its imports as
    /// defaults of its own.
    fn import_values(&mut self, id: NodeId, coalescer: &mut Coalescer) -> Result<()> {
        for child in self.nodes[id].children.clone() {
            self.import_values(child, coalescer)?;
        }
        let Some(requirements) = self.nodes[id].requirements.borrow().clone() else { return Ok(()) };
        let (cx, top_defaults) = (coalescer.cx, self.nodes[ROOT].defaults);
        let mut merged = Map::default();
        self.coalesce(id, &merged, Nulls::Keep, coalescer, &mut |at| {
            // Nothing reads the top chart's first defaults again.
            if at == top_defaults { Ok(self.defaults[at].clone()) } else { coalesce::copy(cx, &self.defaults[at]) }
        })?;

        let imported = Map::default();
        for wanted in
            requirements.iter().filter(|wanted| wanted.import_rounds.replace(wanted.import_rounds.get() + 1) == 0)
        {
            for import in wanted.declared.imports() {
                let source = format!("{}.{}", wanted.name.get(), import.child);
                let Some(Value::Map(table)) = lookup(&merged, source.split('.')) else {
                    coalescer.warnings.push(format!("import-values: {source} is not a map, so it is not imported"));
                    continue;
                };
                // Later imports to the same place also change this map in the subchart's section, unless it is empty.
                let table = if table.is_empty() { Map::default() } else { table };
                let keys = import.parent.rsplit('.').filter(|_| import.parent != ".");
                let placed = keys.fold(table, |inner, key| Map::from_iter([(key, inner)]));
                coalescer.tables(&imported, &placed, Nulls::Keep)?;
            }
        }
        if imported.is_empty() {
            self.separate_globals(cx, id, &merged)?;
        } else {
            merged = coalesce::copy(cx, &merged)?;
            coalescer.tables(&merged, &coalesce::copy(cx, &imported)?, Nulls::Keep)?;
        }
        self.nodes[id].defaults = self.defaults.len();
        self.defaults.push(merged);
        Ok(())
    }

    /// Has the effect of copying all of `values`, since coalescing shares nothing but globals.
    fn separate_globals(&self, cx: &Context, id: NodeId, values: &Map) -> Result<()> {
        for &child in &self.nodes[id].children {
            let Some(Value::Map(section)) = values.get(self.nodes[child].name) else { continue };
            let globals = section.entries().pair(GLOBAL).cloned();
            if let Some((key, globals)) = globals {
                let own = coalesce::copy_value(cx, &globals)?;
                section.entries_mut().insert(key, own);
            }
            self.separate_globals(cx, child, &section)?;
        }
        Ok(())
    }

    /// Fills in `values` for a chart and all below it. `take_defaults` gives maps that may be used up.
    fn coalesce(
        &self,
        id: NodeId,
        values: &Map,
        nulls: Nulls,
        coalescer: &mut Coalescer,
        take_defaults: &mut dyn FnMut(usize) -> whelm_engine::Result<Map>,
    ) -> Result<()> {
        let node = &self.nodes[id];
        let is_subchart = |key: &[u8]| node.children.iter().any(|&child| self.nodes[child].name.as_bytes() == key);
        coalescer.chart(values, &take_defaults(node.defaults)?, nulls, is_subchart)?;
        for &child in &node.children {
            let name = Str::from(self.nodes[child].name);
            let section = match values.get(&name) {
                Some(Value::Map(section)) => section,
                Some(other) => {
                    return Err(Error::SubchartValues { path: coalescer.path_to(&name), got: other.type_name() });
                }
                None => {
                    let section = Map::default();
                    values.entries_mut().insert(&name, section.clone());
                    section
                }
            };
            coalescer.path.push(name);
            coalescer.globals(&section, values)?;
            self.coalesce(child, &section, nulls, coalescer, take_defaults)?;
            coalescer.path.pop();
        }
        Ok(())
    }
}

/// The first condition that leads to a boolean decides. Otherwise any true tag enables, and any false one disables.
fn is_enabled(dependency: &Dependency, values: &Map, prefix: &str) -> bool {
    let switch = |found| if let Some(Value::Bool(on)) = found { Some(on) } else { None };
    let mut conditions = dependency.condition.trim().split(',').filter(|path| !path.is_empty());
    let by_condition = conditions.find_map(|path| switch(lookup(values, format!("{prefix}{path}").split('.'))));
    let by_tags = dependency.tags.iter().flatten().filter_map(|tag| switch(lookup(values, ["tags", tag]))).max();
    by_condition.or(by_tags).unwrap_or(true)
}

/// A copy of the maps in `values`, without the keys that are not in `words`.
fn only_keys(cx: &Context, values: &Map, words: &HashSet<&[u8]>) -> whelm_engine::Result<Map> {
    let mut kept = Entries::default();
    for (key, value) in values.entries().pairs().iter().filter(|(key, _)| words.contains(key.as_bytes())) {
        match value {
            Value::Map(inner) => kept.insert(key, cx.descend(|| only_keys(cx, inner, words))?),
            _ => kept.insert(key, value),
        }
    }
    Ok(kept.into())
}

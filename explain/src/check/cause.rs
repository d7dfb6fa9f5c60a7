//! Why a value had no effect: a misspelt key, or a switch that is off.

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};
use whelm_engine::trace::Skip;
use whelm_engine::{Origin, Str};
use whelm_support::near::nearest;

use super::Rule;
use crate::leaves::json;
use crate::path::{Path, Step};
use crate::{Traced, secrets};

/// Keys that switch the whole map that they stand in.
const MAIN_SWITCHES: [&[u8]; 3] = [b"enabled", b"enable", b"create"];

pub(super) struct Cause {
    pub rule: Rule,
    /// How many of the value's keys the finding names. All beneath them share it.
    pub depth: usize,
    pub reason: String,
    pub help: Option<String>,
}

impl Cause {
    fn unused(depth: usize) -> Self {
        Self { rule: Rule::UnusedValue, depth, reason: "no template used it".into(), help: None }
    }

    /// The same cause for a key at least `depth` deep. A key above that is in use, and so not unknown.
    pub fn no_higher_than(self, depth: usize) -> Self {
        match self.rule {
            _ if self.depth >= depth => self,
            Rule::UnknownValue => Self::unused(depth),
            _ => Self { depth, ..self },
        }
    }
}

pub(super) struct Causes<'t, 'c> {
    traced: &'t Traced<'c>,
    /// Every word of every template.
    words: HashSet<&'t [u8]>,
    /// For each `a` of an `a.b` in any template, the `b`s.
    fields: HashMap<&'t [u8], HashSet<&'t [u8]>>,
    /// The paths of the defaults that the user left alone, by their last key.
    defaults: HashMap<Str, Vec<Path>>,
}

fn is_word_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

/// Each run such as `.Values.a.b`, as its words.
fn chains(text: &[u8]) -> impl Iterator<Item = Vec<&[u8]>> {
    let runs = text.split(|byte| !is_word_byte(byte) && *byte != b'.').filter(|run| !run.is_empty());
    runs.map(|run| run.split_str(".").filter(|word| !word.is_empty()).collect())
}

/// A loop over nothing is not a switch that someone turned off.
fn is_loop(skip: &Skip) -> bool {
    skip.switch.text().trim_start_with(|mark| "{- ".contains(mark)).starts_with(b"range")
}

/// How far the charts' defaults know a path.
struct Known {
    /// The number of its keys that they have.
    depth: usize,
    /// The keys that they have in place of the next one. None, if that map is the user's to fill.
    siblings: Vec<String>,
}

impl<'t, 'c> Causes<'t, 'c> {
    pub fn new(traced: &'t Traced<'c>) -> Self {
        let (mut words, mut fields) = (HashSet::default(), HashMap::<_, HashSet<_>>::default());
        for chain in traced.resolved.templates.values().flat_map(|source| chains(&source.text)) {
            chain.windows(2).for_each(|pair| _ = fields.entry(pair[0]).or_default().insert(pair[1]));
            words.extend(chain);
        }
        let (resolved, mut defaults) = (&traced.resolved, HashMap::<_, Vec<_>>::default());
        let is_default =
            |origin| resolved.settings.get(origin).is_some_and(|one| resolved.settings.layer_of(one).is_default);
        for entry in resolved.entries.iter().filter(|entry| entry.is_leaf && entry.origin.is_some_and(is_default)) {
            let path = resolved.path(entry);
            let last = path.keys().next_back().cloned().unwrap_or_default();
            defaults.entry(last).or_default().push(path);
        }
        Self { traced, words, fields, defaults }
    }

    pub fn of(&self, keys: &[Str]) -> Cause {
        let sections = &self.traced.resolved.sections;
        let is_around = |section: &&whelm_helm::Section| {
            section.keys.len() < keys.len() && section.keys.iter().zip(keys).all(|(a, b)| a.as_bytes() == &**b)
        };
        let section = sections.iter().rfind(is_around);
        let own_start = section.map_or(0, |section| section.keys.len());
        if let Some(cause) = section.and_then(|section| disabled_subchart(section.chart, keys, own_start)) {
            return cause;
        }

        let Known { depth, siblings } = self.known(keys, own_start);
        let parent = if depth == own_start { b"Values" } else { keys[depth - 1].as_bytes() };
        let read_here = self.fields.get(parent);
        let stranger = keys.get(depth).filter(|key| !read_here.is_some_and(|read| read.contains(key.as_bytes())));
        let unknown = |help| Cause {
            rule: Rule::UnknownValue,
            depth: depth + 1,
            reason: "the chart has no such value".into(),
            help,
        };
        if let Some(key) = stranger.filter(|_| !siblings.is_empty() || depth == own_start) {
            if key.split_once_str(".").is_some_and(|(first, _)| siblings.iter().any(|known| known.as_bytes() == first))
            {
                return unknown(Some("in a values file a dot is part of the key; nest the keys instead".into()));
            }
            let read = read_here.into_iter().flatten().map(|word| word.to_str_lossy().into_owned());
            if let Some(near) = nearest(&key.to_string(), siblings.iter().cloned().chain(read)) {
                let meant = Path::of_keys(keys[..depth].iter().chain([&near.into()]));
                return unknown(Some(format!("did you mean `{meant}`?")));
            }
        }
        let shown = (depth + 1).min(keys.len());
        if let Some((skip, reach)) = self.skipped_read(&keys[own_start..], depth - own_start) {
            return self.behind(skip, shown.max(own_start + reach));
        }
        match stranger {
            Some(key) if !siblings.is_empty() || !self.words.contains(key.as_bytes()) => {
                unknown(self.elsewhere(keys, depth).map(|path| format!("did you mean `{path}`?")))
            }
            _ => match self.neighbouring_switch(keys) {
                Some(skip) => self.behind(skip, shown),
                None => Cause::unused(shown),
            },
        }
    }

    fn known(&self, keys: &[Str], own_start: usize) -> Known {
        let (resolved, settings) = (&self.traced.resolved, &self.traced.resolved.settings);
        let is_default = |root: Origin| settings.get(root).is_some_and(|top| settings.layer_of(top).is_default);
        let mut starts: Vec<_> = resolved.layers_for(keys).into_iter().filter(|(root, _)| is_default(*root)).collect();
        if *keys[own_start] == *b"global" {
            starts.extend(
                settings.layers.iter().filter(|layer| layer.is_default).map(|layer| (layer.root, &keys[own_start..])),
            );
        }
        let mut known = Known { depth: own_start, siblings: Vec::new() };
        for (mut origin, mut rest) in starts {
            while let Some(inner) = rest.get(..1).and_then(|key| settings.find(origin, key)) {
                (origin, rest) = (inner, &rest[1..]);
            }
            let depth = keys.len() - rest.len();
            if depth > known.depth {
                known = Known { depth, siblings: Vec::new() };
            }
            let names = settings.children(origin).filter_map(|(_, child)| match &child.step {
                Step::Key(key) if depth == known.depth => Some(key.to_string()),
                _ => None,
            });
            known.siblings.extend(names.collect::<Vec<_>>());
        }
        known
    }

    /// The only default with more keys between the first `known` and the rest, for a value that was put too high.
    fn elsewhere(&self, keys: &[Str], known: usize) -> Option<&Path> {
        let (start, end) = (Path::of_keys(&keys[..known]), Path::of_keys(&keys[known..]));
        let mut matching = self
            .defaults
            .get(keys.last()?)?
            .iter()
            .filter(|path| path.0.starts_with(&start.0) && path.0.ends_with(&end.0));
        matching.next().filter(|_| matching.next().is_none())
    }

    /// The part that was passed over and that reads the most of this path, with the number of keys that it names.
    fn skipped_read(&self, keys: &[Str], known: usize) -> Option<(&'t Skip, usize)> {
        let reach = |chain: Vec<&[u8]>| {
            let named = &chain[chain.iter().position(|word| *word == b"Values")? + 1..];
            let is_prefix = named.len() <= keys.len() && named.iter().zip(keys).all(|(a, b)| *a == &**b);
            // Naming only a map far above it is too little to go by.
            (is_prefix && named.len() >= known.min(keys.len() - 1).max(1)).then_some(named.len())
        };
        let reads = self.traced.trace().skips().iter().filter(|skip| !is_loop(skip)).filter_map(|skip| {
            Some((skip, chains(&skip.switch.source.text[skip.span.range()]).filter_map(reach).max()?))
        });
        // A test of no value at all, such as `hasKey`, must at least guard a read of more than the map around the key.
        let tests_a_value = |skip: &Skip| {
            let inputs = self.traced.trace().inputs([skip.feed]);
            inputs.into_iter().filter_map(|origin| self.traced.resolved.entry(origin)).any(|entry| entry.is_leaf)
        };
        let reads = reads.filter(|&(skip, reach)| reach > known || reach == keys.len() || tests_a_value(skip));
        reads.max_by_key(|&(skip, reach)| (reach, self.kinship(skip, keys), skip.span.range().len()))
    }

    /// A switch that is off and stands beside the value, such as `ingress.enabled` for `ingress.host`.
    fn neighbouring_switch(&self, keys: &[Str]) -> Option<&'t Skip> {
        let skips = self.traced.trace().skips().iter().map(|skip| (skip, self.kinship(skip, keys)));
        skips
            .filter(|&(_, kinship)| kinship > 0)
            .max_by_key(|&(skip, kinship)| (kinship, skip.span.range().len()))
            .map(|(skip, _)| skip)
    }

    /// The depth of the deepest false switch whose map holds this value.
    fn kinship(&self, skip: &Skip, keys: &[Str]) -> usize {
        let resolved = &self.traced.resolved;
        let tested = self.traced.trace().inputs([skip.feed]).into_iter().filter_map(|origin| resolved.entry(origin));
        let off = tested.filter(|entry| entry.value.kind() == "bool" && !entry.value.is_true());
        let is_main_switch = |path: &Path| path.keys().next_back().is_some_and(|key| MAIN_SWITCHES.contains(&&**key));
        let maps = off
            .map(|entry| resolved.path(entry))
            .filter(is_main_switch)
            .map(|path| path.keys().rev().skip(1).cloned().collect::<Vec<_>>());
        maps.filter(|map| keys.iter().take(map.len()).rev().eq(map)).map(|map| map.len()).max().unwrap_or(0)
    }

    fn behind(&self, skip: &Skip, depth: usize) -> Cause {
        let resolved = &self.traced.resolved;
        let tested = self.traced.trace().inputs([skip.feed]).into_iter().filter_map(|origin| resolved.entry(origin));
        let states: Vec<_> = (tested.filter(|entry| entry.is_leaf).take(3))
            .map(|entry| match (resolved.path(entry), entry.value.kind()) {
                (path, "string" | "float64" | "int64" | "slice")
                    if entry.value.is_true() && (path.is_secret() || entry.value.length() > Some(40)) =>
                {
                    format!("`{path}` is {}", secrets::MASK)
                }
                (path, _) => format!("`{path}` is {}", json(&entry.value)),
            })
            .collect();
        let reason = match states.is_empty() {
            true => "it is read only behind a switch that is off".into(),
            false => format!("it is not read while {}", states.join(" and ")),
        };
        let help = Some(format!("the switch is at {}", self.traced.frame_location(&skip.switch)));
        Cause { rule: Rule::DisabledValue, depth, reason, help }
    }
}

/// The key at `at` names a dependency of `chart`. Were that enabled, it would be a section of its own.
fn disabled_subchart(chart: &whelm_helm::Chart, keys: &[Str], at: usize) -> Option<Cause> {
    let is_named = |name: &str| name.as_bytes() == keys[at].as_bytes();
    let mut declared = chart.metadata().dependencies.iter().flatten();
    let dependency = declared.find(|one| is_named(if one.alias.is_empty() { &one.name } else { &one.alias }))?;
    let help = dependency.condition.split(',').next().filter(|condition| !condition.is_empty());
    Some(Cause {
        rule: Rule::DisabledValue,
        depth: (at + 2).min(keys.len()),
        reason: format!("the subchart {} is disabled", keys[at]),
        help: help.map(|condition| format!("its switch is `{condition}`")),
    })
}

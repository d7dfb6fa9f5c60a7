//! Turns nodes into a caller's values, as `sigs.k8s.io/yaml` turns YAML into JSON.

use std::borrow::Cow;

use foldhash::HashSet;
use whelm_support::stack;

use crate::emit::yaml_spelling;
use crate::go_value::GoValues;
use crate::{Error, ErrorKind, Kind, MAX_DEPTH, Node, Scalar, Style};

/// go-yaml counts only nodes, so a few aliases of aliases of a long text would exhaust memory.
const MAX_ALIASED_BYTES: usize = 256 << 20;

/// Makes values for [`decode`]. An alias is built afresh each time, from the nodes at its anchor.
pub trait Builder<'a> {
    /// A finished value.
    type Value;
    /// A list being filled.
    type List;
    /// A map being filled.
    type Map;

    /// If false, quoted and block scalars arrive empty, which saves unfolding them. Keys do too.
    const READS_TEXT: bool = true;
    /// If false, `.inf` and `.nan` are left for the builder to judge, since a struct's string field accepts them.
    const FINITE_ONLY: bool = true;

    /// Makes a scalar.
    fn scalar(&mut self, scalar: Scalar<'a>, node: Node<'a>) -> Self::Value;
    /// Starts a list, which will get one item for each child of `node`.
    fn start_list(&mut self, node: Node<'a>) -> Self::List;
    /// Adds an item.
    fn push(&mut self, list: &mut Self::List, item: Self::Value);
    /// Finishes a list.
    fn finish_list(&mut self, list: Self::List, node: Node<'a>) -> Self::Value;
    /// Starts a map.
    fn start_map(&mut self, node: Node<'a>) -> Self::Map;
    /// Adds an entry, which must replace any earlier one with that key. The key is valid UTF-8.
    fn insert(&mut self, map: &mut Self::Map, key: Cow<'a, [u8]>, key_node: Node<'a>, value: Self::Value);
    /// Finishes a map.
    fn finish_map(&mut self, map: Self::Map, node: Node<'a>) -> Self::Value;
}

/// Builds the value of `root`: aliases copied, `<<` merged, keys made strings, and what JSON cannot hold refused.
pub fn decode<'a, B: Builder<'a>>(root: Node<'a>, builder: &mut B) -> Result<B::Value, Error> {
    let mut decoder = Decoder::new(builder);
    let value = decoder.value(root)?;
    if decoder.unfit_for_json {
        // A later duplicate key may have replaced the culprit, so only the finished tree can tell.
        Decoder::new(&mut GoValues).value(root)?.check_fit_for_json(B::FINITE_ONLY)?;
    }
    Ok(value)
}

/// Fails where [`decode`] would, but builds nothing.
pub fn check(root: Node<'_>) -> Result<(), Error> {
    decode(root, &mut Nothing)
}

struct Decoder<'b, B> {
    builder: &'b mut B,
    depth: usize,
    /// Counts merges too, which recurse without nesting the result.
    recursion: usize,
    /// The aliases being expanded.
    expanding: HashSet<usize>,
    visits: u64,
    aliased_visits: u64,
    aliased_bytes: usize,
    unfit_for_json: bool,
}

impl<'a, 'b, B: Builder<'a>> Decoder<'b, B> {
    fn new(builder: &'b mut B) -> Self {
        // go-yaml counts the document as a visit.
        let (visits, expanding) = (1, HashSet::default());
        Self {
            builder,
            depth: 0,
            recursion: 0,
            expanding,
            visits,
            aliased_visits: 0,
            aliased_bytes: 0,
            unfit_for_json: false,
        }
    }

    #[inline(always)]
    fn value(&mut self, node: Node<'a>) -> Result<B::Value, Error> {
        self.visit(node)?;
        if node.kind() != Kind::Scalar {
            return self.compound(node);
        }
        let scalar = Self::resolve(node)?;
        self.unfit_for_json |= B::FINITE_ONLY && matches!(scalar, Scalar::Float(number) if !number.is_finite());
        Ok(self.builder.scalar(scalar, node))
    }

    #[inline(always)]
    fn resolve(node: Node<'a>) -> Result<Scalar<'a>, Error> {
        if !B::READS_TEXT && node.style() != Style::Plain && node.tag().is_none() {
            return Ok(Scalar::Str(Cow::Borrowed(b"")));
        }
        node.resolve()
    }

    fn compound(&mut self, node: Node<'a>) -> Result<B::Value, Error> {
        if node.kind() == Kind::Alias {
            return self.through_alias(node, Self::value);
        }
        let is_map = node.kind() == Kind::Mapping;
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(node.error(ErrorKind::TooDeep(if is_map { '{' } else { '[' })));
        }
        let value = self.recurse(|decoder| if is_map { decoder.map(node) } else { decoder.list(node) });
        self.depth -= 1;
        value
    }

    fn list(&mut self, node: Node<'a>) -> Result<B::Value, Error> {
        let mut list = self.builder.start_list(node);
        for child in node.children() {
            let item = self.value(child)?;
            self.builder.push(&mut list, item);
        }
        Ok(self.builder.finish_list(list, node))
    }

    fn map(&mut self, node: Node<'a>) -> Result<B::Value, Error> {
        let mut map = self.builder.start_map(node);
        self.fill(&mut map, node)?;
        Ok(self.builder.finish_map(map, node))
    }

    fn fill(&mut self, map: &mut B::Map, node: Node<'a>) -> Result<(), Error> {
        for (key_node, value_node) in node.entries() {
            if key_node.is_merge_key() {
                self.merge(map, value_node)?;
                continue;
            }
            let key = self.key(key_node)?;
            let value = self.value(value_node)?;
            self.builder.insert(map, key, key_node.target(), value);
        }
        Ok(())
    }

    #[inline(always)]
    fn key(&mut self, node: Node<'a>) -> Result<Cow<'a, [u8]>, Error> {
        self.visit(node)?;
        if node.kind() != Kind::Scalar {
            return self.compound_key(node);
        }
        Ok(match Self::resolve(node)? {
            Scalar::Str(text) => text,
            other => self.key_text(other).into_bytes().into(),
        })
    }

    #[cold]
    fn key_text(&mut self, key: Scalar<'a>) -> String {
        self.unfit_for_json |= matches!(key, Scalar::Null | Scalar::Uint(_));
        yaml_spelling(&key.into_text()).into()
    }

    #[cold]
    fn compound_key(&mut self, node: Node<'a>) -> Result<Cow<'a, [u8]>, Error> {
        if node.kind() == Kind::Alias {
            return self.through_alias(node, Self::key);
        }
        let mut values = GoValues;
        let expanding = std::mem::take(&mut self.expanding);
        let (depth, recursion) = (self.depth, self.recursion);
        let key = Decoder { depth, recursion, expanding, ..Decoder::new(&mut values) }.compound(node)?;
        Err(node.error(ErrorKind::CollectionKey(key.to_string())))
    }

    /// Writes the entries of the maps in `sources` over those already in `map`, the first map last.
    #[cold]
    fn merge(&mut self, map: &mut B::Map, sources: Node<'a>) -> Result<(), Error> {
        if sources.kind() != Kind::Sequence {
            return self.merge_one(map, sources);
        }
        sources.children().collect::<Vec<_>>().into_iter().rev().try_for_each(|source| self.merge_one(map, source))
    }

    fn merge_one(&mut self, map: &mut B::Map, source: Node<'a>) -> Result<(), Error> {
        if source.target().kind() != Kind::Mapping {
            return Err(source.error(ErrorKind::InvalidMerge));
        }
        self.visit(source)?;
        if source.kind() == Kind::Alias {
            self.through_alias(source, |decoder, target| decoder.merge_one(map, target))
        } else {
            self.recurse(|decoder| decoder.fill(map, source))
        }
    }

    #[inline(always)]
    fn recurse<T>(&mut self, level: impl FnOnce(&mut Self) -> T) -> T {
        self.recursion += 1;
        let result = stack::grow(self.recursion, || level(self));
        self.recursion -= 1;
        result
    }

    fn through_alias<T>(
        &mut self,
        alias: Node<'a>,
        expand: impl FnOnce(&mut Self, Node<'a>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if !self.expanding.insert(alias.id()) {
            return Err(alias.error(ErrorKind::RecursiveAlias(alias.text().into())));
        }
        let result = expand(self, alias.target());
        self.expanding.remove(&alias.id());
        result
    }

    #[inline(always)]
    fn visit(&mut self, node: Node<'a>) -> Result<(), Error> {
        self.visits += 1;
        if !self.expanding.is_empty() {
            self.aliased_visits += 1;
            self.aliased_bytes += if node.kind() == Kind::Scalar { node.span().len() } else { 0 };
        }
        if self.aliased_visits > 0 && self.is_aliasing_excessive() {
            return Err(node.error(ErrorKind::ExcessiveAliasing));
        }
        Ok(())
    }

    /// Aliases may make up 99% of 400,000 visits, falling evenly to 10% of 4,000,000.
    fn is_aliasing_excessive(&self) -> bool {
        let progress = (self.visits.clamp(400_000, 4_000_000) - 400_000) as f64 / 3_600_000.0;
        let share = self.aliased_visits as f64 / self.visits as f64;
        self.aliased_visits > 100 && self.visits > 1000 && share > 0.99 - 0.89 * progress
            || self.aliased_bytes > MAX_ALIASED_BYTES
    }
}

struct Nothing;

impl<'a> Builder<'a> for Nothing {
    type Value = ();
    type List = ();
    type Map = ();

    const READS_TEXT: bool = false;

    fn scalar(&mut self, _: Scalar<'a>, _: Node<'a>) {}
    fn start_list(&mut self, _: Node<'a>) {}
    fn push(&mut self, (): &mut (), (): ()) {}
    fn finish_list(&mut self, (): (), _: Node<'a>) {}
    fn start_map(&mut self, _: Node<'a>) {}
    fn insert(&mut self, (): &mut (), _: Cow<'a, [u8]>, _: Node<'a>, (): ()) {}
    fn finish_map(&mut self, (): (), _: Node<'a>) {}
}

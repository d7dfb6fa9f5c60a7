//! Expands the rules in `conformance/grammar` at random. `docs/testing.md` describes their form.

use std::collections::BTreeMap;
use std::fs;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use fastrand::Rng;

/// Deeper than this, or past this many expansions, each rule takes its first alternative, which must lead to an end.
const DEPTH: usize = 14;
const EXPANSIONS: usize = 1500;

/// Every rule by name, with each alternative as often as its weight.
pub struct Grammar(BTreeMap<String, Vec<Vec<Piece>>>);

#[derive(Clone)]
enum Piece {
    Text(Vec<u8>),
    /// The trial's own name.
    Id,
    Rule {
        name: String,
        times: RangeInclusive<usize>,
        filters: Vec<Filter>,
    },
}

type Filter = fn(&mut Rng, &[u8]) -> Vec<u8>;

impl Grammar {
    pub fn load() -> Result<Self> {
        let mut grammar = Self(BTreeMap::new());
        for file in fs::read_dir(whelm_conformance::project_root().join("conformance/grammar"))? {
            let path = file?.path();
            grammar.read(&fs::read_to_string(&path)?).with_context(|| path.display().to_string())?;
        }
        for piece in grammar.0.values().flatten().flatten() {
            if let Piece::Rule { name, .. } = piece {
                ensure!(grammar.0.contains_key(name), "no rule is called {name:?}");
            }
        }
        Ok(grammar)
    }

    fn read(&mut self, text: &str) -> Result<()> {
        let mut rule = "";
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let mut body = line;
            if !line.starts_with(' ') {
                (rule, body) = line.split_once(" = ").with_context(|| format!("not a rule: {line}"))?;
                ensure!(!self.0.contains_key(rule), "two rules are called {rule:?}");
            }
            for alternative in body.split('¦').map(|alternative| alternative.trim_matches(' ')) {
                let weighted =
                    alternative.split_once("× ").and_then(|(weight, rest)| Some((weight.parse().ok()?, rest)));
                let (weight, alternative) = weighted.unwrap_or((1, alternative));
                let pieces = pieces(alternative).with_context(|| format!("in the rule {rule}"))?;
                self.0.entry(rule.into()).or_default().extend(std::iter::repeat_n(pieces, weight));
            }
        }
        Ok(())
    }

    pub fn rules(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn expand(&self, rule: &str, id: &str, rng: &mut Rng) -> Vec<u8> {
        Expansion { grammar: self, id, rng, count: 0 }.rule(rule, 0)
    }
}

fn pieces(mut text: &str) -> Result<Vec<Piece>> {
    let mut pieces = Vec::new();
    while let Some((before, rest)) = text.split_once('«') {
        let (inside, after) = rest.split_once('»').context("a « is not closed")?;
        pieces.extend([Piece::Text(before.into()), reference(inside)?]);
        text = after;
    }
    pieces.push(Piece::Text(text.into()));
    Ok(pieces)
}

/// Reads `id`, `0xff`, `U+2028`, or `rule` with an optional count such as ` 0-3` and filters such as `:quote`.
fn reference(text: &str) -> Result<Piece> {
    if text == "id" {
        return Ok(Piece::Id);
    } else if let Some(hex) = text.strip_prefix("0x") {
        return Ok(Piece::Text(vec![u8::from_str_radix(hex, 16)?]));
    } else if let Some(hex) = text.strip_prefix("U+") {
        return Ok(Piece::Text(char::try_from(u32::from_str_radix(hex, 16)?)?.to_string().into()));
    }
    let mut parts = text.split(':');
    let head = parts.next().unwrap_or_default();
    let (name, count) = head.split_once(' ').unwrap_or((head, "1-1"));
    let (least, most) = count.split_once('-').context("a count is written LEAST-MOST")?;
    let filters = parts.map(filter).collect::<Result<_>>()?;
    Ok(Piece::Rule { name: name.into(), times: least.parse()?..=most.parse()?, filters })
}

fn filter(name: &str) -> Result<Filter> {
    Ok(match name {
        "quote" => |_, text| go_literal(text),
        "indent" => |_, text| text.replace("\n", "\n  "),
        "crlf" => |_, text| text.replace("\n", "\r\n"),
        "damage" => damage,
        _ => bail!("no filter is called {name:?}"),
    })
}

fn go_literal(text: &[u8]) -> Vec<u8> {
    let escaped = text.iter().map(|&byte| match byte {
        b'"' | b'\\' | b'\n' | b'\r' | b'\t' => byte.escape_ascii().to_string(),
        b' '..=b'~' => char::from(byte).into(),
        _ => format!("\\x{byte:02x}"),
    });
    format!("\"{}\"", escaped.collect::<String>()).into()
}

/// Drops, doubles, moves or adds a character, or cuts the text short.
fn damage(rng: &mut Rng, text: &[u8]) -> Vec<u8> {
    const STRAYS: &[u8] = b" \t\n\r:-,.#'\"\\[]{}()=*&!|>?%$0_";
    let mut characters: Vec<_> = text.char_indices().map(|(start, end, _)| &text[start..end]).collect();
    let (at, other) = (rng.usize(..=characters.len()), rng.usize(..=characters.len()));
    match rng.u8(..6) {
        0 | 1 if at < characters.len() => drop(characters.remove(at)),
        2 if at < characters.len() => characters.insert(other, characters[at]),
        3 => characters.truncate(at),
        _ => characters.insert(at, std::slice::from_ref(&STRAYS[rng.usize(..STRAYS.len())])),
    }
    characters.concat()
}

struct Expansion<'a> {
    grammar: &'a Grammar,
    id: &'a str,
    rng: &'a mut Rng,
    count: usize,
}

impl Expansion<'_> {
    fn rule(&mut self, name: &str, depth: usize) -> Vec<u8> {
        self.count += 1;
        let alternatives = &self.grammar.0[name];
        let must_end = depth > DEPTH || self.count > EXPANSIONS;
        let mut out = Vec::new();
        for piece in &alternatives[if must_end { 0 } else { self.rng.usize(..alternatives.len()) }] {
            match piece {
                Piece::Text(text) => out.extend(text),
                Piece::Id => out.extend(self.id.bytes()),
                Piece::Rule { name, times, filters } => {
                    let times = if must_end { *times.start() } else { self.rng.usize(times.clone()) };
                    let text: Vec<_> = (0..times).flat_map(|_| self.rule(name, depth + 1)).collect();
                    out.extend(filters.iter().fold(text, |text, filter| filter(self.rng, &text)));
                }
            }
        }
        out
    }
}

//! Where keys and tables may be defined. BurntSushi's library allows more than TOML does, such as adding to an
//! inline table, and charts may depend on that.

use foldhash::HashSet;
use whelm_engine::{List, ListType, Map, Str, Value};

/// What `[[name]]` makes.
const TABLES: ListType = ListType("[]map[string]interface {}");

/// Why a definition is refused, worded to follow the name of a key.
pub struct Conflict {
    /// How many of the given keys make that name.
    pub keys: usize,
    pub complaint: &'static str,
}

const REDEFINED: &str = "has already been defined.";

/// A document being filled.
#[derive(Default)]
pub struct Tables {
    /// Those that exist only because a longer key leads through them.
    implied: HashSet<usize>,
    /// The items of each `[[name]]` so far, under the identity of an empty map that holds its place.
    lists: foldhash::HashMap<usize, Vec<Map>>,
    /// Each such map, with its table and key.
    placeholders: Vec<(Map, Map, Str)>,
}

impl Tables {
    /// The table that `[keys]` or `[[keys]]` opens.
    pub fn open(&mut self, root: &Map, keys: &[Str], is_item: bool) -> Result<Map, Conflict> {
        let (parent, key) = self.descend(root, keys, true)?;
        let refuse = |complaint| Err(Conflict { keys: keys.len(), complaint });
        let table = Map::default();
        match parent.get(&key) {
            None if is_item => {
                let placeholder = Map::default();
                self.lists.insert(placeholder.identity(), vec![table.clone()]);
                parent.entries_mut().insert(&key, placeholder.clone());
                self.placeholders.push((placeholder, parent, key));
            }
            Some(old) if is_item => match old.as_map().and_then(|old| self.lists.get_mut(&old.identity())) {
                Some(items) => items.push(table.clone()),
                None => return refuse("was already created and cannot be used as an array."),
            },
            Some(Value::Map(old)) if self.implied.remove(&old.identity()) => return Ok(old),
            None => parent.entries_mut().insert(key, table.clone()),
            Some(_) => return refuse(REDEFINED),
        }
        Ok(table)
    }

    /// Carries out `keys = value`.
    pub fn assign(&mut self, table: &Map, keys: &[Str], value: Value) -> Result<(), Conflict> {
        let (parent, key) = self.descend(table, keys, false)?;
        let is_table = |value: &Value| value.as_map().is_some();
        let holds_table = is_table(&value) || value.as_list().is_some_and(|list| list.items().iter().any(is_table));
        match parent.get(&key) {
            None => parent.entries_mut().insert(key, value),
            // An implied table gives way to a list, and silently wins over a scalar.
            Some(Value::Map(old)) if !holds_table && self.implied.remove(&old.identity()) => {
                if value.as_list().is_some() {
                    parent.entries_mut().insert(key, value);
                }
            }
            Some(_) => return Err(Conflict { keys: keys.len(), complaint: REDEFINED }),
        }
        Ok(())
    }

    /// Follows all keys but the last, which it returns.
    fn descend(&mut self, from: &Map, keys: &[Str], in_header: bool) -> Result<(Map, Str), Conflict> {
        let mut table = from.clone();
        let (last, way) = keys.split_last().map_or((Str::EMPTY, keys), |(last, way)| (last.clone(), way));
        for (index, key) in way.iter().enumerate() {
            let refuse = |complaint| Err(Conflict { keys: index + 1, complaint });
            table = match table.get(key) {
                Some(Value::Map(inner)) => {
                    if !in_header {
                        self.implied.remove(&inner.identity());
                    }
                    self.lists.get(&inner.identity()).and_then(|items| items.last()).cloned().unwrap_or(inner)
                }
                Some(_) if in_header => return refuse("was already created as a hash."),
                Some(old) if old.as_list().is_none() => return refuse(REDEFINED),
                old => {
                    let inner = Map::default();
                    self.implied.extend(old.is_none().then(|| inner.identity()));
                    table.entries_mut().insert(key, inner.clone());
                    inner
                }
            };
        }
        Ok((table, last))
    }

    /// Puts each list of tables in its place.
    pub fn finish(mut self) {
        for (placeholder, parent, key) in self.placeholders {
            let items = self.lists.remove(&placeholder.identity()).into_iter().flatten();
            if parent.get(&key).is_some_and(|value| value.as_map().is_some()) {
                parent.entries_mut().insert(key, List::typed(TABLES, items.map(Value::Map).collect()));
            }
        }
    }
}

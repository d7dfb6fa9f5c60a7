//! Filters that map, select, order or group items, often by an attribute.

use crate::error::{Result, fail};
use crate::plugins::{self, Ambient, Kind, Table, table};
use crate::python::arithmetic::Operator;
use crate::python::{Args, Dict, Optional, Seq, Undefined, Value, compare, number, text};

pub const FILTERS: Table = table! {
    "map" with => map,
    "select" with => |value, args, ambient| select(value, &Getter::default(), args, true, ambient),
    "reject" with => |value, args, ambient| select(value, &Getter::default(), args, false, ambient),
    "selectattr" with => |value, mut args, ambient| select(value, &Getter::first(&mut args)?, args, true, ambient),
    "rejectattr" with => |value, mut args, ambient| select(value, &Getter::first(&mut args)?, args, false, ambient),
    "sort" => sort,
    "dictsort" => dictsort,
    "min" => |value, args| extreme(value, args, "<"),
    "max" => |value, args| extreme(value, args, ">"),
    "unique" => unique,
    "groupby" => groupby,
    "sum" => sum,
    "join" with => join,
};

/// Reads a dotted path such as `ports.0.name` from an item.
#[derive(Default)]
struct Getter {
    path: Vec<Value>,
    default: Option<Value>,
    ignore_case: bool,
}

impl Getter {
    fn new(attribute: Option<&Value>) -> Self {
        let step = |part: &str| {
            text::is_digits(part).then(|| number::parse_int(part, 10)).flatten().unwrap_or_else(|| part.into())
        };
        let path = match attribute {
            Some(Value::Str(path)) => path.split('.').map(step).collect(),
            _ => attribute.into_iter().cloned().collect(),
        };
        Self { path, ..Self::default() }
    }

    fn first(args: &mut Args) -> Result<Self> {
        let Some(attribute) = args.shift() else { fail!("needs the name of an attribute") };
        Ok(Self::new(Some(&attribute)))
    }

    /// A getter of keys to compare by.
    fn for_comparing(attribute: Option<&Value>, case_sensitive: &Option<Value>) -> Result<Self> {
        Ok(Self { ignore_case: !case_sensitive.flag()?, ..Self::new(attribute) })
    }

    fn get(&self, item: &Value) -> Result<Value> {
        let found = self.path.iter().try_fold(item.clone(), |item, step| {
            item.item(step).map(|found| self.default.given().filter(|_| found.is_undefined()).cloned().unwrap_or(found))
        })?;
        Ok(found.as_str().filter(|_| self.ignore_case).map(|text| text.to_lowercase().into()).unwrap_or(found))
    }
}

/// The items, where any false value such as none counts as empty.
fn items_if_any(value: &Value) -> Result<Vec<Value>> {
    if value.truthy()? { value.to_vec() } else { Ok(Vec::new()) }
}

fn map(value: &Value, mut args: Args, ambient: &dyn Ambient) -> Result<Value> {
    let items = items_if_any(value)?;
    if items.is_empty() {
        return Ok(Value::list([]));
    }
    if let Some(name) = args.shift() {
        let filter = plugins::find(Kind::Filter, name.text()?)?;
        return Value::try_list(items.iter().map(|item| filter.apply(item, args.clone(), ambient)));
    }
    let ([attribute], [default]) = args.bind(["attribute"], ["default"])?;
    let getter = Getter { default, ..Getter::new(Some(attribute).given()) };
    Value::try_list(items.iter().map(|item| getter.get(item)))
}

fn select(value: &Value, getter: &Getter, mut args: Args, wanted: bool, ambient: &dyn Ambient) -> Result<Value> {
    let items = items_if_any(value)?;
    let test =
        args.shift().filter(|_| !items.is_empty()).map(|name| plugins::find(Kind::Test, name.text()?)).transpose()?;
    let mut kept = Vec::new();
    for item in items {
        let subject = getter.get(&item)?;
        let outcome = if let Some(test) = &test { test.apply(&subject, args.clone(), ambient)? } else { subject };
        if outcome.truthy()? == wanted {
            kept.push(item);
        }
    }
    Ok(Value::list(kept))
}

fn sort(value: &Value, args: Args) -> Result<Value> {
    let [reverse, case_sensitive, attribute] = args.optional(["reverse", "case_sensitive", "attribute"])?;
    let attributes = match attribute {
        Some(Value::Str(names)) => names.split(',').map(|name| Some(name.into())).collect(),
        other => vec![other],
    };
    let getters = attributes
        .iter()
        .map(|attribute| Getter::for_comparing(attribute.given(), &case_sensitive))
        .collect::<Result<Vec<_>>>()?;
    let key = |item: &Value| Value::try_list(getters.iter().map(|getter| getter.get(item)));
    Ok(Value::list(compare::sorted(value.to_vec()?, reverse.flag()?, key)?))
}

fn dictsort(value: &Value, args: Args) -> Result<Value> {
    let [case_sensitive, by, reverse] = args.optional(["case_sensitive", "by", "reverse"])?;
    let position = match by.str_or("key")? {
        "key" => 0,
        "value" => 1,
        _ => fail!("sorts by `key` or by `value`"),
    };
    let getter = Getter::for_comparing(Some(&Value::Int(position)), &case_sensitive)?;
    let pairs = value.dict()?.pairs().into_iter().map(|(key, value)| Value::tuple([key, value])).collect();
    Ok(Value::list(compare::sorted(pairs, reverse.flag()?, |pair| getter.get(pair))?))
}

/// The first item that no other beats by `comparison`.
fn extreme(value: &Value, args: Args, comparison: &str) -> Result<Value> {
    let [case_sensitive, attribute] = args.optional(["case_sensitive", "attribute"])?;
    let getter = Getter::for_comparing(attribute.given(), &case_sensitive)?;
    let best = compare::extreme(value.to_vec()?, comparison, |item| getter.get(item))?;
    Ok(best.unwrap_or_else(|| Undefined::because("the sequence is empty").into()))
}

fn unique(value: &Value, args: Args) -> Result<Value> {
    let [case_sensitive, attribute] = args.optional(["case_sensitive", "attribute"])?;
    let (getter, items) = (Getter::for_comparing(attribute.given(), &case_sensitive)?, value.to_vec()?);
    let by_hash = || {
        let (seen, mut kept) = (Dict::default(), Vec::new());
        for item in &items {
            seen.insert(getter.get(item)?, Value::None)?;
            kept.extend((seen.len() > kept.len()).then(|| item.clone()));
        }
        Ok(kept)
    };
    // For lists and dicts, which have no hash, Ansible falls back to plain equality.
    let can_fall_back = attribute.given().is_none() && !matches!(case_sensitive, Some(Value::Bool(false)));
    by_hash().or_else(|error| if can_fall_back { compare::distinct(items) } else { Err(error) }).map(Value::list)
}

fn groupby(value: &Value, args: Args) -> Result<Value> {
    let ([attribute], [default, case_sensitive]) = args.bind(["attribute"], ["default", "case_sensitive"])?;
    let key = Getter { default: default.clone(), ..Getter::for_comparing(Some(&attribute), &case_sensitive)? };
    let label = Getter { default, ..Getter::new(Some(&attribute)) };
    let mut groups: Vec<(Value, Value, Vec<Value>)> = Vec::new();
    for item in compare::sorted(value.to_vec()?, false, |item| key.get(item))? {
        let item_key = key.get(&item)?;
        match groups.last_mut() {
            Some((group_key, _, members)) if compare::equal(group_key, &item_key)? => members.push(item),
            _ => groups.push((item_key, label.get(&item)?, vec![item])),
        }
    }
    let named = |(_, label, members)| Value::Tuple(Seq::named(&["grouper", "list"], vec![label, Value::list(members)]));
    Ok(Value::list(groups.into_iter().map(named)))
}

fn sum(value: &Value, args: Args) -> Result<Value> {
    let [attribute, start] = args.optional(["attribute", "start"])?;
    if matches!(start, Some(Value::Str(_))) {
        fail!("cannot add up strings; use `join`");
    }
    let getter = Getter::new(attribute.given());
    value
        .to_vec()?
        .iter()
        .try_fold(start.unwrap_or(Value::Int(0)), |total, item| Operator::Add.apply(&total, &getter.get(item)?))
}

fn join(value: &Value, args: Args, ambient: &dyn Ambient) -> Result<Value> {
    let [separator, attribute] = args.optional(["d", "attribute"])?;
    let getter = Getter::new(attribute.given());
    let pieces = value.to_vec()?.iter().map(|item| getter.get(item)?.to_text()).collect::<Result<Vec<_>>>()?;
    let separator = separator.map_or(Ok("".into()), |separator| separator.to_text())?;
    text::join_escaping(&pieces, &separator, ambient.autoescape()).map(Value::Str)
}

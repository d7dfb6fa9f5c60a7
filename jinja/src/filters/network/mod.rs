//! The IP address filters of the `ansible.utils` collection.

mod address;
mod queries;

use num_bigint::BigInt;

use self::address::Network;
use self::queries::Subject;
use crate::error::{Error, Result, fail};
use crate::plugins::{Table, table};
use crate::python::{Args, Optional, Value, number, text};

pub const FILTERS: Table = table! {
    "ipaddr" => |value, args| {
        let [query, version, _] = args.optional(["query", "version", "alias"])?;
        ipaddr(value, query, version.given().map(Value::int).transpose()?.filter(|version| *version != 0))
    },
    "ipv4" => |value, args| ipaddr(value, query(args)?, Some(4)),
    "ipv6" => |value, args| ipaddr(value, query(args)?, Some(6)),
    "ipwrap" => ipwrap,
    "ipmath" => ipmath,
    "ipsubnet" => ipsubnet,
    "nthhost" => nthhost,
    "next_nth_usable" => |value, args| nth_usable(value, args, 1),
    "previous_nth_usable" => |value, args| nth_usable(value, args, -1),
    "network_in_network" => |value, args| {
        let (outer, inner) = (network(value)?, network(&args.required(["test"])?[0])?);
        Ok(outer.contains(inner).into())
    },
    "network_in_usable" => |value, args| {
        let (outer, inner) = (network(value)?, network(&args.required(["test"])?[0])?);
        let (first, last) = outer.usable().unwrap_or((outer.ip, outer.ip));
        Ok((first <= inner.first() && inner.last() <= last).into())
    },
};

fn query(args: Args) -> Result<Option<Value>> {
    args.optional(["query"]).map(|[query]| query)
}

fn network(value: &Value) -> Result<Network> {
    let Some(subject) = Subject::parse(value, None)? else { fail!("`{}` is not an IP address", value.to_text()?) };
    Ok(subject.network)
}

fn integer(value: &Value) -> Result<i64> {
    number::to_int(value)?.int()
}

/// Of a list, it keeps the answers that are true.
fn ipaddr(value: &Value, query: Option<Value>, version: Option<i64>) -> Result<Value> {
    let query = query.given().map_or(Ok("".into()), Value::to_text)?;
    let answer =
        |item: &Value| Subject::parse(item, version)?.map_or(Ok(false.into()), |subject| subject.query(&query));
    match value {
        Value::List(items) => Value::try_list(
            items
                .to_vec()
                .iter()
                .map(answer)
                .filter(|answer| !matches!(answer.as_ref().map(Value::truthy), Ok(Ok(false)))),
        ),
        Value::Str(_) | Value::Bool(_) | Value::Int(_) | Value::BigInt(_) => answer(value),
        _ => Err(value.expected("an address or a list of them").fatal()),
    }
}

/// Puts brackets around IPv6 addresses, and leaves everything else alone.
fn ipwrap(value: &Value, args: Args) -> Result<Value> {
    args.none()?;
    let wrap =
        |item: &Value| Subject::parse(item, None)?.map_or_else(|| Ok(item.clone()), |subject| subject.query("wrap"));
    match value {
        Value::List(items) => Value::try_list(items.to_vec().iter().map(wrap)),
        Value::Str(_) | Value::Bool(_) => {
            Subject::parse(value, None)?.map_or_else(|| Ok(value.clone()), |subject| wrap(&subject.query("")?))
        }
        _ => Err(value.expected("an address or a list of them").fatal()),
    }
}

fn ipmath(value: &Value, args: Args) -> Result<Value> {
    let [amount] = args.required(["amount"])?;
    let amount = number::to_int(&amount)?.as_big_int().unwrap_or_default().into_owned();
    let moved = network(value)?.offset(amount).ok_or_else(|| Error::new("the result is not an IP address"))?;
    Ok(moved.address().into())
}

fn nthhost(value: &Value, args: Args) -> Result<Value> {
    let (Some(subject), Some(index)) = (Subject::parse(value, None)?, query(args)?) else { return Ok(false.into()) };
    match (integer(&index).map(|index| (index, subject.network.nth(index))), subject.network) {
        (Ok((_, Some(found))), _) => Ok(found.address().into()),
        (Ok((..0, None)), network) => fail!("{network} has too few addresses"),
        _ => Ok(false.into()),
    }
}

fn nth_usable(value: &Value, args: Args, direction: i64) -> Result<Value> {
    let distance = integer(&args.required(["offset"])?[0])?.saturating_mul(direction);
    Ok(Subject::parse(value, None)?.map_or(false.into(), |subject| subject.usable_at(distance)))
}

/// Counts or picks the subnets of a network, picks a network around an address, or finds a subnet's position.
fn ipsubnet(value: &Value, args: Args) -> Result<Value> {
    let [query, index] = args.optional(["query", "index"])?;
    let Some(subject) = Subject::parse(value, None)? else { return Ok(false.into()) };
    let (own, query) = (subject.network.subnet(), query.given().map_or(Ok("".into()), Value::to_text)?);
    if query.is_empty() {
        return Ok(own.to_string().into());
    } else if !text::is_digits(&query) {
        let outer = network(&query.into())?;
        if !outer.contains(own) {
            fail!("{own} is not in {outer}");
        }
        return Ok((BigInt::from(own.first() - outer.first()) / own.size() + 1_u8).to_string().into());
    }
    let Some(prefix) = query.parse().ok().filter(|prefix| *prefix <= own.bits) else { return Ok(false.into()) };
    let index = index.given().map(integer).transpose()?;
    if own.host_bits() == 0 {
        return supernet(own, prefix, index.unwrap_or(0));
    }
    let Some(count) = prefix.checked_sub(own.prefix).map(|bits| BigInt::from(1) << bits) else {
        fail!("{own} has no subnets of size /{prefix}");
    };
    let Some(index) = index else { return Ok(count.to_string().into()) };
    let first = Network { prefix, ..own };
    let found = first.offset(if index < 0 { count + index } else { index.into() } * first.size());
    Ok(found.filter(|found| own.contains(*found)).map_or(false.into(), |found| found.to_string().into()))
}

/// One of the networks around an address, from the one of size `widest` inwards.
fn supernet(address: Network, widest: u32, index: i64) -> Result<Value> {
    let (bits, widest) = (i64::from(address.bits), i64::from(widest));
    if index > (bits + 1) / 2 || index < widest - bits {
        return Ok(false.into());
    }
    match if index < 0 { bits + index } else { widest + index } {
        prefix if prefix < bits => Ok(Network { prefix: prefix as u32, ..address }.subnet().to_string().into()),
        _ => fail!("there is no such network around {address}"),
    }
}

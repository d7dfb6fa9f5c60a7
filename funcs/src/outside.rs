//! Questions to a cluster and to DNS. Unless the settings allow them, they find nothing.

use std::net::ToSocketAddrs;

use whelm_engine::{Error, Func, Map, Result, Str, funcs};

use crate::World;
use crate::random::below;

pub(crate) static CLUSTER: &[Func] = funcs! { "lookup" => lookup };

pub(crate) static NETWORK: &[Func] = funcs! { "getHostByName" => get_host_by_name };

/// An object in the cluster, a list of them if the name is empty, or an empty map.
///
/// `{{ lookup "v1" "Secret" "default" "db" }}` gives `map[]`.
fn lookup(world: &World, api_version: &Str, kind: &Str, namespace: &Str, name: &Str) -> Result<Map> {
    let Some(cluster) = &world.settings().cluster else { return Ok(Map::default()) };
    let [api_version, kind, namespace, name] = [api_version, kind, namespace, name].map(Str::to_string);
    Ok(cluster.lookup(&api_version, &kind, &namespace, &name)?.unwrap_or_default())
}

/// One of a host's addresses, or nothing while DNS is off.
///
/// `{{ getHostByName "localhost" | quote }}` gives `""`.
fn get_host_by_name(world: &World, name: &Str) -> Result<String> {
    if !world.settings().enable_dns {
        return Ok(String::new());
    }
    let found: Vec<_> = (name.to_string(), 0).to_socket_addrs().into_iter().flatten().collect();
    if found.is_empty() {
        return Err(Error::failed(format!("no such host: {name}")));
    }
    world.random(|stream| found[below(stream, found.len() as u64) as usize].ip().to_string())
}

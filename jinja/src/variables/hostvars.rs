//! `hostvars`: every host's variables, gathered and rendered on first use.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use itertools::Itertools;

use super::{Play, Scope};
use crate::error::{Error, Result};
use crate::lock;
use crate::python::{Mapping, Undefined, Value};

#[derive(Debug)]
pub struct HostVars {
    play: Arc<Play>,
    hosts: Mutex<HashMap<String, Value>>,
}

impl HostVars {
    pub(super) fn new(play: Arc<Play>) -> Self {
        Self { play, hosts: Mutex::default() }
    }
}

impl Mapping for HostVars {
    fn type_name(&self) -> &'static str {
        "HostVars"
    }

    /// Ansible lists `localhost` whether or not the inventory does.
    fn keys(&self) -> Result<Vec<Value>> {
        Ok(self.play.inventory.host_names().chain(["localhost"]).unique().map(Value::from).collect())
    }

    /// It even counts twice if the inventory does.
    fn len(&self) -> Result<usize> {
        Ok(self.play.inventory.host_names().count() + 1)
    }

    fn has(&self, host: &str) -> Result<bool> {
        Ok(self.play.inventory.knows(host))
    }

    /// A host's variables lack those of the role and of the task, `hostvars` itself included.
    fn get(&self, host: &str) -> Result<Option<Value>> {
        let known = lock(&self.hosts).get(host).cloned();
        if known.is_some() {
            return Ok(known);
        } else if !self.has(host)? {
            let (play, host) = (self.play.clone(), host.to_owned());
            let error = move || {
                Error::new(format!("the inventory has no host `{host}`"))
                    .about(&host)
                    .suggest(&host, play.inventory.host_names())
            };
            return Ok(Some(Undefined::new(error).into()));
        }
        let variables = self.play.inventory_variables(host)?;
        variables.update(&self.play.extra);
        variables.add_missing(&self.play.magic);
        let scope = Scope::new(self.play.clone(), variables, vec![self.play.folder.clone()]);
        let value = Value::Mapping(Arc::new(OneHost(scope)));
        lock(&self.hosts).insert(host.to_owned(), value.clone());
        Ok(Some(value))
    }
}

#[derive(Debug)]
struct OneHost(Arc<Scope>);

impl Mapping for OneHost {
    fn type_name(&self) -> &'static str {
        "HostVarsVars"
    }

    fn keys(&self) -> Result<Vec<Value>> {
        Ok(self.0.names().map(Value::from).collect())
    }

    fn has(&self, name: &str) -> Result<bool> {
        Ok(self.0.has(name))
    }

    fn get(&self, name: &str) -> Result<Option<Value>> {
        self.0.resolve_leniently(name)
    }
}

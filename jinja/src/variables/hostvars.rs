//! `hostvars`: every host's variables, gathered and rendered on first use.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::{Play, Scope};
use crate::error::Result;
use crate::lock;
use crate::python::{Mapping, Value};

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

    fn keys(&self) -> Result<Vec<Value>> {
        Ok(self.play.inventory.host_names().map(Value::from).collect())
    }

    fn has(&self, host: &str) -> Result<bool> {
        Ok(self.play.inventory.knows(host))
    }

    /// A host's variables lack those of the role and of the task, `hostvars` itself included.
    fn get(&self, host: &str) -> Result<Option<Value>> {
        let known = lock(&self.hosts).get(host).cloned();
        if known.is_some() || !self.has(host)? {
            return Ok(known);
        }
        let variables = self.play.inventory_variables(host)?;
        variables.update(&self.play.magic);
        variables.update(&self.play.extra);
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

//! Variables as written, and the files that hold them.

use std::path::Path;
use std::sync::Arc;

use crate::error::{Result, Source, fail};
use crate::python::{Dict, Value, path};
use crate::{files, limits, pyyaml};

/// Unrendered values by name. Clones share their contents.
#[derive(Debug, Clone, Default)]
pub struct Variables {
    pub values: Dict,
    /// The file that each value is from.
    origins: Dict,
}

impl Variables {
    pub fn new(values: Dict, origin: &str) -> Result<Self> {
        let origin = Value::from(origin);
        Ok(Self { origins: values.map_values(|_| Ok(origin.clone()))?, values })
    }

    /// Reads a YAML or JSON mapping. An empty file is an empty mapping.
    pub fn parse(source: &Arc<Source>) -> Result<Self> {
        match pyyaml::load_data(source)? {
            Value::None => Ok(Self::default()),
            Value::Dict(values) => Self::new(values, &source.name),
            other => fail!("{} must map names to values, but holds a {}", source.name, other.type_name()),
        }
    }

    /// Reads the first file or folder that is called `stem` with one of the `extensions`, if there is one.
    pub fn find(stem: &str, extensions: &[&str]) -> Result<Self> {
        let variables = Self::default();
        if let Some(found) =
            extensions.iter().map(|extension| [stem, extension].concat()).find(|path| Path::new(path).exists())
        {
            variables.read(&found, extensions)?;
        }
        Ok(variables)
    }

    fn read(&self, path: &str, extensions: &[&str]) -> Result<()> {
        if !Path::new(path).is_dir() {
            return Self::parse(&files::read_data(Path::new(path))?).map(|variables| self.update(&variables));
        }
        for entry in files::visible_entries(path)? {
            let extension = path::split_extension(&entry).1;
            if extension.is_empty() || extensions.contains(&extension) && Path::new(&entry).is_file() {
                limits::nested(|| self.read(&entry, extensions))?;
            }
        }
        Ok(())
    }

    /// Replaces whole values, never merging dicts.
    pub fn update(&self, other: &Self) {
        self.values.update(&other.values);
        self.origins.update(&other.origins);
    }

    /// Adds only the names that are not set yet.
    pub fn add_missing(&self, other: &Self) {
        let own = self.values.copy();
        self.values.update(&other.values);
        self.values.update(&own);
    }

    /// What to call a variable in messages.
    pub fn describe(&self, name: &str) -> String {
        match self.origins.get(name).as_ref().and_then(Value::as_str) {
            Some(origin) => format!("{origin}, variable {name}"),
            None => format!("variable {name}"),
        }
    }
}

impl<'a> FromIterator<(&'a str, Value)> for Variables {
    fn from_iter<I: IntoIterator<Item = (&'a str, Value)>>(entries: I) -> Self {
        let variables = Self::default();
        entries.into_iter().for_each(|(name, value)| variables.values.set(name, value));
        variables
    }
}

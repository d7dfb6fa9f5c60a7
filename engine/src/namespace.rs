//! Parsed files, linked under the names that they define.

use std::sync::Arc;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use crate::template::Routine;
use crate::value::{hash, is_same};
use crate::{Source, Template};

/// A parsed template under its name.
#[derive(Clone)]
pub(crate) struct File {
    pub name: Arc<str>,
    pub template: Arc<Template>,
}

impl File {
    pub fn source(&self) -> Source {
        Source { name: self.name.clone(), text: self.template.text.clone() }
    }

    /// A definition by its position, or the file itself for any later position.
    #[inline]
    fn member(&self, position: usize) -> (&[u8], Routine) {
        match self.template.definitions.get(position) {
            Some(definition) => (self.template.literal(definition.name), definition.routine),
            None => (self.name.as_bytes(), self.template.main),
        }
    }

    /// What this file defines as `name`, preferring what is not blank.
    pub fn definition(&self, name: &[u8]) -> Option<Routine> {
        let members = (0..self.template.definitions.len()).map(|position| self.member(position));
        members.filter(|member| member.0 == name).map(|member| member.1).min_by_key(|routine| routine.is_blank)
    }
}

/// The templates that can call each other in one render. It is cheap to build, and threads can share it.
#[derive(Default)]
pub struct Namespace {
    files: Vec<File>,
    /// A position in `files`, and a position for [`File::member`].
    members: HashTable<(usize, usize)>,
}

impl Namespace {
    /// Adds a file under `name`, with all that it defines. A later definition wins, unless it is blank.
    pub fn add(&mut self, name: Arc<str>, template: Arc<Template>) {
        let definitions = template.definitions.len();
        self.files.push(File { name, template });
        let name_of = |&(file, position): &(usize, usize)| self.files[file].member(position).0;
        let file = self.files.len() - 1;
        for position in 0..=definitions {
            let (name, routine) = self.files[file].member(position);
            match self.members.entry(hash(name), |member| name_of(member) == name, |member| hash(name_of(member))) {
                Entry::Occupied(_) if routine.is_blank => {}
                entry => _ = entry.insert((file, position)),
            }
        }
    }

    /// Also gives a number for the name. The numbers are small, and last as long as nothing is added.
    #[inline]
    pub(crate) fn find(&self, name: &[u8]) -> Option<(usize, &File, Routine)> {
        let is_it = |&(file, position): &(usize, usize)| is_same(self.files[file].member(position).0, name);
        let number = self.members.find_bucket_index(hash(name), is_it)?;
        let &(file, position) = self.members.get_bucket(number)?;
        Some((number, &self.files[file], self.files[file].member(position).1))
    }

    /// No name has this number or a higher one.
    pub(crate) fn numbers(&self) -> usize {
        self.members.num_buckets()
    }

    /// The names of all files and definitions.
    pub(crate) fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.members.iter().map(|&(file, position)| self.files[file].member(position).0)
    }
}

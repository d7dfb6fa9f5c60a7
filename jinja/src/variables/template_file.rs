//! The variables that describe the template being rendered.

use std::path::Path;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::Config;
use crate::error::{Error, Result};
use crate::python::datetime::Time;
use crate::python::{Value, format, path, strftime};

#[derive(Debug)]
pub struct TemplateFile {
    /// As it was named, and in full. Standard input has neither.
    paths: Option<(String, String)>,
    destination: Option<String>,
}

impl TemplateFile {
    /// A task would name the template relative to a `templates/` folder on the search path, if it is in one.
    pub fn new(template: Option<&Path>, search_path: &[String], destination: Option<&Path>) -> Result<Self> {
        let name = |full: String| {
            let inside = search_path.iter().find_map(|folder| full.strip_prefix(&path::join(folder, "templates/")));
            (inside.unwrap_or(path::basename(&full)).to_owned(), full)
        };
        let paths = template.map(path::absolute).transpose()?.map(name);
        Ok(Self { paths, destination: destination.map(|file| file.display().to_string()) })
    }

    pub fn looked_up(name: &str, full: &str) -> Self {
        Self { paths: Some((name.to_owned(), full.to_owned())), destination: None }
    }

    /// Each is computed on use, as most need the system.
    pub(super) fn variable(&self, name: &str, config: &Config) -> Result<Option<Value>> {
        let local = |instant| Value::from(Time::on_clock(instant, &TimeZone::system()));
        let value = match (name, &self.paths) {
            ("ansible_managed", _) => {
                return config
                    .managed
                    .as_deref()
                    .map_or(Ok("Ansible managed".into()), |layout| self.managed(layout))
                    .map(Some);
            }
            ("template_host", _) => gethostname::gethostname().to_string_lossy().as_ref().into(),
            ("template_run_date", _) => local(Timestamp::now()),
            ("template_destpath", _) => self.destination.as_deref().into(),
            ("template_path", Some((named, _))) => named.as_str().into(),
            ("template_fullpath", Some((_, full))) => full.as_str().into(),
            ("template_mtime", Some((_, full))) => local(modified(full)?),
            #[cfg(unix)]
            ("template_uid", Some((_, full))) => {
                let uid = std::os::unix::fs::MetadataExt::uid(&metadata(full)?).to_string();
                path::find_user(2, &uid).and_then(|fields| fields.into_iter().next()).unwrap_or(uid).into()
            }
            _ => return Ok(None),
        };
        value.to_unsafe().map(Some)
    }

    /// Fills in `{host}`, `{uid}`, `{file}`, and `%` directives for the time of the template's last change.
    fn managed(&self, layout: &str) -> Result<Value> {
        let fields = [("host", "{{ template_host }}"), ("uid", "{{ template_uid }}"), ("file", "{{ template_path }}")];
        let filled =
            format::braces(&layout.into(), &[], &Value::record(fields.map(|(name, text)| (name, text.into()))))?;
        let instant = self.paths.as_ref().map_or(Ok(Timestamp::now()), |(_, full)| modified(full))?;
        strftime::expand(&instant.to_zoned_datetime(TimeZone::system()), &filled, &|_| Ok(None)).map(Value::from)
    }
}

fn metadata(file: &str) -> Result<std::fs::Metadata> {
    std::fs::metadata(file).map_err(|error| Error::io(Path::new(file), &error))
}

fn modified(file: &str) -> Result<Timestamp> {
    metadata(file)?.modified().map_err(Error::new)?.try_into().map_err(Error::new)
}

//! `.Files`

use std::cell::OnceCell;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use bstr::ByteSlice;
use whelm_engine::{Bytes, Context, Error, Func, List, Map, MapType, Object, Result, This, Value, funcs};

use super::glob::Glob;
use crate::Chart;
use crate::chart::ChartFile;

pub(crate) fn files(chart: &Chart) -> Value {
    let lines_of_empty_file_fail = chart.behaviours().lines_of_empty_file_fail;
    Value::object(Files { files: chart.files.clone(), lines_of_empty_file_fail, as_map: OnceCell::new() })
}

struct Files {
    /// By name.
    files: Arc<[Arc<ChartFile>]>,
    lines_of_empty_file_fail: bool,
    /// Making this reads every file.
    as_map: OnceCell<Map>,
}

impl Object for Files {
    fn type_name(&self) -> &'static str {
        "engine.files"
    }

    fn methods(&self) -> &'static [Func] {
        funcs! {
            "AsConfig" => as_config,
            "AsSecrets" => as_secrets,
            "Get" => get,
            "GetBytes" => get_bytes,
            "Glob" => glob,
            "Lines" => lines,
        }
    }

    fn underlying(&self) -> Option<Value> {
        let entries = self.files.iter().map(|file| (file.name.as_str(), Bytes::from(contents(file))));
        Some(self.as_map.get_or_init(|| Map::typed(MapType::BYTES, entries.collect())).clone().into())
    }

    fn is_true(&self) -> bool {
        !self.files.is_empty()
    }
}

impl Files {
    fn find(&self, name: &[u8]) -> Option<&[u8]> {
        let at = self.files.binary_search_by(|file| file.name.as_bytes().cmp(name)).ok()?;
        Some(contents(&self.files[at]))
    }

    /// YAML from each file's base name to its text.
    fn by_base_name(&self, cx: &Context, text: impl Fn(&[u8]) -> Value) -> Result<Value> {
        let entry =
            |file: &Arc<ChartFile>| (whelm_funcs::go::path::base(file.name.as_bytes()).to_vec(), text(contents(file)));
        whelm_funcs::formats::to_yaml(cx, &Map::from_iter(self.files.iter().map(entry)).into()).map(Into::into)
    }
}

/// A file that cannot be read fails the render when it ends.
fn contents(file: &ChartFile) -> &[u8] {
    file.contents().map_or(&[], |contents| contents)
}

fn get<'a>(files: This<'a, Files>, name: &[u8]) -> &'a [u8] {
    files.0.find(name).unwrap_or_default()
}

fn get_bytes(files: This<Files>, name: &[u8]) -> Bytes {
    get(files, name).into()
}

fn glob(cx: &Context, files: This<Files>, pattern: &[u8]) -> Result<Value> {
    cx.spend(pattern.len() as u64)?;
    let (glob, mut matching) = (Glob::new(pattern)?, Vec::new());
    for file in files.files.iter() {
        matching.extend(glob.matches(cx, &file.name)?.then(|| file.clone()));
    }
    Ok(Value::object(Files { files: matching.into(), as_map: OnceCell::new(), ..*files.0 }))
}

fn lines(files: This<Files>, name: &[u8]) -> Result<List> {
    match files.find(name) {
        Some([]) if files.lines_of_empty_file_fail => Err(Error::failed("the file is empty")),
        None | Some([]) => Ok(List::of_strings([""; 0])),
        Some(text) => Ok(List::of_strings(text.strip_suffix(b"\n").unwrap_or(text).split_str("\n"))),
    }
}

fn as_config(cx: &Context, files: This<Files>) -> Result<Value> {
    files.by_base_name(cx, |contents| contents.into())
}

fn as_secrets(cx: &Context, files: This<Files>) -> Result<Value> {
    files.by_base_name(cx, |contents| BASE64_STANDARD.encode(contents).into())
}

//! A TOML file of cases and their recorded answers. `docs/testing.md` describes the form.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike, Value};

use crate::{Answer, Case, Entry, HELM_VERSIONS, project_root};

/// The longest error message kept, where whelm need not repeat it.
const MESSAGE_CHARS: usize = 110;

/// A file of cases.
pub struct Topic {
    path: PathBuf,
    document: DocumentMut,
}

/// A case of a [`Topic`].
pub struct Recorded {
    /// Its name in the file.
    pub name: String,
    /// What to run.
    pub case: Case,
    /// The answer of each of [`HELM_VERSIONS`], or none if it is yet to be recorded.
    pub answers: Vec<Answer>,
}

impl Topic {
    /// Every topic in a folder of `conformance/cases`.
    pub fn all(tool: &str) -> Result<Vec<Self>> {
        let files = walkdir::WalkDir::new(project_root().join("conformance/cases").join(tool)).sort_by_file_name();
        let files: Vec<_> = files.into_iter().collect::<Result<_, _>>()?;
        files
            .iter()
            .filter(|file| file.path().extension() == Some("toml".as_ref()))
            .map(|file| Self::read(file.path()))
            .collect()
    }

    fn read(path: &Path) -> Result<Self> {
        let document = fs::read_to_string(path)?.parse().with_context(|| path.display().to_string())?;
        Ok(Self { path: path.into(), document })
    }

    /// The file's name without its extension.
    pub fn name(&self) -> String {
        self.path.file_stem().unwrap_or_default().display().to_string()
    }

    /// The cases, in the file's order.
    pub fn cases(&self) -> Result<Vec<Recorded>> {
        let read = |name: &str, item: &Item| -> Result<_> {
            let table = item.as_table().context("expected a table")?;
            Ok(Recorded { name: name.into(), case: read_case(table)?, answers: read_answers(table)? })
        };
        let cases = self.document.iter();
        cases
            .map(|(name, item)| read(name, item).with_context(|| format!("{}: [{name}]", self.path.display())))
            .collect()
    }

    /// Replaces a case's answers. Each is kept only if it differs from the next newer version's.
    pub fn set_answers(&mut self, name: &str, answers: &[Answer]) {
        let Some(table) = self.document.get_mut(name).and_then(Item::as_table_mut) else { return };
        table.retain(|key, _| !is_answer_key(key));
        write_answer(table, &answers[0]);
        for (pair, version) in answers.windows(2).zip(&HELM_VERSIONS[1..]) {
            if !pair[0].is_equivalent_to(&pair[1]) {
                let mut older = Table::new();
                older.set_dotted(true);
                write_answer(&mut older, &pair[1]);
                table.insert(version, older.into());
            }
        }
    }

    /// Writes the file back, with its comments.
    pub fn save(&self) -> Result<()> {
        Ok(fs::write(&self.path, self.document.to_string())?)
    }
}

fn is_answer_key(key: &str) -> bool {
    matches!(key, "prints" | "fails") || HELM_VERSIONS[1..].contains(&key)
}

fn read_case(table: &Table) -> Result<Case> {
    let mut case = match table.get("template") {
        Some(snippet) => Case::probe(&bytes(snippet)?),
        None if table.contains_key("args") => Case::default(),
        None if table.contains_key("jinja") => Case::jinja(),
        None => Case::chart(),
    };
    for (key, item) in table.iter().filter(|(key, _)| *key != "template" && !is_answer_key(key)) {
        match key {
            "args" | "flags" => case.args.extend(words(item).context("expected a list of strings")?),
            "stdin" => case.stdin = bytes(item)?,
            "values" => case.add_file("chart/values.yaml", bytes(item)?),
            "helpers" => case.add_file("chart/templates/_helpers.tpl", bytes(item)?),
            "jinja" => case.add_file("main.j2", bytes(item)?),
            "vars" => {
                case.add_file("vars.yml", bytes(item)?);
                case.args.extend(["-e", "@vars.yml"].map(String::from));
            }
            "files" => {
                for (path, entry) in item.as_table_like().context("expected a table of files")?.iter() {
                    add_entry(&mut case, path, entry).with_context(|| path.to_owned())?;
                }
            }
            _ => bail!("unknown key {key:?}"),
        }
    }
    Ok(case)
}

fn add_entry(case: &mut Case, path: &str, item: &Item) -> Result<()> {
    let field = |name| item.get(name).and_then(Item::as_str);
    if let Some(target) = field("link") {
        case.files.insert(path.into(), Entry::Link(target.into()));
    } else if let Some(source) = field("copy") {
        let source = project_root().join(source);
        for file in walkdir::WalkDir::new(&source) {
            let file = file?.into_path();
            if file.is_file() {
                case.add_file(format!("{path}/{}", file.strip_prefix(&source)?.display()), fs::read(&file)?);
            }
        }
    } else {
        case.add_file(path, bytes(item)?);
    }
    Ok(())
}

fn read_answers(table: &Table) -> Result<Vec<Answer>> {
    let Some(newest) = read_answer(table)? else { return Ok(Vec::new()) };
    let mut answers = vec![newest];
    for (newer, version) in HELM_VERSIONS[1..].iter().enumerate() {
        let own = table.get(version).and_then(Item::as_table_like).map(read_answer).transpose()?.flatten();
        answers.push(own.unwrap_or_else(|| answers[newer].clone()));
    }
    Ok(answers)
}

fn read_answer(table: &dyn TableLike) -> Result<Option<Answer>> {
    let output = table.get("prints").map(bytes).transpose()?;
    let error = table.get("fails").and_then(Item::as_str).map(String::from);
    Ok((output.is_some() || error.is_some()).then(|| Answer { output: output.unwrap_or_default(), error }))
}

fn write_answer(table: &mut Table, answer: &Answer) {
    if answer.error.is_none() || !answer.output.is_empty() {
        table.insert("prints", text_or_base64(&answer.output).into());
    }
    if let Some(error) = &answer.error {
        table.insert("fails", answer.promised_words().map_or_else(|| gist(error), String::from).into());
    }
}

/// The end of a message, which is where Go's errors have their cause.
fn gist(error: &str) -> String {
    let mut lines = error.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("Use --debug"));
    let last = lines.next_back().unwrap_or_default().trim_start_matches("Error: ");
    match last.char_indices().nth_back(MESSAGE_CHARS) {
        Some((start, _)) => format!("...{}", &last[start..]),
        None => last.into(),
    }
}

fn words(item: &Item) -> Option<Vec<String>> {
    item.as_array()?.iter().map(|word| word.as_str().map(String::from)).collect()
}

fn bytes(item: &Item) -> Result<Vec<u8>> {
    match (item.as_str(), item.get("base64").and_then(Item::as_str)) {
        (Some(text), _) => Ok(text.into()),
        (_, Some(encoded)) => Ok(BASE64_STANDARD.decode(encoded)?),
        _ => bail!("expected a string or {{ base64 = \"...\" }}"),
    }
}

/// Bytes as a case file holds them.
pub fn text_or_base64(bytes: &[u8]) -> Value {
    match str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => InlineTable::from_iter([("base64", BASE64_STANDARD.encode(bytes))]).into(),
    }
}

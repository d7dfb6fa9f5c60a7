//! A scratch folder to run the program in.

use std::fs;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

/// The exit code, standard output and standard error.
pub type Outcome = (i32, String, String);

/// The program in `folder`, away from any configuration. No argument in `line` may have a space in it.
pub fn whelm(folder: impl AsRef<Path>, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_whelm"));
    command.args(line.split(' ')).current_dir(&folder).env_clear().env("HOME", folder.as_ref());
    command
}

pub fn finish(command: &mut Command) -> Outcome {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), stdout, stderr)
}

/// Standard input that holds `text`.
pub fn input(text: &str) -> fs::File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(text.as_bytes()).and_then(|()| file.rewind()).unwrap();
    file
}

pub fn parsed(json: &str) -> serde_json::Value {
    serde_json::from_str(json).unwrap()
}

pub struct Folder(pub TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
        }
        Self(folder)
    }

    pub fn run(&self, line: &str) -> Outcome {
        finish(&mut whelm(&self.0, line))
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

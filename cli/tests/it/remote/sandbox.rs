//! A home of its own for whelm, with no Helm on `PATH`, and charts to serve to it.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::server::{Reply, Server};

pub const LOGIN: &str = "--username me --password s3cret";
/// The header that [`LOGIN`] stands for.
pub const BASIC: &str = "Basic bWU6czNjcmV0";

pub struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The sorted names in a folder, none if it is absent.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Writes a chart with one template, which prints its name, its version and the value `who`.
    pub fn chart(&self, name: &str, version: &str, dependencies: &str) {
        for (file, text) in chart_files(name, version, dependencies) {
            self.write(&format!("{name}/{file}"), text);
        }
    }

    /// whelm with the arguments in `line`, which is cut at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_whelm"));
        command.args(line.split_whitespace()).current_dir(self.0.path()).env_clear();
        command.envs(std::env::var_os("SystemRoot").map(|root| ("SystemRoot", root)));
        let places = [
            ("HOME", ""),
            ("PATH", "bin"),
            ("DOCKER_CONFIG", "docker"),
            ("HELM_CONFIG_HOME", "config"),
            ("HELM_CACHE_HOME", "cache"),
            ("HELM_DATA_HOME", "data"),
        ];
        command.envs(places.map(|(variable, folder)| (variable, self.path(folder))));
        command
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        run(&mut self.command(line), "").success()
    }

    /// Runs a command that must fail with `words` in its message.
    #[track_caller]
    pub fn fails(&self, line: &str, words: &str) {
        let outcome = run(&mut self.command(line), "");
        assert!(outcome.code == Some(1) && outcome.stderr.contains(words), "wanted {words:?}: {outcome:?}");
    }

    #[cfg(unix)]
    pub fn assert_private(&self, name: &str) {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(fs::metadata(self.path(name)).unwrap().permissions().mode() & 0o777, 0o600);
    }
}

/// Runs a command, and checks that it keeps the password to itself.
#[track_caller]
pub fn run(command: &mut Command, stdin: &str) -> Outcome {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let outcome = Outcome { code: output.status.code(), stdout, stderr };
    assert!(!["s3cret", &BASIC[6..]].iter().any(|secret| format!("{outcome:?}").contains(secret)), "{outcome:?}");
    outcome
}

impl Outcome {
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.code, Some(0), "{self:?}");
        self.stdout
    }
}

fn chart_files(name: &str, version: &str, dependencies: &str) -> [(&'static str, String); 3] {
    [
        ("Chart.yaml", format!("apiVersion: v2\nname: {name}\nversion: {version}\ndependencies: {dependencies}\n")),
        ("values.yaml", "who: world\n".into()),
        ("templates/a.yaml", "says: {{ .Chart.Name }} {{ .Chart.Version }} {{ .Values.who }}\n".into()),
    ]
}

/// The chart of [`Sandbox::chart`], packaged.
pub fn archive(name: &str, version: &str) -> Vec<u8> {
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for (file, text) in chart_files(name, version, "") {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        tar.append_data(&mut header, format!("{name}/{file}"), text.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

pub fn sha256(bytes: &[u8]) -> String {
    ring::digest::digest(&ring::digest::SHA256, bytes).as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// An index of these versions of `app`, whose archives are under the address `prefix`.
pub fn index(versions: &[&str], prefix: &str) -> Reply {
    let entries = versions.iter().map(|version| {
        let digest = sha256(&archive("app", version));
        let url = format!("{prefix}app-{version}.tgz");
        format!("  - {{name: app, version: {version}, description: An app, digest: '{digest}', urls: ['{url}']}}\n")
    });
    Reply::ok(format!("apiVersion: v1\nentries:\n  app:\n{}", entries.collect::<String>()))
}

/// A repository with these versions of `app`.
pub fn repository(versions: &[&str]) -> Server {
    let server = Server::start();
    server.serve("/index.yaml", index(versions, ""));
    for version in versions {
        server.serve(&format!("/app-{version}.tgz"), Reply::ok(archive("app", version)));
    }
    server
}

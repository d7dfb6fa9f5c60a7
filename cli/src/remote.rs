//! The client for repositories and registries, and how it reports to the terminal.

use std::io::{self, IsTerminal, Read};
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use whelm_repo::{Client, Observer};

use crate::flags::Globals;
use crate::output;

/// Smaller downloads are over before a bar could be read.
const SMALLEST_WITH_BAR: u64 = 64 << 10;

/// One for the whole command, so that a list of charts shares connections and indexes.
static CLIENT: OnceLock<Client> = OnceLock::new();

/// The client on Helm's configuration, as the global flags place it.
pub fn client(globals: &Globals) -> &'static Client {
    CLIENT.get_or_init(|| Client::new(globals.locations(), Terminal::default()))
}

/// Called first, this makes the client report only on standard error, since other threads are printing results.
pub fn client_off_stdout(globals: &Globals) -> &'static Client {
    CLIENT.get_or_init(|| Client::new(globals.locations(), Terminal { is_off_stdout: true, ..Terminal::default() }))
}

#[derive(Default)]
struct Terminal {
    is_off_stdout: bool,
    bars: OnceLock<MultiProgress>,
}

impl Terminal {
    fn between_bars(&self, write: impl FnOnce()) {
        match self.bars.get() {
            Some(bars) => bars.suspend(write),
            None => write(),
        }
    }
}

impl Observer for Terminal {
    fn status(&self, line: &str) {
        if self.is_off_stdout {
            return self.notice(line);
        }
        // The work goes on when nobody reads about it.
        self.between_bars(|| drop(output::print(format!("{line}\n"))));
    }

    fn notice(&self, line: &str) {
        self.between_bars(|| output::report(line));
    }

    fn watch<'a>(&self, name: &str, length: Option<u64>, body: Box<dyn Read + 'a>) -> Box<dyn Read + 'a> {
        if !io::stderr().is_terminal() || length.is_some_and(|length| length < SMALLEST_WITH_BAR) {
            return body;
        }
        let (bar, layout) = match length {
            Some(length) => (ProgressBar::new(length), "{msg:30!} {wide_bar} {bytes}/{total_bytes}"),
            None => (ProgressBar::no_length(), "{msg:30!} {spinner} {bytes}"),
        };
        let style = ProgressStyle::with_template(layout).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = bar.with_style(style).with_message(name.escape_debug().to_string());
        let bar = self.bars.get_or_init(MultiProgress::new).add(bar.with_finish(ProgressFinish::AndClear));
        Box::new(bar.wrap_read(body))
    }
}

/// A password from standard input, or else from the keyboard.
pub fn read_password(from_stdin: bool) -> Result<String> {
    if from_stdin {
        let text = io::read_to_string(io::stdin()).context("cannot read the password from standard input")?;
        let line = text.strip_suffix('\n').unwrap_or(&text);
        return Ok(line.strip_suffix('\r').unwrap_or(line).to_owned());
    }
    ensure!(io::stdin().is_terminal(), "no password given: use --password-stdin");
    rpassword::prompt_password("Password: ").context("cannot read the password")
}

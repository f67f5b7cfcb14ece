//! Starts clangd, and learns each file's command from it.
//!
//! Clangd has many sources of options, and guesses those of a header. So umlaut adds its own by the one way that covers all
//! of them, the user's `config.yaml`, and reads the outcome from clangd's log.

use super::events::{self, Compile, Event};
use crate::clang::process::{Process, Running, say};
use crate::clang::{Context, Result, release_of_tool};
use crate::editor::overlay::Overlay;
use crate::release::Release;
use lsp_server::Message;
use std::ffi::OsString;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::time::SystemTime;

/// The variable that holds further options for clangd.
const OPTIONS: &str = "CLANGD_FLAGS";
const CONFIG: &str = "clangd/config.yaml";
/// Then come the file and its version, a line with the folder in brackets, and a line with the command.
const PARSING: &str = "] ASTWorker building file ";

pub struct Clangd {
    running: Running,
    /// What umlaut adds to each command.
    added: Vec<String>,
}

impl Clangd {
    pub fn start(program: &Path, arguments: &[OsString], overlay: &Overlay, events: &Sender<Event>) -> Result<Self> {
        let mut added = Overlay::options(release_of_tool(program)?.unwrap_or(Release::NEWEST))?;
        added.push(format!("-ivfsoverlay{}", overlay.description().display()));
        write_config(&added, overlay)?;
        let from_variable = shlex::split(&std::env::var(OPTIONS).unwrap_or_default()).unwrap_or_default();
        let (mut words, mut kept, mut is_quiet) =
            (from_variable.into_iter().map(OsString::from).chain(arguments.iter().cloned()), Vec::new(), false);
        while let Some(word) = words.next() {
            match word.to_string_lossy().trim_start_matches('-') {
                "log" => match words.next() {
                    Some(level) if level == "error" => is_quiet = true,
                    level => kept.extend([word].into_iter().chain(level)),
                },
                "log=error" => is_quiet = true,
                option if option.starts_with("enable-config") => {}
                _ => kept.push(word),
            }
        }
        let process = Process::new(program, &kept)?.variable(OPTIONS, "");
        let mut running = process.variable("XDG_CONFIG_HOME", overlay.scratch.path()).start()?;
        let (out, log) = running.child.stdout.take().zip(running.child.stderr.take()).expect("both are pipes");
        let (for_out, for_log, own) = (events.clone(), events.clone(), added.clone());
        std::thread::spawn(move || events::listen(BufReader::new(out), &for_out, Event::FromClangd, Event::ClangdGone));
        std::thread::spawn(move || read_log(BufReader::new(log), is_quiet, &own, &for_log));
        Ok(Self { running, added })
    }

    /// If clangd has gone, an event says so.
    pub fn send(&mut self, message: impl Into<Message>) {
        _ = self.running.child.stdin.as_mut().map(|input| message.into().write(input));
    }

    /// Takes in what the user has changed in their own configuration.
    pub fn refresh_config(&self, overlay: &Overlay) -> Result<()> {
        write_config(&self.added, overlay)
    }
}

/// The folder that has the user's own configuration.
pub fn config_home() -> PathBuf {
    std::env::var_os("XDG_CONFIG_HOME")
        .map_or_else(|| std::env::home_dir().unwrap_or_default().join(".config"), Into::into)
}

fn write_config(added: &[String], overlay: &Overlay) -> Result<()> {
    let mut text = std::fs::read(config_home().join(CONFIG)).unwrap_or_default();
    // Clangd would stop at the error, before umlaut's part.
    if let Err(error) = yaml_rust2::YamlLoader::load_from_str(&String::from_utf8_lossy(&text)) {
        say(format!("umlaut: warning: '{}' is left out: {error}\n", config_home().join(CONFIG).display()));
        text.clear();
    }
    text.extend(format!("\n---\n{}\n", serde_json::json!({"CompileFlags": {"Add": added}})).bytes());
    let path = overlay.scratch.path().join(CONFIG);
    if std::fs::read(&path).is_ok_and(|old| old == text) {
        return Ok(());
    }
    std::fs::create_dir_all(path.with_file_name("")).cannot("make", &path)?;
    overlay.replace(&path, &text, SystemTime::now())
}

/// Passes the log on, or with `is_quiet` only its errors.
fn read_log(log: impl BufRead, is_quiet: bool, added: &[String], events: &Sender<Event>) {
    let mut is_shown = true;
    let mut lines = log
        .split(b'\n')
        .map_while(std::io::Result::ok)
        .map(|line| String::from_utf8_lossy(&line).into_owned())
        .inspect(|line| {
            if line.get(1..2) == Some("[") {
                is_shown = !is_quiet || line.starts_with('E');
            }
            if is_shown {
                say(format!("{line}\n"));
            }
        });
    while let Some(line) = lines.next() {
        let Some((file, _)) = line.split_once(PARSING).and_then(|(_, rest)| rest.rsplit_once(" version ")) else {
            continue;
        };
        let Some((folder, command)) = lines.next().zip(lines.next()) else { return };
        let folder = folder.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(".").into();
        // The resource folder is clangd's, whose release may not be the compiler's.
        let is_users = |word: &String| !added.contains(word) && !word.starts_with("-resource-dir=");
        let arguments = words(&command).into_iter().skip(1).filter(is_users).collect();
        _ = events.send(Event::Parsing(file.into(), Compile { folder, arguments }));
    }
}

/// Undoes clangd's `printArgv`, which writes a word with a space, a quote or a backslash as a string of C.
fn words(mut line: &str) -> Vec<String> {
    let mut all = Vec::new();
    while !line.is_empty() {
        let mut is_escaped = false;
        let is_quoted = line.starts_with('"');
        let end = line.char_indices().skip(1).find(|&(_, next)| {
            let was_escaped = std::mem::replace(&mut is_escaped, false);
            is_escaped = !was_escaped && next == '\\';
            !was_escaped && next == if is_quoted { '"' } else { ' ' }
        });
        let word;
        (word, line) = line.split_at(end.map_or(line.len(), |(at, _)| at + usize::from(is_quoted)));
        all.push(if is_quoted {
            unescaped(word.trim_start_matches('"').strip_suffix('"').unwrap_or_default())
        } else {
            word.into()
        });
        line = line.trim_start_matches(' ');
    }
    all
}

/// An escape in hexadecimal has two digits, whatever follows.
fn unescaped(text: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), text.bytes());
    while let Some(byte) = rest.next() {
        bytes.push(match (byte, (byte == b'\\').then(|| rest.next()).flatten()) {
            (_, Some(b'x')) => {
                u8::from_str_radix(&String::from_iter(rest.by_ref().take(2).map(char::from)), 16).unwrap_or(b'?')
            }
            (_, Some(b'n')) => b'\n',
            (_, Some(b't')) => b'\t',
            (_, Some(other)) | (other, None) => other,
        });
    }
    String::from_utf8_lossy(&bytes).into()
}

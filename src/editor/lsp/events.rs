//! What the threads that read tell the one that acts.

use crate::editor::survey::Survey;
use lsp_server::Message;
use std::io::{BufRead, ErrorKind};
use std::path::PathBuf;
use std::sync::mpsc::Sender;

pub enum Event {
    FromEditor(Message),
    FromClangd(Message),
    /// Clangd is about to parse a file.
    Parsing(PathBuf, Compile),
    /// From the run of umlaut that has this number. `None` is its end.
    Surveyed(u64, Option<Survey>),
    /// The files of the workspace that mention the language.
    Found(Vec<PathBuf>),
    EditorGone,
    ClangdGone,
}

#[derive(Clone, PartialEq)]
pub struct Compile {
    pub folder: PathBuf,
    /// Without the compiler.
    pub arguments: Vec<String>,
}

/// Sends on each message of a stream, and then `end`.
pub fn listen(mut stream: impl BufRead, events: &Sender<Event>, wrap: fn(Message) -> Event, end: Event) {
    loop {
        match Message::read(&mut stream) {
            Ok(Some(message)) => _ = events.send(wrap(message)),
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                eprintln!("umlaut: a message is passed over: {error}")
            }
            _ => break,
        }
    }
    _ = events.send(end);
}

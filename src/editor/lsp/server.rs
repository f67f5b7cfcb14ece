//! Routes each message between the editor and clangd.

use super::clangd::Clangd;
use super::document::Document;
use super::events::{self, Event};
use super::replies::{self, Documents, key};
use super::text::{Encoding, path_of};
use super::{assist, diagnostics};
use crate::clang::Result;
use crate::clang::input::kind_of_file;
use crate::clang::process::say;
use crate::diagnostic::file_uri;
use crate::editor::overlay::Overlay;
use crate::editor::survey::Survey;
use crate::source::mention::mentions_language;
use crate::source::read_into;
use lsp_server::{Message, Notification, Request, RequestId, Response};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};

/// What is to be done with an answer of clangd's.
enum Pending {
    Initialize,
    Completion(Vec<Value>),
    SemanticTokens(PathBuf),
    CodeActions,
    /// Clangd has the user's own text of this file, until it answers.
    Unmasked(PathBuf),
}

struct Server {
    // It must end before its overlay goes.
    clangd: Clangd,
    overlay: Overlay,
    documents: Documents,
    pending: HashMap<RequestId, Pending>,
    encoding: Encoding,
    /// The options that choose the compiler of umlaut's own runs.
    compiler: Vec<OsString>,
    /// It numbers the texts that clangd gets, and those runs.
    counter: i64,
    events: Sender<Event>,
    has_shut_down: bool,
}

/// Serves an editor on the standard streams, until it leaves. Says whether it has asked for a shutdown first.
pub fn serve(program: &Path, arguments: &[OsString], compiler: Vec<OsString>) -> Result<bool> {
    let (overlay, (events, inbox)) = (Overlay::new(true)?, channel());
    let clangd = Clangd::start(program, arguments, &overlay, &events)?;
    let sender = events.clone();
    std::thread::spawn(move || events::listen(std::io::stdin().lock(), &sender, Event::FromEditor, Event::EditorGone));
    let (documents, pending, encoding) = Default::default();
    let mut server =
        Server { clangd, overlay, documents, pending, encoding, compiler, counter: 0, events, has_shut_down: false };
    for event in inbox {
        let outcome = match event {
            // Clangd ends by itself then.
            Event::FromEditor(Message::Notification(note)) if note.method == "exit" && !server.has_shut_down => break,
            Event::EditorGone if server.has_shut_down => server.notification(Notification::new("exit".into(), ())),
            Event::EditorGone => break,
            Event::ClangdGone if server.has_shut_down => break,
            Event::ClangdGone => return Err("clangd has ended".to_owned().into()),
            event => server.handle(event),
        };
        outcome.unwrap_or_else(|error| say(format!("umlaut: error: {error}\n")));
    }
    Ok(server.has_shut_down)
}

/// If the editor has gone, an event says so.
fn tell(message: impl Into<Message>) {
    _ = message.into().write(&mut std::io::stdout().lock());
}

/// The files under some folders that mention the language, so that clangd's index of them is right too.
fn search(roots: Vec<PathBuf>) -> Vec<PathBuf> {
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let all =
        roots.into_iter().flat_map(|root| walkdir::WalkDir::new(root).into_iter().filter_entry(is_shown)).flatten();
    let mut text = Vec::new();
    let mentions =
        |path: &PathBuf| kind_of_file(path).is_some() && read_into(path, &mut text).is_ok() && mentions_language(&text);
    all.map(walkdir::DirEntry::into_path).filter(mentions).collect()
}

impl Server {
    fn handle(&mut self, event: Event) -> Result<()> {
        match event {
            Event::FromEditor(Message::Request(request)) => self.request(request),
            Event::FromEditor(Message::Notification(note)) => return self.notification(note),
            Event::FromEditor(response) => self.clangd.send(response),
            Event::FromClangd(Message::Response(response)) => self.response(response),
            Event::FromClangd(Message::Notification(note)) if note.method == "textDocument/publishDiagnostics" => {
                self.diagnostics(note)
            }
            Event::FromClangd(Message::Request(request)) if request.method == "workspace/applyEdit" => {
                self.edit(request)
            }
            Event::FromClangd(message) => tell(message),
            Event::Parsing(path, compile) => {
                self.counter += 1;
                let Some(document) = self.documents.get_mut(&path) else { return Ok(()) };
                document.start_survey(compile, &self.compiler, self.counter as u64, &self.events)?;
            }
            Event::Surveyed(number, survey) => return self.surveyed(number, survey),
            Event::Found(files) => _ = self.overlay.update(files)?,
            Event::EditorGone | Event::ClangdGone => {}
        }
        Ok(())
    }

    fn request(&mut self, request: Request) {
        let (method, params) = (request.method.trim_start_matches("textDocument/"), &request.params);
        let is_tweak = params["command"] == "clangd.applyTweak";
        let path = key(if is_tweak { &params["arguments"][0]["file"] } else { &params["textDocument"]["uri"] });
        let document = self.documents.get(&path);
        let cursor = document.map(|document| (document, document.text.offset(&params["position"])));
        let (mut answer, mut pending) = (None, None);
        match method {
            "initialize" => {
                let folders = params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
                let roots: indexmap::IndexSet<_> =
                    folders.chain([&params["rootUri"]]).filter_map(|uri| path_of(uri.as_str()?)).collect();
                let events = self.events.clone();
                std::thread::spawn(move || events.send(Event::Found(search(roots.into_iter().collect()))));
                pending = Some(Pending::Initialize);
            }
            "shutdown" => self.has_shut_down = true,
            "hover" => answer = cursor.and_then(|(document, offset)| assist::hover(document, offset)),
            "definition" | "declaration" => {
                answer = cursor.and_then(|(document, offset)| assist::definition(document, offset))
            }
            "completion" => match cursor.and_then(|(document, offset)| assist::complete(document, offset)) {
                Some(ours) if ours.are_all => answer = Some(json!({"isIncomplete": false, "items": ours.items})),
                ours => pending = Some(Pending::Completion(ours.map_or_else(Vec::new, |ours| ours.items))),
            },
            "semanticTokens/full" => pending = Some(Pending::SemanticTokens(path.clone())),
            "codeAction" => pending = Some(Pending::CodeActions),
            _ => {}
        }
        if let Some(answer) = answer {
            return tell(Response::new_ok(request.id, answer));
        }
        self.pending.extend(pending.map(|pending| (request.id.clone(), pending)));
        // These move text about, so they need the user's own. Clang skips each directive there, with an error.
        let rewrites = is_tweak || method.to_lowercase().ends_with("formatting") || method == "rangesFormatting";
        if let Some(document) = document.filter(|document| rewrites && !document.mask.hidden.is_empty()) {
            self.send_text(&path, document.text.whole().into(), json!({"wantDiagnostics": false}));
            self.pending.insert(request.id.clone(), Pending::Unmasked(path));
        }
        self.clangd.send(request);
    }

    fn response(&mut self, mut response: Response) {
        let pending = self.pending.remove(&response.id);
        if let Some(Pending::Unmasked(path)) = &pending
            && let Some(document) = self.documents.get(path)
        {
            if document.has_masked_preamble() { self.reopen(path) } else { self.send_mask(path, json!({})) }
        }
        if let (Some(pending), Ok(result)) = (pending, &mut response.response_result) {
            match pending {
                Pending::Initialize => {
                    self.encoding = Encoding::named(
                        result["capabilities"].get("positionEncoding").unwrap_or(&result["offsetEncoding"]),
                    );
                    result.get_mut("capabilities").map(replies::capabilities);
                }
                Pending::Completion(items) => {
                    replies::without_macros(result);
                    if !items.is_empty() {
                        replies::add_completions(result, items);
                    }
                }
                Pending::SemanticTokens(path) => {
                    _ = self.documents.get(&path).map(|document| replies::semantic_tokens(result, document))
                }
                Pending::Unmasked(_) => {}
                Pending::CodeActions => replies::code_actions(result, &self.documents),
            }
        }
        tell(response);
    }

    /// Passes on the edit of a refactoring, unless it would do harm.
    fn edit(&mut self, mut request: Request) {
        let unmasked =
            self.pending.values().filter_map(|one| if let Pending::Unmasked(path) = one { Some(path) } else { None });
        let unmasked: Vec<_> = unmasked.collect();
        if request.params.get_mut("edit").is_none_or(|edit| {
            replies::is_harmless(edit, &self.documents, &unmasked)
                && replies::spares_closed_files(edit, &self.documents, &self.overlay, self.encoding)
        }) {
            return tell(request);
        }
        let refusal = json!({"applied": false, "failureReason": "it would part a directive from its subject"});
        self.clangd.send(Response::new_ok(request.id, refusal));
    }

    fn notification(&mut self, mut note: Notification) -> Result<()> {
        let path = key(&note.params["textDocument"]["uri"]);
        let mut outcome = Ok(());
        match note.method.trim_start_matches("textDocument/") {
            "didOpen" if note.params["textDocument"].is_object() => {
                let item = &mut note.params["textDocument"];
                let mut document = Document::open(item, self.encoding);
                self.counter += 1;
                let text = document.masked();
                document.note_sent(self.counter, &text, true);
                (item["text"], item["version"]) = (text.into(), self.counter.into());
                self.documents.insert(path, document);
            }
            "didChange" if let Some(document) = self.documents.get_mut(&path) => {
                note.params["contentChanges"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .for_each(|change| document.change(change));
                document.version = note.params["textDocument"]["version"].clone();
                document.remask();
                self.send_mask(&path, note.params);
                return Ok(());
            }
            "didClose" => _ = self.documents.shift_remove(&path),
            "didSave" | "workspace/didChangeWatchedFiles" => {
                for survey in self.documents.values_mut().map(|document| &mut document.survey) {
                    survey.fresh_for = None;
                    survey.seen.iter_mut().for_each(|(_, is_plain)| *is_plain = false);
                }
                outcome = self.overlay.refresh().and(self.clangd.refresh_config(&self.overlay));
            }
            _ => {}
        }
        self.clangd.send(note);
        outcome
    }

    /// `params` may have clangd's own options for a `didChange`.
    fn send_text(&mut self, path: &Path, text: String, mut params: Value) {
        self.counter += 1;
        self.documents[path].note_sent(self.counter, &text, false);
        params["textDocument"] = json!({"uri": self.documents[path].uri, "version": self.counter});
        params["contentChanges"] = json!([{"text": text}]);
        self.clangd.send(Notification { method: "textDocument/didChange".into(), params });
    }

    fn send_mask(&mut self, path: &Path, params: Value) {
        self.send_text(path, self.documents[path].masked(), params);
    }

    /// After a mere change, clangd would first report with the headers that it had precompiled before.
    fn reopen(&mut self, path: &Path) {
        self.counter += 1;
        let document = &mut self.documents[path];
        let text = document.masked();
        document.note_sent(self.counter, &text, true);
        let uri = &document.uri;
        let item = json!({"uri": uri, "languageId": document.language, "version": self.counter, "text": text});
        self.clangd.send(Notification::new("textDocument/didClose".into(), json!({"textDocument": {"uri": uri}})));
        self.clangd.send(Notification::new("textDocument/didOpen".into(), json!({"textDocument": item})));
    }

    fn diagnostics(&mut self, mut note: Notification) {
        let path = key(&note.params["uri"]);
        match self.documents.get_mut(&path) {
            Some(document) => {
                if let (Some(number), Value::Array(all)) =
                    (note.params["version"].as_i64(), note.params["diagnostics"].take())
                {
                    document.note_diagnostics(number, all);
                    self.publish(&path);
                }
            }
            None => {
                // These are about the user's own configuration, which starts the one that clangd reads.
                if let Ok(own) = path.strip_prefix(self.overlay.scratch.path()) {
                    note.params["uri"] = file_uri(&super::clangd::config_home().join(own).to_string_lossy()).into();
                }
                tell(note);
            }
        }
    }

    fn publish(&self, path: &Path) {
        let document = &self.documents[path];
        if document.theirs().is_some() && !document.awaits_survey() {
            let mut all = diagnostics::all(document);
            for actions in all.iter_mut().filter_map(|one| one.get_mut("codeActions")) {
                replies::code_actions(actions, &self.documents);
            }
            let params = json!({"uri": document.uri, "version": document.version, "diagnostics": all});
            tell(Notification { method: "textDocument/publishDiagnostics".into(), params });
        }
    }

    fn surveyed(&mut self, number: u64, survey: Option<Survey>) -> Result<()> {
        let is_its = |document: &Document| document.survey.running.as_ref().is_some_and(|running| running.0 == number);
        let Some((path, document)) = self.documents.iter_mut().find(|(_, document)| is_its(document)) else {
            return Ok(());
        };
        let (path, was_held) = (path.clone(), document.awaits_survey());
        let Some(survey) = survey else {
            document.survey.running = None;
            if was_held {
                self.publish(&path);
            }
            return Ok(());
        };
        let is_first = !std::mem::replace(&mut document.survey.has_reported, true);
        let mut ours: Vec<_> =
            survey.messages.iter().filter_map(|message| diagnostics::own(message, document)).collect();
        if is_first && !survey.is_plain {
            // Those of the lowering stay until it has run again.
            let older: Vec<_> =
                document.ours.iter().filter(|old| ours.iter().all(|new| new.0 != old.0)).cloned().collect();
            ours.extend(older);
        }
        let has_news = std::mem::replace(&mut document.ours, ours) != document.ours || is_first;
        if is_first {
            document.vocabulary = Default::default();
            survey.add_to(&mut document.vocabulary);
            document.survey.seen =
                Some((document.preprocessor_lines(), survey.is_plain && document.vocabulary.is_empty()));
            let (has_new_mask, has_masked_preamble) = (document.remask(), document.has_masked_preamble());
            let others = Survey { files: survey.files.into_iter().filter(|file| *file != path).collect(), ..survey };
            let has_new_overlay = self.overlay.add(&others)?;
            if has_new_overlay || has_new_mask && has_masked_preamble {
                self.reopen(&path);
            } else if has_new_mask {
                self.send_mask(&path, json!({}));
            }
        }
        if has_news {
            self.publish(&path);
        }
        Ok(())
    }
}

//! Completion, hover and definitions for directives, and for the attributes and pragmas that headers define.

use super::document::Document;
use super::text::{Text, location};
use crate::catalog::{self, Kind};
use crate::editor::mask::is_in_group;
use crate::reference::{Entry, directives, headers};
use crate::rewrite::{Form, Outline};
use crate::source::File;
use crate::source::directive_lines::{is_name, path_at, span};
use indexmap::IndexMap;
use serde_json::{Value, json};
use std::ops::Range;

/// The protocol's kind of a completion.
const KEYWORD: u8 = 14;
/// How many tokens back an open `[[` is looked for.
const MAX_TOKENS: usize = 256;

/// What the name at a token is a part of.
enum Syntax {
    /// An attribute, with the names before it, each followed by its `::`.
    Path(String),
    /// The arguments of the attribute with this path.
    Arguments(String),
    /// A pragma, with the words before it.
    Pragma(Vec<String>),
}

/// `at` may be the place of a token that is yet to be typed, at `offset`.
fn context(file: &File, at: usize, offset: usize) -> Option<Syntax> {
    let word = |at: usize, back: usize| at.checked_sub(back).map_or("", |at| file.word(at));
    let line = (0..at).rfind(|&at| file.tokens()[at].starts_line).unwrap_or(0);
    let gap = &file.text[at.checked_sub(1).map_or(0, |last| file.tokens()[last].end as usize).min(offset)..offset];
    let is_same_line = !gap.contains(&b'\n') || gap.trim_ascii_end().ends_with(b"\\");
    let is_pragma = is_same_line && file.word(line) == "#" && file.word(line + 1) == "pragma" && at > line + 1;
    if is_pragma && (at == line + 2 || !matches!(file.word(line + 2), "umlaut" | "clang")) {
        return Some(Syntax::Pragma((line + 2..at).map(|at| file.word(at).into()).collect()));
    }
    let start_of = |mut at: usize| {
        while word(at, 1) == "::" && at >= 2 && is_name(file, at - 2) {
            at -= 2;
        }
        at
    };
    let start = start_of(at);
    let before: String = (start..at).map(|at| crate::syntax::plain_name(file.word(at))).collect();
    let mut depth = 0;
    for open in (start.saturating_sub(MAX_TOKENS)..start).rev() {
        match (file.word(open), depth) {
            ("[", 0) if word(open, 1) == "[" => {
                let using =
                    (file.word(open + 1) == "using" && start > open + 1).then(|| path_at(file, open + 2).0 + "::");
                return Some(Syntax::Path(
                    using.filter(|name| name != "clang::attribute::generic::").unwrap_or_default() + &before,
                ));
            }
            ("(", 0) if open > 0 && before.is_empty() && is_name(file, open - 1) => {
                return Some(Syntax::Arguments(path_at(file, start_of(open - 1)).0));
            }
            (")" | "]", _) => depth += 1,
            ("(" | "[", 1..) => depth -= 1,
            ("(" | "[" | ";" | "{" | "}", 0) => break,
            _ => {}
        }
    }
    let is_in_body = is_pragma && file.word(line + 2) == "umlaut";
    (is_in_body || before.starts_with("llvm::") && is_in_group(&before)).then_some(Syntax::Path(before))
}

fn entry(outline: &Outline, document: &Document) -> Entry {
    match document.is(&outline.location.file) {
        true => headers::of_definition(outline, document.text.whole()),
        false => headers::of_definition(outline, Text::read(&outline.location.file, document.text.encoding).whole()),
    }
}

pub struct Completions {
    pub items: Vec<Value>,
    /// Whether clangd has nothing to add.
    pub are_all: bool,
}

pub fn complete(document: &Document, offset: usize) -> Option<Completions> {
    let (file, vocabulary) = (&document.text.file, &document.vocabulary);
    let next = file.tokens().partition_point(|token| (token.start as usize) < offset);
    let typed = next.checked_sub(1).filter(|&last| is_name(file, last) && file.tokens()[last].end as usize >= offset);
    let start = typed.map_or(offset, |last| file.tokens()[last].start as usize);
    // Each label, with its signature and its meaning.
    let mut found = IndexMap::<String, (String, String)>::new();
    let mut add_words =
        |words: &mut dyn Iterator<Item = &str>| found.extend(words.map(|word| (word.into(), Default::default())));
    let are_all = match context(file, typed.unwrap_or(next), start)? {
        Syntax::Arguments(path) => {
            let kinds =
                catalog::find(&path).into_iter().flat_map(|spec| spec.parameters).map(|parameter| parameter.kind);
            add_words(&mut kinds.flat_map(|kind| if let Kind::Words(words) = kind { words } else { &[] }).copied());
            add_words(&mut vocabulary.attribute(&path).iter().flat_map(|one| &one.options).map(String::as_str));
            catalog::find(&path).is_some()
        }
        Syntax::Path(before) => {
            for spec in catalog::all() {
                found.extend(
                    spec.path
                        .strip_prefix(&before)
                        .map(|rest| (rest.into(), (spec.signature(), directives::meaning(spec)))),
                );
            }
            for outline in vocabulary.all().filter(|one| one.form == Form::Attribute) {
                found.extend(
                    outline
                        .title
                        .strip_prefix(&before)
                        .map(|rest| (rest.into(), (outline.signature.clone(), String::new()))),
                );
            }
            !before.is_empty()
        }
        Syntax::Pragma(words) => {
            let words: Vec<_> = words.iter().map(String::as_str).collect();
            add_words(&mut vocabulary.pragma(&words).iter().flat_map(|one| &one.options).map(String::as_str));
            let before = vocabulary.pragma_words(&words);
            for outline in vocabulary.all().filter(|one| one.form == Form::Pragma) {
                let own: Vec<_> = outline.title.split(' ').collect();
                if own.len() > before.len()
                    && own.iter().zip(&before).all(|(one, other)| one.eq_ignore_ascii_case(other))
                {
                    found.insert(own[before.len()..].join(" "), (outline.signature.clone(), String::new()));
                }
            }
            !words.is_empty()
        }
    };
    let range = document.text.range(&(start..offset));
    let item = |(label, (detail, meaning)): (String, (String, String))| json!({"label": label, "kind": KEYWORD, "detail": detail, "documentation": meaning, "textEdit": {"range": range, "newText": label}});
    (!found.is_empty()).then(|| Completions { items: found.into_iter().map(item).collect(), are_all })
}

/// The bytes of the name of ours at an offset, with its path and its definitions.
fn name_at(document: &Document, offset: usize) -> Option<(Range<usize>, String, &[Outline])> {
    let file = &document.text.file;
    let mut at = file.tokens().partition_point(|token| token.end as usize <= offset);
    file.tokens().get(at).filter(|token| token.start as usize <= offset)?;
    at += usize::from(file.word(at) == "::");
    let start = file.tokens().get(at).filter(|_| is_name(file, at))?.start as usize;
    let (rest, end) = path_at(file, at);
    let (path, first) = match context(file, at, start) {
        Some(Syntax::Pragma(before)) => {
            let after = (at..)
                .take_while(|&next| is_name(file, next) && !file.tokens()[next].starts_line)
                .map(|next| file.word(next));
            let words: Vec<_> = before.iter().map(String::as_str).chain(after).collect();
            return Some((span(file, at..at + 1), String::new(), document.vocabulary.pragma(&words)));
        }
        Some(Syntax::Path(before)) => {
            let first = (0..=at).rev().step_by(2).find(|&part| file.word(part.wrapping_sub(1)) != "::");
            (before + &rest, first.unwrap_or(at))
        }
        // It may be in a macro, or in `__attribute__`.
        _ if document.mask.hides(offset) => (rest, at),
        _ => return None,
    };
    let defined = document.vocabulary.attribute(&path);
    Some((span(file, first..end), path, defined))
}

pub fn hover(document: &Document, offset: usize) -> Option<Value> {
    let (span, path, defined) = name_at(document, offset)?;
    let entries =
        catalog::find(&path).map(directives::entry).into_iter().chain(defined.iter().map(|one| entry(one, document)));
    let show = |Entry { signature, meaning, example, .. }| {
        let example = if example.is_empty() { example } else { format!("\n\nExample:\n```cpp\n{example}\n```") };
        format!("```cpp\n{signature}\n```\n{meaning}{example}")
    };
    let text = entries.map(show).collect::<Vec<_>>().join("\n\n---\n");
    (!text.is_empty())
        .then(|| json!({"contents": {"kind": "markdown", "value": text}, "range": document.text.range(&span)}))
}

pub fn definition(document: &Document, offset: usize) -> Option<Value> {
    let (text, defined) = (&document.text, name_at(document, offset)?.2);
    let place = |outline: &Outline| {
        let mut place = location(&outline.location, text.encoding);
        if document.is(&outline.location.file) {
            place["range"] = text.range(&text.span_at(&outline.location));
        }
        place
    };
    (!defined.is_empty()).then(|| defined.iter().map(place).collect())
}

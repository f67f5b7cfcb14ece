//! Writes a plan out: as changes to the user's own files if it can, else as preprocessed text.

use super::Plan;
use super::edits::TokenEdit;
use crate::source::align::Aligner;
use crate::source::{Edit, File, Stream, apply, line_endings};
use crate::syntax::lexer::{Kind, Lexer, Token, is_name_byte};
use crate::syntax::literal::one_line;
use indexmap::IndexMap;
use std::path::PathBuf;

/// How new text goes into a file. Every line keeps its number in each.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// In full, for people to read.
    Inline,
    /// As a short macro, padded to the width of what it replaces.
    Macros,
    /// The same, and where a macro does not fit, `#line` puts the rest of the line back in its columns. Coverage
    /// counts physical lines, so it cannot have this.
    ExactColumns,
}

#[derive(Default)]
pub struct Rewritten {
    pub edits: IndexMap<PathBuf, Vec<Edit>>,
    /// The macros that the edits use, by name.
    pub macros: IndexMap<String, String>,
}

/// A pragma as a macro can hold it.
pub fn pragma_operator(pragma: &str) -> String {
    format!(" _Pragma(\"{}\") ", pragma.replace('\\', "\\\\").replace('"', "\\\""))
}

fn token_text(stream: &Stream, token: usize) -> String {
    let text = one_line(stream.bytes(token));
    match text.split_once("pragma").filter(|_| stream.is(token, Kind::Pragma)) {
        Some((_, pragma)) => pragma_operator(pragma),
        None => text,
    }
}

fn edited_text(stream: &Stream, token: usize, edit: &TokenEdit) -> String {
    let own = edit.text.as_ref().map_or_else(|| token_text(stream, token), |text| format!(" {text} "));
    format!("{}{own}{}", edit.before, edit.after)
}

impl Plan {
    /// The plan as edits to the user's files, or the reason why it cannot be that.
    pub fn in_files(&self, stream: &Stream, aligner: &mut Aligner, layout: Layout) -> Result<Rewritten, String> {
        let mut rewritten = Rewritten::default();
        let mut done_until = 0;
        for (token, edit) in self.edits.iter() {
            if token < done_until {
                continue;
            }
            let path = stream.file_of(token);
            let (Some(piece), Some(file)) = (aligner.piece(token), aligner.files.get(path)) else {
                return Err(format!("{} cannot be traced to its source text", aligner.location(token)));
            };
            if !rewritten.edits.contains_key(path) && aligner.is_included_twice(token) {
                return Err(format!("{} is included more than once", path.display()));
            }
            let (first, last) = (piece.tokens.start, piece.tokens.end - 1);
            let is_around = |(at, edit): (usize, &TokenEdit)| {
                edit.text.is_none() && (at == first || edit.before.is_empty()) && (at == last || edit.after.is_empty())
            };
            // A macro's call stays as it is where nothing goes inside it.
            let is_directive = file.text[piece.span.clone()].starts_with(b"#");
            let stays = !is_directive && self.edits.within(piece.tokens.clone()).all(is_around);
            let edits = match stays {
                true => vec![
                    (piece.span.start..piece.span.start, edit.before.clone()),
                    (
                        piece.span.end..piece.span.end,
                        self.edits.get(last).map(|edit| edit.after.clone()).unwrap_or_default(),
                    ),
                ],
                false => {
                    let spell = |at: usize| {
                        let gap = if at > piece.tokens.start && stream.tokens[at - 1].end == stream.tokens[at].start {
                            ""
                        } else {
                            " "
                        };
                        gap.to_owned()
                            + &self
                                .edits
                                .get(at)
                                .map_or_else(|| token_text(stream, at), |edit| edited_text(stream, at, edit))
                    };
                    vec![(piece.span.clone(), piece.tokens.clone().map(spell).collect())]
                }
            };
            let counts = !stays && !piece.literal && aligner.counts(&file.text[piece.span.clone()], token);
            if counts || edits.iter().any(|(_, text)| aligner.would_expand(text, token)) {
                return Err(format!("the macros at {} would not expand the same way twice", aligner.location(token)));
            }
            done_until = piece.tokens.end;
            let list = rewritten.edits.entry(path.into()).or_default();
            for (span, text) in edits.into_iter().filter(|(span, text)| !span.is_empty() || !text.is_empty()) {
                let joins = |last: &&mut Edit| {
                    let only_space = || Lexer::at(&file.text[..span.start], last.span.end).next().is_none();
                    last.span.end == span.start
                        || (!span.is_empty() && !last.span.is_empty() && text.trim().is_empty() && only_space())
                };
                match list.last_mut().filter(joins) {
                    Some(last) => {
                        last.span.end = span.end;
                        last.text.extend([" ", text.trim()].into_iter().filter(|_| !text.trim().is_empty()));
                    }
                    None => list.push(Edit { span, text: text.trim().into() }),
                }
            }
        }
        for (path, edits) in &mut rewritten.edits {
            let Some(file) = aligner.files.get(path) else { continue };
            edits.iter_mut().for_each(|edit| lay_out(edit, &file, layout, &mut rewritten.macros));
        }
        Ok(rewritten)
    }

    /// The whole stream with the plan applied, and the macros that it then uses.
    pub fn in_stream(&self, stream: &Stream, layout: Layout) -> (Vec<u8>, IndexMap<String, String>) {
        let mut macros = IndexMap::new();
        let mut shown = |text: &str| match text.trim() {
            text if layout == Layout::Inline || text.is_empty() => format!(" {text} "),
            text => format!(" {} ", macro_for(text, &mut macros)),
        };
        let edit = |(token, edit): (usize, &TokenEdit)| {
            let span = stream.tokens[token].span();
            match edit.text {
                None if !stream.is(token, Kind::Pragma) => vec![
                    Edit { span: span.start..span.start, text: shown(&edit.before) },
                    Edit { span: span.end..span.end, text: shown(&edit.after) },
                ],
                _ => vec![Edit { text: shown(&edited_text(stream, token, edit)), span }],
            }
        };
        let mut edits: Vec<_> = self.edits.iter().flat_map(edit).collect();
        // The preprocessor has already made up for the lines of a raw string.
        let spans_lines = |token: &&Token| token.kind == Kind::Literal && token.of(&stream.text).contains(&b'\n');
        let raw_strings = stream.tokens.iter().filter(spans_lines);
        edits.extend(raw_strings.map(|token| Edit { span: token.span(), text: one_line(token.of(&stream.text)) }));
        (apply(&stream.blanked(self.definitions.iter().copied()), edits), macros)
    }
}

/// Names a macro after its body, so that a precompiled header and its users never define one name in two ways.
fn macro_for(body: &str, macros: &mut IndexMap<String, String>) -> String {
    const DIGITS: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    let mut digest = md5::compute(body);
    loop {
        let name: String =
            "_U".chars().chain(digest[..6].iter().map(|&byte| DIGITS[byte as usize % DIGITS.len()] as char)).collect();
        if macros.entry(name.clone()).or_insert_with(|| body.into()) == body {
            return name;
        }
        digest = md5::compute(digest.0);
    }
}

fn lay_out(edit: &mut Edit, file: &File, layout: Layout, macros: &mut IndexMap<String, String>) {
    let old = &file.text[edit.span.clone()];
    let mut text = if layout == Layout::Inline || edit.text.is_empty() {
        edit.text.clone()
    } else {
        macro_for(&edit.text, macros)
    };
    let touches = |byte: Option<&u8>| {
        byte.is_some_and(|&byte| is_name_byte(byte) && byte.is_ascii() || matches!(byte, b'"' | b'\'' | b'.'))
    };
    if touches(file.text[..edit.span.start].last()) {
        text.insert(0, ' ');
    }
    if touches(file.text.get(edit.span.end)) {
        text.push(' ');
    }
    let (line, column) = file.lines().position(edit.span.end as u32);
    let indent = || " ".repeat(column as usize - 1);
    let endings = line_endings(old);
    let ends_line =
        Lexer::at(&file.text, edit.span.end).next().is_none_or(|next| file.lines().position(next.start).0 > line);
    edit.text = match old.len().checked_sub(text.len()) {
        _ if !endings.is_empty() => text + &endings + &indent(),
        Some(room) => text + &" ".repeat(room),
        None if layout == Layout::ExactColumns && !ends_line && column < MAX_COLUMN => {
            format!("{text}\n#line {line}\n{}", indent())
        }
        None => text,
    };
}

/// Columns past this are not restored: the padding would grow with the square of a generated line's length.
const MAX_COLUMN: u32 = 1000;

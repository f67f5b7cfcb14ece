//! The lines of a file that the preprocessor has yet to see.

use super::File;
use crate::syntax::lexer::{Kind, closing};
use crate::syntax::plain_name;
use std::ops::Range;

/// The logical lines of a file, as ranges of tokens.
pub fn lines(file: &File) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    file.tokens().chunk_by(|_, next| !next.starts_line).map(move |line| {
        start += line.len();
        start - line.len()..start
    })
}

pub fn directive<'f>(file: &'f File, line: &Range<usize>) -> &'f str {
    if file.word(line.start) == "#" && line.len() > 1 { file.word(line.start + 1) } else { "" }
}

pub fn is_definition(file: &File, line: &Range<usize>) -> bool {
    directive(file, line) == "pragma" && line.len() > 2 && file.word(line.start + 2) == "umlaut"
}

pub fn is_name(file: &File, index: usize) -> bool {
    file.tokens().get(index).is_some_and(|token| token.kind == Kind::Name)
}

/// The path `a::b::…` that starts at a token, and the token after it.
pub fn path_at(file: &File, start: usize) -> (String, usize) {
    let (mut path, mut end) = (plain_name(file.word(start)).to_owned(), start + 1);
    while file.word(end) == "::" && is_name(file, end + 1) {
        path += "::";
        path += plain_name(file.word(end + 1));
        end += 2;
    }
    (path, end)
}

pub fn span(file: &File, tokens: Range<usize>) -> Range<usize> {
    file.tokens()[tokens.start].start as usize..file.tokens()[tokens.end - 1].end as usize
}

/// The token after the parentheses that open at `start`, if they close before `limit`.
pub fn after_parentheses(file: &File, start: usize, limit: usize) -> Option<usize> {
    closing((start..limit).map(|at| file.word(at))).filter(|_| file.word(start) == "(").map(|close| start + close + 1)
}

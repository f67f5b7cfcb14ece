//! Edits that a file needs before the preprocessor sees it.
//!
//! The names of a directive must not expand as macros, so each gets a suffix, which [`restore`] takes off the
//! output again. The suffix holds a number that leads back to where the name was written, also inside a macro.
//! `#pragma umlaut` becomes plain tokens, so that macros in its arguments expand where it stands, and a macro that
//! answers `__has_cpp_attribute`. `#pragma clang attribute` becomes plain tokens too: clang expands the macros in it
//! when it compiles, but not when it only preprocesses.

use super::availability::{Answers, answer, queries};
use super::directive_lines::{directive, is_definition, is_name, lines, path_at, span};
use super::{Edit, File, apply, line_endings};
use crate::catalog::{self, Kind as Parameter, LLVM_GROUPS, UMLAUT_GROUPS};
use crate::diagnostic::Location;
use crate::formula::Operator;
use crate::syntax::lexer::Lexer;
use crate::syntax::literal::{one_line, unquote};
use crate::syntax::plain_name;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsString;
use std::ops::Range;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

const SUFFIX: &str = "__umlaut";
/// What follows [`SUFFIX`] in the name that stands for the start of a pragma, and that start.
const DEFINITION: (&str, &str) = ("_pragma", "#pragma umlaut");
const CLANG_ATTRIBUTE: (&str, &str) = ("_push", "#pragma clang attribute");
/// What follows [`SUFFIX`] in the name that stands for the end of a pragma's line, which `-P` need not keep.
const END: &str = "_end";

/// Where the protected names were written, by their numbers.
pub type Spellings = Vec<Location>;

/// The files that a text says its lines come from, as by `#line 7 "a.y"` or `# 7 "a.c" 1`.
pub fn claimed_names(text: &[u8]) -> Vec<PathBuf> {
    let mut names = Vec::new();
    for quote in memchr::memchr_iter(b'"', text) {
        let with_number = text[..quote].trim_ascii_end();
        let digits = with_number.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        let head = with_number[..with_number.len() - digits].trim_ascii_end();
        if digits > 0 && head.strip_suffix(b"line").unwrap_or(head).trim_ascii_end().ends_with(b"#") {
            let literal = Lexer::at(text, quote).next().map_or(&[][..], |token| token.of(text));
            names.push(OsString::from_vec(unquote(literal)).into());
        }
    }
    names
}

/// Takes the pragmas out for the compile proper, where they would draw a warning. With `answers`, their macros stay.
pub fn without_definitions(file: &File, answers: bool) -> Vec<Edit> {
    let edit = |line: Range<usize>| {
        let kept = if answers { answer(file, &line) } else { String::new() };
        let span = span(file, line);
        Edit { text: kept + &line_endings(&file.text[span.clone()]), span }
    };
    lines(file).filter(|line| is_definition(file, line)).map(edit).collect()
}

/// No directive or attribute has a name in capitals, so one that stands for such a name may expand.
fn is_macro_style(name: &str) -> bool {
    name.bytes().any(|byte| byte.is_ascii_uppercase()) && !name.bytes().any(|byte| byte.is_ascii_lowercase())
}

/// The tokens that are names of the directive starting at `start`, or words among its arguments.
fn directive_names(file: &File, start: usize) -> Vec<usize> {
    let word = |ahead: usize| plain_name(file.word(start + ahead));
    let is_directive = match word(0) {
        "llvm" => word(1) == "::" && LLVM_GROUPS.contains(&word(2)),
        "umlaut" => word(1) == "::" && UMLAUT_GROUPS.contains(&word(2)),
        "clang" => [word(1), word(2), word(3), word(4)] == ["::", "attribute", "::", "generic"],
        _ => false,
    };
    if !is_directive || word(3) != "::" {
        return Vec::new();
    }
    let (path, end) = path_at(file, start);
    let is_known = catalog::find(&path).is_some();
    let mut names: Vec<_> = (start..end).step_by(2).filter(|&at| is_known || !is_macro_style(file.word(at))).collect();
    // In C, <stdbool.h> would make a number of it.
    let is_switch =
        file.word(end) == "(" && matches!(file.word(end + 1), "false" | "true") && file.word(end + 2) == ")";
    names.extend((is_switch && catalog::find(&path).is_some_and(catalog::Spec::can_be_removed)).then_some(end + 1));
    if let Some(Parameter::Words(words)) =
        catalog::find(&path).and_then(|spec| spec.parameter(0)).map(|first| first.kind)
        && file.word(end) == "("
    {
        let inside = (end + 1..).take_while(|&at| is_name(file, at) || matches!(file.word(at), ":" | ","));
        names.extend(inside.filter(|&at| words.contains(&file.word(at))));
    }
    names
}

/// The names in a definition that are not C: its head, its parameters and their words wherever they occur, its
/// attributes, and umlaut's own functions.
fn definition_names(file: &File, line: Range<usize>) -> BTreeSet<usize> {
    let (mut names, mut own, mut depth, mut is_in_body) = (BTreeSet::new(), HashSet::new(), 0, false);
    for at in line.start + 3..line.end {
        let (word, before) = (file.word(at), file.word(at - 1));
        depth += i32::from(word == "(") - i32::from(word == ")");
        is_in_body |= word == "=" && depth == 0;
        let is_in_list = !is_in_body && depth == 1;
        if is_in_list && matches!(before, "(" | "," | "{") {
            own.insert(word);
        }
        let is_macro = is_in_body && is_macro_style(word) && before != "::";
        let is_function = |at: usize| file.word(at - 2) == "umlaut" && Operator::named(file.word(at)).is_some();
        let is_own = own.contains(word) || (is_in_list && before == ":") || (before == "::" && is_function(at));
        if is_name(file, at) && ((depth == 0 && !is_macro) || is_own) {
            names.insert(at);
        }
        names.extend(directive_names(file, at).into_iter().filter(|&name| name < line.end));
    }
    names
}

/// The text that the preprocessor gets in place of a file.
pub fn protect(name: &str, file: &File, answers: &Answers, spellings: &mut Spellings) -> Vec<u8> {
    let mut suffix = |index: usize, base: usize| {
        let token = file.tokens()[index];
        let (line, column) = file.lines().position(token.start);
        spellings.push(Location { file: name.into(), line, column });
        let end = token.end as usize - base;
        Edit { span: end..end, text: format!("{SUFFIX}{}_", spellings.len() - 1) }
    };
    let mut edits = queries(file, answers);
    let query_count = edits.len();
    for line in lines(file) {
        if is_definition(file, &line) {
            let whole = span(file, line.clone());
            let base = file.tokens()[line.start + 2].end as usize;
            let suffixes = definition_names(file, line.clone()).into_iter().map(|index| suffix(index, base)).collect();
            let tokens = one_line(&apply(&file.text[base..whole.end], suffixes));
            let last_line = file.lines().position(whole.end as u32).0;
            let text = format!(
                "{SUFFIX}{} {tokens} {SUFFIX}{END}\n{}\n#line {last_line}\n",
                DEFINITION.0,
                answer(file, &line)
            );
            edits.push(Edit { span: whole, text });
            continue;
        }
        if line.len() > 4
            && ["#", "pragma", "clang", "attribute"] == std::array::from_fn(|at| file.word(line.start + at))
        {
            let whole = span(file, line.clone());
            let base = file.tokens()[line.start + 3].end as usize;
            let suffixes =
                line.flat_map(|start| directive_names(file, start)).map(|index| suffix(index, base)).collect();
            let tokens = one_line(&apply(&file.text[base..whole.end], suffixes));
            let text = format!(
                "{SUFFIX}{} {tokens} {SUFFIX}{END}{}",
                CLANG_ATTRIBUTE.0,
                line_endings(&file.text[whole.clone()])
            );
            edits.push(Edit { span: whole, text });
            continue;
        }
        let has_parameters = directive(file, &line) == "define"
            && file.word(line.start + 3) == "("
            && file.tokens()[line.start + 2].end == file.tokens()[line.start + 3].start;
        let parameters: Vec<_> = (line.start + 4..line.end)
            .map(|at| file.word(at))
            .take_while(|&word| has_parameters && word != ")")
            .collect();
        let is_fixed =
            |&index: &usize| !parameters.contains(&file.word(index)) && !file.word(index).starts_with("__VA_");
        edits
            .extend(line.flat_map(|start| directive_names(file, start)).filter(is_fixed).map(|index| suffix(index, 0)));
    }
    // A query is replaced as a whole, and so the last of its names needs no suffix either.
    let ends: HashSet<_> = edits[..query_count].iter().map(|query| query.span.end).collect();
    edits.retain(|edit| !edit.span.is_empty() || !ends.contains(&edit.span.end));
    apply(&file.text, edits)
}

/// What a name with [`SUFFIX`] stands for.
enum Marker {
    /// The end of a protected name, with its number.
    Name(usize),
    /// The start of a pragma, with its text.
    Start(&'static str),
    End,
}

/// The markers in a text, with their bytes.
fn markers(text: &[u8]) -> impl Iterator<Item = (Range<usize>, Marker)> {
    memchr::memmem::find_iter(text, SUFFIX).filter_map(|start| {
        let rest = &text[start + SUFFIX.len()..];
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let (length, marker) = if rest.starts_with(END.as_bytes()) {
            (END.len(), Marker::End)
        } else if digits > 0 && rest.get(digits) == Some(&b'_') {
            (digits + 1, Marker::Name(str::from_utf8(&rest[..digits]).ok()?.parse().ok()?))
        } else {
            let mut pragmas = [DEFINITION, CLANG_ATTRIBUTE].into_iter();
            let (name, pragma) = pragmas.find(|(name, _)| rest.starts_with(name.as_bytes()))?;
            (name.len(), Marker::Start(pragma))
        };
        Some((start..start + SUFFIX.len() + length, marker))
    })
}

/// Undoes [`protect`] in the preprocessor's output. Also gives, by the offset where each name ends, its number.
pub fn restore(output: &[u8]) -> (Vec<u8>, HashMap<u32, usize>) {
    let (mut text, mut numbers, mut at) = (Vec::with_capacity(output.len()), HashMap::new(), 0);
    for (span, marker) in markers(output) {
        text.extend_from_slice(&output[at..span.start]);
        at = span.end;
        if let Marker::Name(number) = marker {
            numbers.insert(text.len() as u32, number);
            continue;
        }
        // A pragma needs a line of its own, and in preprocessed text its first column.
        while text.pop_if(|byte| matches!(byte, b' ' | b'\t')).is_some() {}
        let is_line_end = |byte: Option<&u8>| matches!(byte, None | Some(b'\n' | b'\r'));
        if let Marker::Start(pragma) = marker {
            if !is_line_end(text.last()) {
                text.push(b'\n');
            }
            text.extend_from_slice(pragma.as_bytes());
        } else if !is_line_end(output.get(at)) {
            text.push(b'\n');
        }
    }
    text.extend_from_slice(&output[at..]);
    (text, numbers)
}

/// Undoes [`protect`] in the lines that the preprocessor's messages quote.
pub fn restore_messages(messages: &[u8]) -> Vec<u8> {
    let edit =
        |(span, marker)| Edit { span, text: if let Marker::Start(pragma) = marker { pragma } else { "" }.into() };
    apply(messages, markers(messages).map(edit).collect())
}

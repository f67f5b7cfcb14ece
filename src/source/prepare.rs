//! Edits that a file needs before the preprocessor sees it.
//!
//! The names of a directive must not expand as macros, so each gets a suffix, which [`restore`] takes off the
//! output again. The suffix holds a number that leads back to where the name was written, also inside a macro.
//! `#pragma umlaut` becomes plain tokens, so that macros in its arguments expand where it stands, and a macro that
//! answers `__has_cpp_attribute`. `#pragma clang attribute` becomes plain tokens too: clang expands the macros in it
//! when it compiles, but not when it only preprocesses.

use super::{Edit, File, apply, line_endings};
use crate::catalog::{self, Kind as Parameter, LLVM_GROUPS, Operation, Spec, UMLAUT_GROUPS};
use crate::diagnostic::Location;
use crate::formula::Operator;
use crate::release::{Release, directives};
use crate::syntax::lexer::{Kind, Lexer};
use crate::syntax::literal::{one_line, unquote};
use crate::syntax::{Argument, parse_attribute, plain_name};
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

/// A query about any attribute that clang knows is true.
const KNOWN: &str = "_Clang::__annotate__";

/// What the name of a built-in follows, among those that are defined.
const BUILTIN: &str = "builtin ";

/// One that clang refuses at its line.
const UNANSWERABLE: &str = "\"the name of the intrinsic must be a string literal\"";

/// Where the protected names were written, by their numbers.
pub type Spellings = Vec<Location>;

/// The logical lines of a file, as ranges of tokens.
fn lines(file: &File) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    file.tokens().chunk_by(|_, next| !next.starts_line).map(move |line| {
        start += line.len();
        start - line.len()..start
    })
}

fn directive<'f>(file: &'f File, line: &Range<usize>) -> &'f str {
    if file.word(line.start) == "#" && line.len() > 1 { file.word(line.start + 1) } else { "" }
}

fn is_definition(file: &File, line: &Range<usize>) -> bool {
    directive(file, line) == "pragma" && line.len() > 2 && file.word(line.start + 2) == "umlaut"
}

fn is_name(file: &File, index: usize) -> bool {
    file.tokens().get(index).is_some_and(|token| token.kind == Kind::Name)
}

/// The path `a::b::…` that starts at a token, and the token after it.
fn path_at(file: &File, start: usize) -> (String, usize) {
    let (mut path, mut end) = (plain_name(file.word(start)).to_owned(), start + 1);
    while file.word(end) == "::" && is_name(file, end + 1) {
        path += "::";
        path += plain_name(file.word(end + 1));
        end += 2;
    }
    (path, end)
}

fn span(file: &File, tokens: Range<usize>) -> Range<usize> {
    file.tokens()[tokens.start].start as usize..file.tokens()[tokens.end - 1].end as usize
}

fn answer_macro(path: &str) -> String {
    format!("__has_umlaut_{}", path.replace("::", "__").replace(' ', "_"))
}

/// The macro that answers `__has_attribute` and `__has_builtin`, which take no namespace.
fn bare_answer_macro(path: &str) -> String {
    answer_macro(&format!("bare_{}", path.trim_start_matches("gnu::")))
}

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

/// What a definition makes a query true of: the path of an attribute, or [`BUILTIN`] and the name of a built-in.
fn queried_name(file: &File, line: &Range<usize>) -> Option<String> {
    let path = (line.len() > 4 && is_name(file, line.start + 4)).then(|| path_at(file, line.start + 4).0)?;
    match file.word(line.start + 3) {
        "attribute" => Some(path),
        "builtin" => Some(format!("{BUILTIN}{path}")),
        _ => None,
    }
}

/// The attributes and built-ins that a file's pragmas define, live or not.
pub fn defined_names(file: &File) -> impl Iterator<Item = String> {
    lines(file).filter(|line| is_definition(file, line)).filter_map(|line| queried_name(file, &line))
}

/// Whether a text may ask about one of those. It errs on the side of yes.
pub fn query_finder(defined: &BTreeSet<String>) -> impl Fn(&[u8]) -> bool {
    let scopes: BTreeSet<_> = defined.iter().filter_map(|path| Some(path.split_once("::")?.0)).collect();
    let scopes: Vec<_> = scopes.iter().flat_map(|scope| [format!("{scope}::"), format!("{scope}__::")]).collect();
    let bare = defined.iter().map(|path| path.trim_start_matches(BUILTIN).trim_start_matches("gnu::"));
    let bare: HashSet<_> = bare.filter(|name| !name.contains("::")).map(String::from).collect();
    move |text| {
        let is_in_parentheses = |open: usize| {
            let name = Lexer::at(text, open + 1).next().and_then(|token| str::from_utf8(token.of(text)).ok());
            name.is_some_and(|name| bare.contains(plain_name(name)))
        };
        // All queries, and the macros that projects wrap them in, have names that end so.
        let asks = |end: &str| {
            let opens = memchr::memmem::find_iter(text, end)
                .filter_map(|at| memchr::memchr(b'(', &text[at..]).map(|open| at + open));
            opens.into_iter().any(is_in_parentheses)
        };
        scopes.iter().any(|scope| memchr::memmem::find(text, scope.as_bytes()).is_some())
            || !bare.is_empty() && ["_attribute", "_ATTRIBUTE", "_builtin", "_BUILTIN"].into_iter().any(asks)
    }
}

/// What `__has_cpp_attribute` is answered from.
pub struct Answers<'a> {
    /// The attributes that pragmas define.
    pub defined: &'a BTreeSet<String>,
    pub release: Release,
    pub has_intrinsic: Box<dyn Fn(&str) -> bool + 'a>,
}

impl Answers<'_> {
    /// Whether the release has a directive. `text` is all of it, if the query gives its arguments too. `None` if that
    /// would take the preprocessor, which has yet to run.
    fn has(&self, spec: &Spec, text: Option<&[u8]>) -> Option<bool> {
        let Some(text) = text else { return Some(spec.is_in(self.release)) };
        let attribute = parse_attribute(text).ok().and_then(|one| catalog::translate(one, self.release).ok());
        match attribute.as_ref().map(|attribute| &attribute.arguments[..]) {
            Some([Argument::Expression(name)]) if spec.operation == Operation::Intrinsic => {
                let name =
                    name.starts_with('"').then(|| String::from_utf8_lossy(&unquote(name.as_bytes())).into_owned())?;
                Some((self.has_intrinsic)(&directives::intrinsic(&name, self.release)))
            }
            arguments => Some(arguments.is_some() && spec.operation != Operation::Intrinsic),
        }
    }
}

/// The token after the parentheses that open at `start`, if they close before `limit`.
fn after_parentheses(file: &File, start: usize, limit: usize) -> Option<usize> {
    let mut depth = 0;
    let is_outside = |&at: &usize| {
        depth += i32::from(file.word(at) == "(") - i32::from(file.word(at) == ")");
        depth == 0
    };
    (start..limit).find(is_outside).filter(|_| file.word(start) == "(").map(|close| close + 1)
}

/// For `QUERY(name)` at a token, makes it also true if a definition of that name is live.
fn bare_query(file: &File, at: usize, answers: &Answers) -> Option<Edit> {
    let query = (file.word(at + 1) == "(" && file.word(at + 3) == ")").then(|| file.word(at).to_lowercase())?;
    let name = plain_name(file.word(at + 2));
    let candidates = match &query {
        query if query.ends_with("_builtin") => vec![format!("{BUILTIN}{name}")],
        query if query.ends_with("_c_attribute") || query.ends_with("_cpp_attribute") => vec![name.into()],
        query if query.ends_with("_attribute") => vec![name.into(), format!("gnu::{name}")],
        _ => return None,
    };
    let defined = candidates.into_iter().find(|path| answers.defined.contains(path))?;
    let span = span(file, at..at + 4);
    let original = String::from_utf8_lossy(&file.text[span.clone()]);
    Some(Edit { text: format!("({original} || __has_attribute({}))", bare_answer_macro(&defined)), span })
}

/// Redirects `__has_cpp_attribute` for directives and for the attributes that pragmas define.
///
/// In a condition any such path counts, since a project's own macro often wraps the query.
pub fn queries(file: &File, answers: &Answers) -> Vec<Edit> {
    let mut edits = Vec::new();
    for line in lines(file) {
        let in_condition = matches!(directive(file, &line), "if" | "elif");
        let limit = line.end;
        let is_query = |&at: &usize| in_condition || file.word(at).starts_with("__has_");
        edits.extend(line.clone().filter(is_query).filter_map(|at| bare_query(file, at, answers)));
        for start in line.filter(|&start| start >= 2 && file.word(start + 1) == "::" && file.word(start - 1) != "::") {
            if !in_condition && !matches!(file.word(start - 2), "__has_cpp_attribute" | "__has_c_attribute") {
                continue;
            }
            let (path, end) = path_at(file, start);
            let whole = after_parentheses(file, end, limit).map(|after| span(file, start..after));
            let has = catalog::find(&path).map(|spec| answers.has(spec, whole.clone().map(|whole| &file.text[whole])));
            let text = match (has, path.split("::").count()) {
                (Some(Some(true)), _) => KNOWN.into(),
                (Some(None), _) => UNANSWERABLE.into(),
                _ if path == "clang::attribute::generic" => KNOWN.into(),
                _ if answers.defined.contains(&path) && path.starts_with("gnu::") => {
                    format!("_Clang::{}", bare_answer_macro(&path))
                }
                _ if answers.defined.contains(&path) => answer_macro(&path),
                (_, 3..) => answer_macro(&path),
                _ => continue,
            };
            let span = whole.unwrap_or(span(file, start..end));
            let splices: String =
                line_endings(&file.text[span.clone()]).split_inclusive('\n').map(|end| format!("\\{end}")).collect();
            edits.push(Edit { span, text: text + &splices });
        }
    }
    edits
}

fn answer(file: &File, line: &Range<usize>) -> String {
    match queried_name(file, line) {
        Some(path) if !path.contains("::") => format!("#define {} __annotate__", bare_answer_macro(&path)),
        // One line is all that there is room for, so `__has_cpp_attribute(gnu::name)` asks for this name too.
        Some(path) if path.starts_with("gnu::") => format!("#define {} __annotate__", bare_answer_macro(&path)),
        Some(path) => format!("#define {} {KNOWN}", answer_macro(&path)),
        None => String::new(),
    }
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

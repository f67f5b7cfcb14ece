//! Answers `__has_cpp_attribute`, `__has_attribute` and `__has_builtin` for directives and for what headers define.
//!
//! A definition leaves a macro that stands for an attribute of clang's, and a query is edited to ask about that macro.

use super::directive_lines::{after_parentheses, directive, is_definition, is_name, lines, path_at, span};
use super::{Edit, File, line_endings};
use crate::catalog::{self, Operation, Spec};
use crate::release::{Release, directives};
use crate::syntax::lexer::{Lexer, is_name_byte};
use crate::syntax::literal::unquote;
use crate::syntax::{Argument, parse_attribute, plain_name};
use indexmap::IndexMap;
use memchr::memmem;
use std::collections::BTreeSet;
use std::ops::Range;

/// A query about any attribute that clang knows is true.
const KNOWN: &str = "_Clang::__annotate__";

/// What the name of a built-in follows, among those that are defined.
const BUILTIN: &str = "builtin ";

/// One that clang refuses at its line.
const UNANSWERABLE: &str = "\"the name of the intrinsic must be a string literal\"";

fn answer_macro(path: &str) -> String {
    format!("__has_umlaut_{}", path.replace("::", "__").replace(' ', "_"))
}

/// The macro that answers `__has_attribute` and `__has_builtin`, which take no namespace.
fn bare_answer_macro(path: &str) -> String {
    answer_macro(&format!("bare_{}", path.trim_start_matches("gnu::")))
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

#[derive(Clone, Copy)]
enum Query {
    GnuAttribute,
    StandardAttribute,
    Builtin,
}

const QUERIES: [(&str, Query); 4] = [
    ("__has_attribute", Query::GnuAttribute),
    ("__has_c_attribute", Query::StandardAttribute),
    ("__has_cpp_attribute", Query::StandardAttribute),
    ("__has_builtin", Query::Builtin),
];

/// What the files of a unit define, live or not.
pub struct Defined {
    /// As [`queried_name`] gives them.
    names: BTreeSet<String>,
    /// Clang's queries, and the macros that pass their one parameter to any of these.
    queries: IndexMap<String, Query>,
}

impl Default for Defined {
    fn default() -> Self {
        Self {
            names: BTreeSet::new(),
            queries: QUERIES.into_iter().map(|(name, query)| (name.into(), query)).collect(),
        }
    }
}

/// The macro that has a call at an offset in its definition, if it has one parameter and that is the call's argument.
fn wrapper_around(text: &[u8], call: usize) -> Option<&str> {
    let is_spliced = |end: usize| text[..end].trim_ascii_end().ends_with(b"\\");
    let start = memchr::memrchr_iter(b'\n', &text[..call]).find(|&end| !is_spliced(end)).map_or(0, |end| end + 1);
    let words = |from, count| Lexer::at(text, from).take(count).map(|token| token.of(text)).collect::<Vec<_>>();
    match (&words(start, 6)[..], &words(call, 4)[..]) {
        ([b"#", b"define", name, b"(", parameter, b")"], [_, b"(", argument, b")"]) if parameter == argument => {
            str::from_utf8(name).ok()
        }
        _ => None,
    }
}

impl Defined {
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub fn add_definitions(&mut self, file: &File) {
        let definitions = lines(file).filter(|line| is_definition(file, line));
        self.names.extend(definitions.filter_map(|line| queried_name(file, &line)));
    }

    /// Those that a query without a namespace can be true of.
    fn bare_names(&self) -> impl Iterator<Item = &str> {
        let bare = self.names.iter().map(|path| path.trim_start_matches(BUILTIN).trim_start_matches("gnu::"));
        bare.filter(|name| !name.contains("::"))
    }

    pub fn has_bare_names(&self) -> bool {
        self.bare_names().next().is_some()
    }

    /// Notes the macros of a text that wrap a query, and gives the names of those that are new.
    pub fn add_wrappers(&mut self, text: &[u8]) -> Vec<String> {
        let (known, mut index) = (self.queries.len(), 0);
        while let Some((name, &query)) = self.queries.get_index(index) {
            let is_whole = |&at: &usize| at == 0 || !is_name_byte(text[at - 1]);
            let calls = memmem::find_iter(text, name.as_bytes()).filter(is_whole);
            let wrappers: Vec<_> = calls.filter_map(|call| wrapper_around(text, call)).collect();
            wrappers.into_iter().for_each(|wrapper| _ = self.queries.entry(wrapper.into()).or_insert(query));
            index += 1;
        }
        self.queries.keys().skip(known).cloned().collect()
    }

    /// Whether a text has `query(name)` for a name that is defined without a namespace.
    pub fn is_asked_by(&self, query: &str, text: &[u8]) -> bool {
        memmem::find_iter(text, query).any(|at| {
            let name = Lexer::at(text, at).nth(2).and_then(|token| str::from_utf8(token.of(text)).ok());
            name.is_some_and(|name| self.bare_names().any(|bare| bare == plain_name(name)))
        })
    }

    /// Whether a text may ask about anything that is defined. It errs on the side of yes.
    pub fn finder(&self) -> impl Fn(&[u8]) -> bool {
        let scopes: BTreeSet<_> = self.names.iter().filter_map(|path| Some(path.split_once("::")?.0)).collect();
        let scopes: Vec<_> = scopes.iter().flat_map(|scope| [format!("{scope}::"), format!("{scope}__::")]).collect();
        let has_bare = self.has_bare_names();
        move |text| {
            scopes.iter().any(|scope| memmem::find_iter(text, scope.as_bytes()).any(|at| may_be_asked(&text[..at])))
                || has_bare && self.queries.keys().any(|query| self.is_asked_by(query, text))
        }
    }
}

/// Whether what follows a text may be in a condition or in a query. A library that defines `sycl::…` also names its
/// namespace `sycl` in each of its files, and to read all of their tokens would be slow.
fn may_be_asked(before: &[u8]) -> bool {
    let is_spliced = |&end: &usize| before[..end].trim_ascii_end().ends_with(b"\\");
    let line = &before[memchr::memrchr_iter(b'\n', before).find(|end| !is_spliced(end)).unwrap_or(0)..];
    let starts_arguments = before.trim_ascii_end().strip_suffix(b"(").map(<[u8]>::trim_ascii_end);
    [&b"#"[..], b"%:", b"*/", b"_attribute"].iter().any(|sign| memmem::find(line, sign).is_some())
        || starts_arguments.is_some_and(|name| name.ends_with(b"_attribute"))
}

/// What `__has_cpp_attribute` is answered from.
pub struct Answers<'a> {
    pub defined: &'a Defined,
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

/// For `QUERY(name)` at a token, makes it also true if a definition of that name is live.
fn bare_query(file: &File, at: usize, answers: &Answers) -> Option<Edit> {
    let query = (file.word(at + 1) == "(" && file.word(at + 3) == ")").then(|| file.word(at))?;
    let name = plain_name(file.word(at + 2));
    let candidates = match answers.defined.queries.get(query)? {
        Query::Builtin => vec![format!("{BUILTIN}{name}")],
        Query::StandardAttribute => vec![name.into()],
        Query::GnuAttribute => vec![name.into(), format!("gnu::{name}")],
    };
    let defined = candidates.into_iter().find(|path| answers.defined.names.contains(path))?;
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
        let is_defined_here = |&at: &usize| at == line.start + 2 && directive(file, &line) == "define";
        edits.extend(line.clone().filter(|at| !is_defined_here(at)).filter_map(|at| bare_query(file, at, answers)));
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
                _ if answers.defined.names.contains(&path) && path.starts_with("gnu::") => {
                    format!("_Clang::{}", bare_answer_macro(&path))
                }
                _ if answers.defined.names.contains(&path) => answer_macro(&path),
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

/// The line that stands for a definition, and makes the queries about it true.
pub fn answer(file: &File, line: &Range<usize>) -> String {
    match queried_name(file, line) {
        Some(path) if !path.contains("::") => format!("#define {} __annotate__", bare_answer_macro(&path)),
        // One line is all that there is room for, so `__has_cpp_attribute(gnu::name)` asks for this name too.
        Some(path) if path.starts_with("gnu::") => format!("#define {} __annotate__", bare_answer_macro(&path)),
        Some(path) => format!("#define {} {KNOWN}", answer_macro(&path)),
        None => String::new(),
    }
}

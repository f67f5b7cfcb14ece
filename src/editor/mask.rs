//! Makes a text that stock clang parses, with every other byte in its place.
//!
//! ```cpp
//! [[llvm::function::attribute::cold]] void f([[llvm::parameter::attribute::align(N)]] int *p);
//!                                     void f([[_UA                              (N)]] int *p);
//! ```
//!
//! Arguments that name something stay, in an attribute of clang's. So they count as uses, and can be renamed.
//!
//! It reads tokens alone, before the preprocessor, as it must keep up with typing. A specifier that a macro puts together
//! is left with a name that clang does not know, and merely warns about.

use super::vocabulary::Vocabulary;
use crate::catalog::{self, Kind, LLVM_GROUPS, Operation, Subject, UMLAUT_GROUPS};
use crate::release::{Feature, Release};
use crate::source::File;
use crate::source::directive_lines::{after_parentheses, directive, is_definition, is_name, lines, path_at, span};
use crate::syntax::lexer::{Lexer, Lines, is_name_byte};
use std::ops::Range;

const ARGUMENTS: &str = "_UA";
/// The same before a loop. Clang's tools do not look into the attributes of a statement.
const BEFORE_LOOP: &str = "_UL";
const ANY_ATTRIBUTE: &str = "_UN";
const KNOWN: &str = "_UK";
pub const MACROS: [&str; 4] = [ARGUMENTS, BEFORE_LOOP, ANY_ATTRIBUTE, KNOWN];

/// What is left of a directive outside a specifier.
pub const REMNANT: &str = "umlaut";
const GENERIC: &str = "clang::attribute::generic";
/// An open `[[` with no end within this many tokens is taken for one that is still being typed.
const MAX_TOKENS: usize = 4096;

/// The options that define the macros of masks, for a tool of some release.
pub fn macros(release: Release) -> [String; 4] {
    let annotate =
        if release.has(Feature::AnnotatedStatements) { "_Clang::__annotate__(\"\", __VA_ARGS__)" } else { "" };
    [
        format!("-D{ARGUMENTS}(...)={annotate}"),
        format!("-D{BEFORE_LOOP}(x)=switch ((void)(x), 0) default:"),
        format!("-D{ANY_ATTRIBUTE}=_Clang::__annotate__(\"\")"),
        format!("-D{KNOWN}=_Clang::__annotate__"),
    ]
}

pub struct Mask {
    pub text: Vec<u8>,
    /// The bytes that clang does not see, in order.
    pub hidden: Vec<Range<usize>>,
    /// The specifiers and pragmas that have a subject, and the macros that stand for those, as a whole.
    attached: Vec<Range<usize>>,
}

struct Masker<'m> {
    file: &'m File,
    vocabulary: &'m Vocabulary,
    may_add_statements: bool,
    mask: Mask,
}

impl Mask {
    /// With `may_add_statements`, the argument of a loop's directive goes into a `switch` around the loop.
    pub fn new(file: &File, vocabulary: &Vocabulary, may_add_statements: bool) -> Self {
        let mut masker = Masker { file, vocabulary, may_add_statements, mask: Self::none(file) };
        let mut done = 0;
        for line in lines(file) {
            let words = || {
                (line.start + 2..line.end)
                    .take_while(|&at| is_name(file, at))
                    .map(|at| file.word(at))
                    .collect::<Vec<_>>()
            };
            if is_definition(file, &line) || directive(file, &line) == "pragma" && vocabulary.claims_pragma(&words()) {
                masker.mask.attached.extend((!is_definition(file, &line)).then(|| span(file, line.clone())));
                masker.hide(line, "");
                continue;
            }
            done = done.max(line.start);
            while done < line.end {
                done = masker.step(done, &line);
            }
        }
        masker.mask.hidden.sort_by_key(|span| span.start);
        masker.mask
    }

    pub fn none(file: &File) -> Self {
        Self { text: file.text.clone(), hidden: Vec::new(), attached: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.hidden.is_empty() && self.attached.is_empty()
    }

    pub fn hides(&self, offset: usize) -> bool {
        self.overlaps(&(offset..offset + 1))
    }

    /// An empty span counts if it is inside what is hidden.
    pub fn overlaps(&self, span: &Range<usize>) -> bool {
        self.hidden
            .get(self.hidden.partition_point(|own| own.end <= span.start))
            .is_some_and(|own| own.start < span.end)
    }

    /// Where the specifiers start that stand directly before an offset of the user's `text`. That offset if there are none.
    pub fn start_of_directives(&self, text: &[u8], offset: usize) -> usize {
        let earlier = &self.attached[..self.attached.partition_point(|own| own.end <= offset)];
        let is_next = |own: &Range<usize>, start: usize| Lexer::at(&text[..start], own.end).next().is_none();
        earlier
            .iter()
            .rev()
            .try_fold(offset, |start, own| if is_next(own, start) { Ok(own.start) } else { Err(start) })
            .unwrap_or_else(|start| start)
    }

    /// Whether an edit would take a subject from its directives, which would then stand on something else.
    pub fn loses_subject(&self, text: &[u8], span: &Range<usize>, new: &str) -> bool {
        let old = &text[span.clone()];
        let has_end = |part: &[u8]| Lexer::new(part).any(|token| matches!(token.of(part), b"," | b";" | b"}"));
        let Some(first) = Lexer::new(old)
            .next()
            .map(|token| span.start + token.start as usize)
            .or((!new.trim().is_empty()).then_some(span.start))
        else {
            return false;
        };
        let is_removal = new.trim().is_empty() && Lexer::new(old).count() > 1;
        let is_word = |part: &[u8]| !part.is_empty() && part.iter().copied().all(is_name_byte);
        let is_renaming = is_word(old) && is_word(new.as_bytes());
        let later = self.attached.get(self.attached.partition_point(|own| own.start < span.end));
        // It is on the name before it if no declaration follows.
        let is_before = later.is_some_and(|own| {
            let next = Lexer::at(text, own.end).next().map(|token| token.of(text));
            Lexer::at(&text[..own.start], span.end).next().is_none()
                && matches!(next, Some(b";" | b"," | b")" | b"=" | b"[" | b"(" | b"{"))
        });
        self.start_of_directives(text, first) < first && (is_removal || has_end(old) || has_end(new.as_bytes()))
            || is_before && !is_renaming && !has_end(old)
    }

    /// Where the user's `text` has a name in anything of umlaut's.
    pub fn uses_of(&self, text: &[u8], name: &[u8]) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        for span in self.hidden.iter().chain(&self.attached) {
            let tokens: Vec<_> = Lexer::at(&text[..span.end], span.start).collect();
            let words: Vec<_> = tokens.iter().map(|token| token.of(text)).collect();
            // The names of a directive's path are not the user's.
            let is_use =
                |&at: &usize| words[at] == name && !is_in_path(&words[..at]) && !matches!(name, b"llvm" | b"umlaut");
            found.extend((0..words.len()).filter(is_use).map(|at| tokens[at].span()));
        }
        found
    }

    /// Whether anything is hidden on the line of an offset, or on the one before.
    pub fn is_near(&self, lines: &Lines, offset: usize) -> bool {
        self.overlaps(&(lines.start(lines.position(offset as u32).0.saturating_sub(1)).unwrap_or(0)..offset))
    }
}

fn is_in_path(before: &[&[u8]]) -> bool {
    let first = before.rchunks_exact(2).take_while(|pair| pair[1] == b"::").last();
    first.is_some_and(|pair| matches!(pair[0], b"llvm" | b"umlaut"))
}

/// Whether a path starts as only a directive does.
pub fn is_in_group(path: &str) -> bool {
    let mut names = path.split("::");
    match (names.next(), names.next()) {
        (Some("llvm"), Some(group)) => LLVM_GROUPS.contains(&group),
        (Some("umlaut"), Some(group)) => UMLAUT_GROUPS.contains(&group),
        _ => false,
    }
}

impl Masker<'_> {
    /// Blanks some tokens, and writes `start` in the first bytes.
    fn hide(&mut self, tokens: Range<usize>, start: &str) {
        if tokens.is_empty() {
            return;
        }
        let span = span(self.file, tokens);
        let text = &mut self.mask.text[span.clone()];
        for at in 0..text.len() {
            let ends_line = |byte: &u8| matches!(byte, b'\n' | b'\r');
            if !(ends_line(&text[at]) || text[at] == b'\\' && text.get(at + 1).is_some_and(ends_line)) {
                text[at] = b' ';
            }
        }
        if let Some(room) = text.windows(start.len().max(1)).position(|part| part.iter().all(|&byte| byte == b' ')) {
            text[room..room + start.len()].copy_from_slice(start.as_bytes());
        }
        self.mask.hidden.push(span);
    }

    /// Masks what starts at a token, and gives the token after that.
    fn step(&mut self, at: usize, line: &Range<usize>) -> usize {
        let (file, kind) = (self.file, directive(self.file, line));
        let limit = if kind.is_empty() { file.tokens().len().min(at + MAX_TOKENS) } else { line.end };
        let is_gnu = matches!(file.word(at), "__attribute__" | "__attribute") && !self.vocabulary.is_empty();
        if file.word(at) == "[" && file.word(at + 1) == "[" || is_gnu && file.word(at + 1) == "(" {
            return self.specifier(at, limit, is_gnu, line).unwrap_or(at + 1);
        }
        if kind.is_empty()
            && self.vocabulary.macros.contains(file.word(at))
            && self.mask.attached.last().is_none_or(|last| last.end <= file.tokens()[at].start as usize)
        {
            self.mask.attached.push(span(file, at..after_parentheses(file, at + 1, limit).unwrap_or(at + 1)));
        }
        let is_asked = matches!(kind, "if" | "elif") || file.word(at.wrapping_sub(2)).starts_with("__has_");
        if !is_name(file, at) || file.word(at.wrapping_sub(1)) == "::" || file.word(at + 1) != "::" && !is_asked {
            return at + 1;
        }
        let (path, end) = path_at(file, at);
        let is_long = path.split("::").count() > 2;
        if is_asked {
            let is_query = file.word(at.wrapping_sub(1)) == "("
                && (path.contains("::") || file.word(at.wrapping_sub(2)).ends_with("_attribute"));
            let is_known =
                catalog::find(&path).is_some() || path == GENERIC || !self.vocabulary.attribute(&path).is_empty();
            if is_query && (is_long || is_known && path.contains("::")) {
                let end = after_parentheses(file, end, limit).unwrap_or(end);
                self.hide(at..end, if is_known { KNOWN } else { "a::b" });
                return end;
            }
        } else if path == GENERIC && file.word(at.wrapping_sub(1)) == "using" {
            self.hide(at - 1..end + 1, "");
        } else if is_in_group(&path)
            && (is_long && !path.starts_with("umlaut::sycl")
                || catalog::find(&path).is_some()
                || kind == "define" && end == limit)
        {
            self.hide(at..end, REMNANT);
        }
        end
    }

    /// The attributes of the list that starts at a token, and the token that closes it.
    fn entries(&self, first: usize, limit: usize) -> Option<(Vec<Range<usize>>, usize)> {
        let (mut entries, mut start, mut depth) = (Vec::new(), first, 0);
        for at in first..limit {
            match (self.file.word(at), depth) {
                ("(" | "[" | "{", _) => depth += 1,
                (")" | "]", 0) => {
                    entries.push(start..at);
                    return (self.file.word(at + 1) == self.file.word(at)).then_some((entries, at));
                }
                (";" | "}", 0) => return None,
                (")" | "]" | "}", _) => depth -= 1,
                (",", 0) => entries.push(std::mem::replace(&mut start, at + 1)..at),
                _ => {}
            }
        }
        None
    }

    /// `None` if it has nothing of ours.
    fn specifier(&mut self, open: usize, limit: usize, is_gnu: bool, line: &Range<usize>) -> Option<usize> {
        let file = self.file;
        let (list, mut prefix) = (open + 2 + usize::from(is_gnu), String::new());
        let mut first = list;
        if file.word(list) == "using" {
            let (namespace, colon) = path_at(file, list + 1);
            (prefix, first) = (if namespace == GENERIC { String::new() } else { namespace + "::" }, colon + 1);
        }
        let is_generic = first > list && prefix.is_empty();
        let (entries, close) = self.entries(first, limit)?;
        let entries = entries.into_iter().filter(|entry| !entry.is_empty());
        let entries = entries.map(|entry| (prefix.clone() + &path_at(file, entry.start).0, entry));
        let (ours, theirs): (Vec<_>, Vec<_>) = entries.partition(|(path, _)| is_generic || self.claims(path, is_gnu));
        if ours.is_empty() && !is_generic {
            return None;
        }
        let (whole, kind) = (open..close + 2, directive(file, line));
        let is_whole_macro = kind == "define"
            && whole.end == limit
            && (open == line.start + 3 || after_parentheses(file, line.start + 3, limit) == Some(open));
        let kept: Vec<_> = ours
            .iter()
            .map(|(path, entry)| {
                self.constants(path, entry).filter(|_| !is_gnu && (is_whole_macro || self.is_in_front(&whole)))
            })
            .collect();
        let is_before_loop = match is_whole_macro {
            true => ours.iter().all(|(path, _)| self.is_for_loops(path)),
            false => {
                kind.is_empty()
                    && matches!(file.word(whole.end), "for" | "while" | "do")
                    && matches!(file.word(open.wrapping_sub(1)), ";" | "{" | "}")
            }
        };
        match &kept[..] {
            _ if kind == "pragma" && theirs.is_empty() => self.hide(whole.clone(), &format!("[[{ANY_ATTRIBUTE}]]")),
            _ if theirs.is_empty() && kept.iter().all(Option::is_none) => self.hide(whole.clone(), ""),
            [Some(arguments)] if theirs.is_empty() && is_before_loop && self.can_wrap_loop(arguments) => {
                self.hide(open..arguments.start, BEFORE_LOOP);
                self.hide(close..close + 2, "");
            }
            _ => {
                let has_using = first > list && !theirs.is_empty();
                self.hide(list..if has_using { list } else { first }, "");
                for ((_, entry), arguments) in ours.into_iter().zip(kept) {
                    match arguments.filter(|_| !has_using) {
                        Some(arguments) => self.hide(entry.start..arguments.start, ARGUMENTS),
                        None => self.hide(entry, ""),
                    }
                }
            }
        }
        let own = span(file, whole.clone());
        if self.mask.attached.last().is_none_or(|last| last.end <= own.start) {
            self.mask.attached.push(own);
        }
        Some(whole.end)
    }

    fn claims(&self, path: &str, is_gnu: bool) -> bool {
        let is_defined = |path: &str| !self.vocabulary.attribute(path).is_empty();
        match is_gnu {
            true => is_defined(path) || is_defined(&format!("gnu::{path}")),
            false => {
                path.split("::").count() > 2
                    || path.starts_with("llvm::")
                    || path.starts_with("umlaut::")
                    || is_defined(path)
            }
        }
    }

    /// The parentheses of an attribute, if they hold constant expressions and name something.
    fn constants(&self, path: &str, entry: &Range<usize>) -> Option<Range<usize>> {
        let (file, open) = (self.file, path_at(self.file, entry.start).1);
        let takes_constants = match (catalog::find(path), self.vocabulary.attribute(path)) {
            (Some(spec), _) => !spec.parameters.iter().any(|parameter| matches!(parameter.kind, Kind::Words(_))),
            (None, defined) => !defined.is_empty() && defined.iter().all(|one| one.takes_constants),
        };
        let is_plain = |at: usize| !matches!(file.word(at), "{" | "=" | "umlaut" | "#" | "##" | "__VA_ARGS__");
        let names = |at: usize| is_name(file, at) && !matches!(file.word(at), "true" | "false" | "nullptr");
        let has_room = span(file, entry.start..open).len() >= ARGUMENTS.len();
        let is_closed = after_parentheses(file, open, entry.end) == Some(entry.end);
        (takes_constants && has_room && is_closed && (open..entry.end).all(is_plain) && (open..entry.end).any(names))
            .then_some(open..entry.end)
    }

    /// Whether a specifier starts a declaration or a statement, or follows a declared name. Umlaut takes one in more places
    /// than clang does.
    fn is_in_front(&self, specifier: &Range<usize>) -> bool {
        let (file, before) = (self.file, specifier.start.wrapping_sub(1));
        let (earlier, later) = (file.word(before), file.word(specifier.end));
        let follows_directive =
            || (0..specifier.start).rfind(|&at| file.tokens()[at].starts_line).is_some_and(|at| file.word(at) == "#");
        let starts = matches!(
            earlier,
            "" | ";" | "{" | "}" | "(" | "," | ":" | ">" | "]" | "struct" | "class" | "union" | "else"
        ) || earlier == ")" && matches!(later, "for" | "while" | "do");
        match is_name(file, specifier.end) || later == "[" {
            true => later != "extern" && later != "template" && (starts || follows_directive()),
            false => {
                is_name(file, before)
                    && matches!(later, "=" | ";" | "," | ")")
                    && !matches!(earlier, "const" | "noexcept")
            }
        }
    }

    /// A loop property may stand on a function too, but a macro that holds only that is taken to be for a loop.
    fn is_for_loops(&self, path: &str) -> bool {
        let on_loop = || self.vocabulary.attribute(path).iter().all(|one| one.subject == Some(Subject::Loop));
        catalog::find(path).map_or_else(on_loop, |spec| spec.operation == Operation::LoopProperty)
    }

    fn can_wrap_loop(&self, arguments: &Range<usize>) -> bool {
        self.may_add_statements && arguments.clone().all(|at| !matches!(self.file.word(at), "," | "..."))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn each_line_keeps_its_length_and_only_what_is_hidden_changes(parts in proptest::collection::vec(0..22usize, 0..30)) {
            const PARTS: [&str; 22] = [
                "[[", "]]", "llvm::metadata::loop::unroll::count", "(", ")", "N", ",", "\n", "\\\n", "#define A ", "#if ", "for",
                "using clang::attribute::generic:", "using ", "#pragma umlaut ", "#pragma clang attribute push", ";", "\"é\"",
                "::", "__has_cpp_attribute(", "\r\n", " ",
            ];
            let file = File::new(parts.iter().flat_map(|&index| PARTS[index].bytes()).collect());
            let mask = Mask::new(&file, &Vocabulary::default(), true);
            assert_eq!(mask.text.len(), file.text.len());
            for (at, (old, new)) in file.text.iter().zip(&mask.text).enumerate() {
                assert!(old == new || mask.hides(at) && !old.is_ascii_control());
            }
        }
    }
}

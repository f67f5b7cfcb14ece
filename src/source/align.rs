//! Leads from preprocessed tokens back to the bytes of the user's files.
//!
//! Clang keeps each token on the line where it, or the macro that gave it, was written. So a line of the source is
//! literal tokens with macro calls between them, and the same line of the stream is those literals with expansions
//! between them. A run of literals is placed only if it can lie in just one place; what is left over becomes part
//! of the expansion around it. Where even that fails, as under `#line`, there is no piece and no guess.

use super::prepare::Spellings;
use super::{File, Files, Stream};
use crate::diagnostic::{Location, Note, Origin};
use crate::syntax::lexer::{Kind, Lexer, is_name_byte};
use crate::syntax::literal::unquote;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

/// Macros that `-dD` does not list.
#[rustfmt::skip]
const BUILT_IN: &[&str] = &[
    "__LINE__", "__FILE__", "__FILE_NAME__", "__BASE_FILE__", "__COUNTER__", "__DATE__", "__TIME__", "__TIMESTAMP__",
    "__INCLUDE_LEVEL__", "__FLT_EVAL_METHOD__", "_Pragma", "__pragma", "__has_builtin", "__has_feature", "__has_extension",
    "__has_attribute", "__has_cpp_attribute", "__has_c_attribute", "__has_warning", "__is_identifier",
];

/// Some bytes of a file, and the tokens that they became.
#[derive(Clone, Debug)]
pub struct Piece {
    pub span: Range<usize>,
    pub tokens: Range<usize>,
    /// One token as written, rather than an expansion.
    pub literal: bool,
}

pub struct Aligner<'s> {
    stream: &'s Stream,
    pub files: &'s mut Files,
    spellings: &'s Spellings,
    numbers: &'s HashMap<u32, usize>,
    /// For each macro, its lines in `stream.macro_lines`.
    macros: HashMap<&'s [u8], Vec<usize>>,
    /// By first token. `None` is a token that cannot be placed.
    pieces: BTreeMap<usize, Option<Piece>>,
}

impl<'s> Aligner<'s> {
    /// `numbers` and `spellings` are what `prepare` kept of the protected names.
    pub fn new(
        stream: &'s Stream,
        files: &'s mut Files,
        spellings: &'s Spellings,
        numbers: &'s HashMap<u32, usize>,
    ) -> Self {
        let mut macros: HashMap<_, Vec<_>> = HashMap::new();
        for (index, line) in stream.macro_lines.iter().enumerate() {
            macros.entry(&stream.text[line.name.clone()]).or_default().push(index);
        }
        Self { stream, files, spellings, numbers, macros, pieces: BTreeMap::new() }
    }

    /// What follows the name in the `#define` that holds at a token.
    fn definition(&self, name: &[u8], at: usize) -> Option<&'s [u8]> {
        let lines = self.macros.get(name)?.iter().map(|&index| &self.stream.macro_lines[index]);
        let line = lines.take_while(|line| line.before_token <= at).last().filter(|line| line.defines)?;
        Some(&self.stream.text[line.name.end..line.line.end])
    }

    /// The macros that a `#pragma pop_macro` names, outside system headers. Clang's output does not show what that does.
    pub fn popped_macros(&self) -> Vec<String> {
        let (mut names, mut buffer) = (Vec::new(), Vec::new());
        for file in self.stream.user_files() {
            let text = self.files.glance(file, &mut buffer).unwrap_or_default();
            let arguments = memchr::memmem::find_iter(text, "pop_macro").filter_map(|at| Lexer::at(text, at).nth(2));
            let literals = arguments.filter(|token| token.kind == Kind::Literal).map(|token| unquote(token.of(text)));
            let is_name = |name: &Vec<u8>| !name.is_empty() && name.iter().copied().all(is_name_byte);
            names.extend(literals.filter(is_name).map(|name| String::from_utf8_lossy(&name).into_owned()));
        }
        names
    }

    /// Whether a macro has been defined before a token, and then defined again or undefined.
    pub fn has_changed(&self, name: &str, at: usize) -> bool {
        let second = self.macros.get(name.as_bytes()).and_then(|lines| lines.get(1));
        second.is_some_and(|&line| self.stream.macro_lines[line].before_token <= at)
    }

    pub fn is_macro(&self, name: &str, at: usize) -> bool {
        self.expands(name, "(", at)
    }

    fn expands(&self, name: &str, next: &str, at: usize) -> bool {
        BUILT_IN.contains(&name)
            || self.definition(name.as_bytes(), at).is_some_and(|rest| !rest.starts_with(b"(") || next == "(")
    }

    /// Whether text that has been preprocessed once would change if it were again, at token `at`.
    pub fn would_expand(&self, text: &str, at: usize) -> bool {
        let words: Vec<_> = Lexer::new(text.as_bytes()).map(|token| &text[token.span()]).chain([""]).collect();
        let is_itself =
            |name: &str| self.definition(name.as_bytes(), at).is_some_and(|rest| rest.trim_ascii() == name.as_bytes());
        words.windows(2).any(|pair| pair[0] != "_Pragma" && self.expands(pair[0], pair[1], at) && !is_itself(pair[0]))
    }

    /// Whether expanding `text` may advance `__COUNTER__`, so that leaving it out would change later values.
    pub fn counts(&self, text: &[u8], at: usize) -> bool {
        let (mut seen, mut pending) = (HashSet::new(), vec![text]);
        while let Some(text) = pending.pop() {
            let names = Lexer::at(text, 0).filter(|token| token.kind == Kind::Name).map(|token| token.of(text));
            pending.extend(names.filter(|&name| seen.insert(name)).filter_map(|name| self.definition(name, at)));
        }
        seen.contains(b"__COUNTER__".as_slice())
    }

    pub fn piece(&mut self, token: usize) -> Option<Piece> {
        let known = |pieces: &BTreeMap<usize, Option<Piece>>| {
            let (&first, piece) = pieces.range(..=token).next_back()?;
            (first == token || piece.as_ref().is_some_and(|piece| piece.tokens.contains(&token))).then(|| piece.clone())
        };
        if known(&self.pieces).is_none() {
            match self.align_line(token) {
                Some(pieces) => self.pieces.extend(pieces.into_iter().map(|piece| (piece.tokens.start, Some(piece)))),
                None => {
                    let line = self.stream.position(token).0;
                    self.pieces.extend(self.tokens_on(token, line..=line).map(|token| (token, None)));
                }
            }
        }
        known(&self.pieces).flatten()
    }

    /// The tokens around `token` that come from these lines of its file.
    fn tokens_on(&self, token: usize, lines: std::ops::RangeInclusive<u32>) -> Range<usize> {
        let (stream, inclusion) = (self.stream, self.stream.segment(token).inclusion);
        let belongs = |&at: &usize| stream.segment(at).inclusion == inclusion && lines.contains(&stream.position(at).0);
        token - (0..token).rev().take_while(belongs).count()..token + (token..stream.len()).take_while(belongs).count()
    }

    fn align_line(&mut self, token: usize) -> Option<Vec<Piece>> {
        let file = self.files.get(self.stream.file_of(token))?;
        let source = file.tokens();
        let line_start = file.lines().start(self.stream.position(token).0)?;
        let on_line = source.partition_point(|token| (token.start as usize) < line_start);
        let first = source.get(..=on_line)?.iter().rposition(|token| token.starts_line)?;
        if self.stream.is(token, Kind::Pragma) && [file.word(first), file.word(first + 1)] == ["#", "pragma"] {
            let last = (first + 1..source.len()).take_while(|&at| !source[at].starts_line).last()?;
            let span = source[first].start as usize..source[last].end as usize;
            return Some(vec![Piece { span, tokens: token..token + 1, literal: false }]);
        }
        let runs = self.literal_runs(&file, first, token)?;
        let line_of = |index: usize| file.lines().position(source[index].start).0;
        let lines = line_of(first)..=line_of(runs.last()?.end - 1);
        if !lines.contains(&self.stream.position(token).0) {
            return None;
        }
        let tokens = self.tokens_on(token, lines);
        let mut pieces = Vec::new();
        let (mut source_at, mut stream_at) = (first, tokens.start);
        for (run, start) in self.place_runs(&file, &runs, tokens)? {
            if stream_at < start {
                let span = source[source_at].start as usize..source[run.start.checked_sub(1)?].end as usize;
                pieces.push(Piece { span, tokens: stream_at..start, literal: false });
            }
            (source_at, stream_at) = (run.end, start + run.len());
            pieces.extend(run.zip(start..).map(|(index, at)| Piece {
                span: source[index].span(),
                tokens: at..at + 1,
                literal: true,
            }));
        }
        Some(pieces)
    }

    /// The runs of literal tokens in the logical line at `first`. A macro call lies between each two, and the first
    /// and last may be empty.
    fn literal_runs(&self, file: &File, first: usize, token: usize) -> Option<Vec<Range<usize>>> {
        let source = file.tokens();
        let (mut runs, mut run_start, mut at) = (Vec::new(), first, first);
        while at < source.len() && (at == first || !source[at].starts_line) {
            let start = at;
            at += 1;
            if source[start].kind != Kind::Name || !self.expands(file.word(start), file.word(at), token) {
                continue;
            }
            // An expansion may end in the name of a macro, which then takes the next parentheses too.
            let mut depth = 0;
            while depth > 0 || file.word(at) == "(" {
                if source.get(at)?.starts_line && file.word(at) == "#" {
                    return None;
                }
                depth += i32::from(file.word(at) == "(") - i32::from(file.word(at) == ")");
                at += 1;
            }
            if runs.is_empty() || run_start < start {
                runs.push(run_start..start);
            }
            run_start = at;
        }
        runs.push(run_start..at);
        Some(runs)
    }

    /// The runs whose place among `tokens` is certain, each with that place.
    fn place_runs(
        &self,
        file: &File,
        runs: &[Range<usize>],
        tokens: Range<usize>,
    ) -> Option<Vec<(Range<usize>, usize)>> {
        let fits = |run: &Range<usize>, start: usize| {
            let same = |(index, at): (usize, usize)| file.tokens()[index].of(&file.text) == self.stream.bytes(at);
            start + run.len() <= tokens.end && run.clone().zip(start..).all(same)
        };
        let (head, tail) = (runs.first()?, runs.last()?);
        let tail_start = tokens.end.checked_sub(tail.len())?;
        if !fits(head, tokens.start) || !fits(tail, tail_start) {
            return None;
        }
        let Some(middle) = runs.get(1..runs.len() - 1) else {
            return (tail_start == tokens.start).then(|| vec![(head.clone(), tokens.start)]);
        };
        let (mut leftmost, mut from) = (Vec::new(), tokens.start + head.len());
        for run in middle {
            let start = (from..tail_start).find(|&start| fits(run, start))?;
            leftmost.push(start);
            from = start + run.len();
        }
        if from > tail_start {
            return None;
        }
        let (mut placed, mut until) = (vec![(tail.clone(), tail_start)], tail_start);
        for (run, &left) in middle.iter().zip(&leftmost).rev() {
            until = (left..=until - run.len()).rev().find(|&start| fits(run, start))?;
            placed.extend((until == left).then(|| (run.clone(), left)));
        }
        placed.push((head.clone(), tokens.start));
        placed.reverse();
        Some(placed)
    }

    /// Where the name that ends at an offset of the stream was written, if it was protected.
    pub fn spelling(&self, end: usize) -> Option<&'s Location> {
        self.spellings.get(*self.numbers.get(&(end as u32))?)
    }

    /// Where a token was written. For one out of a macro, that is the macro's call.
    pub fn location(&mut self, token: usize) -> Location {
        let path = self.stream.file_of(token);
        let exact =
            self.piece(token).and_then(|piece| Some(self.files.get(path)?.lines().position(piece.span.start as u32)));
        let (line, column) = exact.unwrap_or_else(|| self.stream.position(token));
        Location { file: path.to_string_lossy().into(), line, column }
    }

    /// As [`Self::location`], for the last name of a path, with a note at the macro that holds the path.
    pub fn origin(&mut self, path: Range<usize>) -> Origin {
        let last = path.end - 1;
        let location = self.location(last);
        let spelled = path.rev().find_map(|token| self.spelling(self.stream.tokens[token].end as usize));
        let end = self
            .piece(last)
            .and_then(|piece| Some(self.files.get(self.stream.file_of(last))?.lines().position(piece.span.end as u32)));
        let is_inside = |spelled: &Location| match end {
            Some(end) => ((location.line, location.column)..end).contains(&(spelled.line, spelled.column)),
            None => spelled.line == location.line,
        };
        match spelled {
            Some(_) if self.piece(last).is_some_and(|piece| piece.literal) => Origin { location, notes: Vec::new() },
            Some(spelled) if spelled.file == location.file && is_inside(spelled) => {
                Origin { location: spelled.clone(), notes: Vec::new() }
            }
            Some(spelled) => Origin {
                location,
                notes: vec![Note { location: Some(spelled.clone()), message: "expanded from here".into() }],
            },
            None => Origin { location, notes: Vec::new() },
        }
    }

    /// Whether the file of a token gave tokens each of several times that it was included.
    pub fn is_included_twice(&self, token: usize) -> bool {
        let (stream, own) = (self.stream, self.stream.segment(token));
        let canonical = stream.files[own.file].canonicalize().ok();
        let same_name = |file: usize| stream.files[file].file_name() == stream.files[own.file].file_name();
        let is_same =
            |file: usize| file == own.file || (same_name(file) && stream.files[file].canonicalize().ok() == canonical);
        let ends = stream.segments.iter().skip(1).map(|next| next.first_token).chain([stream.len()]);
        let mut filled = stream.segments.iter().zip(ends).filter(|(segment, end)| segment.first_token < *end);
        filled.any(|(segment, _)| segment.inclusion != own.inclusion && is_same(segment.file))
    }
}

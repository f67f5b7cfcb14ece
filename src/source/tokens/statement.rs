//! Whether a statement is a declaration, where it ends, and the heads of lambdas.

use super::TokenReader;
use crate::source::keywords::{self, CLASS_KEYS, OPERATOR_WORDS, QUALIFIERS, SIMPLE_STATEMENTS, STORAGE};
use crate::syntax::lexer::Kind;

/// What can follow the name of a value, and neither that of a type nor a keyword that starts a statement.
#[rustfmt::skip]
const AFTER_VALUE: &[&str] = &[
    "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", "<<", ">", ".", "->", ",", "?", "/", "%", "|", "||", "==", "!=",
];

impl TokenReader<'_> {
    /// Whether the statement at `start`, which is after its attributes, is a declaration.
    pub(super) fn is_declaration(&self, start: usize) -> Option<bool> {
        let stream = self.stream;
        let word = stream.word(start);
        let is_cast = stream.language().cxx && matches!(stream.word(start + 1), "(" | "{");
        match word {
            "if" | "for" | "while" | "do" | "switch" | "try" => Some(false),
            _ if SIMPLE_STATEMENTS.contains(&word) => Some(false),
            _ if keywords::is_type(word) => (!is_cast).then_some(true),
            _ if [STORAGE, QUALIFIERS, CLASS_KEYS].iter().any(|list| list.contains(&word)) || word == "using" => {
                Some(true)
            }
            _ if word == "::" || stream.is_identifier(start) => self.name_starts_declaration(start),
            _ => (!stream.is(start, Kind::Name) && !matches!(word, "@" | "^")).then_some(false),
        }
    }

    fn name_starts_declaration(&self, start: usize) -> Option<bool> {
        let stream = self.stream;
        let (mut at, mut has_arguments) = (start + usize::from(stream.word(start) == "::"), false);
        loop {
            if !stream.is_identifier(at) {
                return None;
            }
            at += 1;
            if stream.word(at) == "<" {
                // `a < b > c` may be two comparisons, but `a<int> c` cannot.
                let is_type = keywords::is_type(stream.word(at + 1)) && matches!(stream.word(at + 2), ">" | ",");
                (at, has_arguments) = (stream.skip_angles(at).filter(|_| is_type)?, true);
            }
            if stream.word(at) != "::" {
                break;
            }
            at += 1;
        }
        let next = stream.word(at);
        match next {
            // These also spell the `&` and `&&` of a declarator.
            "bitand" | "and" => None,
            _ if AFTER_VALUE.contains(&next) || OPERATOR_WORDS.contains(&next) => Some(false),
            _ if at == start + 1 && keywords::is_reserved(stream.word(start)) => None,
            "++" | "--" | "+" | "-" | "{" => Some(false),
            "[" => (!stream.is_specifier(at)).then_some(false),
            "(" => (self.holds_expression(at) || (!has_arguments && self.is_only_called(at - 1))).then_some(false),
            // C has no operator that could make `a * b` something to assign to.
            "*" if !stream.language().cxx && stream.is_identifier(at + 1) && stream.word(at + 2) == "=" => Some(true),
            _ => stream.is(at, Kind::Name).then_some(true),
        }
    }

    /// Whether `name(…)` is a call or a cast for the reason that it cannot be `T (declarator)`.
    fn holds_expression(&self, open: usize) -> bool {
        let stream = self.stream;
        if matches!(stream.word(stream.after(open)), "." | "->") {
            return true;
        }
        let first = (open + 1..).find(|&at| !matches!(stream.word(at), "*" | "&")).unwrap_or(open);
        match stream.word(first) {
            "(" | "&&" | "^" | "::" | "..." | "[" | "~" => false,
            word if SIMPLE_STATEMENTS.contains(&word) => true,
            word if keywords::is_reserved(word) && stream.word(first + 1) == "*" => false,
            _ if stream.is_identifier(first) => {
                let next = stream.word(first + 1);
                AFTER_VALUE.contains(&next) || matches!(next, "+" | "-" | "*" | "&" | "++" | "--")
            }
            // Another keyword may be a qualifier. A literal, an operator or nothing at all is no declarator.
            _ => !stream.is(first, Kind::Name),
        }
    }

    /// The token after the statement that starts at `start`.
    pub fn statement_end(&self, start: usize) -> Option<usize> {
        let stream = self.stream;
        // The statements that are waiting for the end of the one that they control, and whether an `else` may follow.
        let (mut pending, mut at) = (Vec::new(), start);
        'statement: loop {
            at = stream.skip_labels(at)?;
            let known = self.statement_ends.borrow().get(&at).copied();
            let mut end = match (known, stream.word(at)) {
                (Some(end), _) => end,
                (_, keyword @ ("if" | "do" | "for" | "while" | "switch")) => {
                    pending.push((at, keyword == "if"));
                    at = stream.controlled(at)?;
                    continue;
                }
                (_, "{") => stream.partner(at)? + 1,
                (_, "try") if stream.word(at + 1) == "{" => stream.skip_handlers(stream.after(at + 1)),
                _ => self.simple_end(at)?,
            };
            while let Some((keyword, takes_else)) = pending.pop() {
                let next = stream.skip_pragmas(end);
                if takes_else && stream.word(next) == "else" {
                    pending.push((keyword, false));
                    at = next + 1;
                    continue 'statement;
                }
                if stream.word(keyword) == "do" {
                    end = Some(stream.after(next + 1)).filter(|&at| stream.word(at) == ";")? + 1;
                }
                self.statement_ends.borrow_mut().insert(keyword, end);
            }
            return Some(end);
        }
    }

    /// The end of an expression, a jump or a declaration.
    fn simple_end(&self, start: usize) -> Option<usize> {
        let stream = self.stream;
        let word = stream.word(start);
        let may_be_unknown = keywords::is_reserved(word) && !AFTER_VALUE.contains(&stream.word(start + 1));
        if may_be_unknown || matches!(word, "@" | "template" | "else" | "catch" | "try") {
            return None;
        }
        Some(stream.find(start, &[";"])).filter(|&end| stream.word(end) == ";").map(|end| end + 1)
    }

    /// The `(` of the parameters and the `{` of the lambda in whose head `at` stands.
    pub fn lambda_around(&self, at: usize) -> Option<(Option<usize>, usize)> {
        let stream = self.stream;
        let head = stream.earlier_siblings(at).take_while(|&at| !matches!(stream.word(at), ";" | "{" | "="));
        let open = head.take(32).find(|&at| stream.word(at) == "[" && !stream.is_specifier(at))?;
        self.lambda(open).filter(|&(_, body)| at <= body)
    }

    /// The same, for the lambda whose `[` is at `open`.
    pub fn lambda(&self, open: usize) -> Option<(Option<usize>, usize)> {
        let stream = self.stream;
        // After a name, a `)` or a `*`, the brackets may be those of an array.
        let before = stream.word_before(stream.rewind_attributes(open));
        if !stream.language().cxx || !matches!(before, "=" | "(" | "," | "{" | "}" | ";" | ":" | "?" | "+" | "return") {
            return None;
        }
        let mut at = stream.after(open);
        if stream.word(at) == "<" {
            at = stream.skip_angles(at)?;
        }
        at = stream.skip_attributes(at);
        let parameters = Some(at).filter(|&at| stream.word(at) == "(");
        let body = self.function_tail(parameters.map_or(at, |open| stream.after(open)))?;
        (stream.word(body) == "{").then_some((parameters, body))
    }
}

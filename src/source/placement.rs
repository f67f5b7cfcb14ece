//! The subjects of what is no attribute: a pragma that stands inside its subject, a label, and a function's name.

use super::model::{Block, Place, Scope, Spot, Statement, Subject};
use super::tokens::Suits;
use super::{Stream, Subjects};
use crate::syntax::lexer::Kind;

const NOT_A_STATEMENT: &str = "must stand where a statement or a declaration can";

/// What a pragma stands directly in, by its first token.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    /// The `{` of its body.
    Function(usize),
    Loop(usize),
    /// Other braces, or a statement without braces that an `if` or the like controls.
    Statement(usize),
}

/// Where statements can go in the place of a pragma.
pub enum Room {
    At(Spot),
    /// Only together with this statement, which follows the pragma.
    With(Box<Statement>),
}

pub enum Placement {
    Inside(Holder, Room),
    /// Outside any function.
    Outside(Place),
}

impl Holder {
    pub fn token(self) -> usize {
        let (Self::Function(token) | Self::Loop(token) | Self::Statement(token)) = self;
        token
    }
}

impl Stream {
    /// What follows `#pragma` in a token that is a pragma.
    pub fn pragma_text(&self, token: usize) -> Option<String> {
        let line = self.is(token, Kind::Pragma).then(|| self.spell([token]))?;
        Some(line.strip_prefix('#')?.trim_start().strip_prefix("pragma")?.trim().into())
    }

    /// The first token of what a pragma stands before, past any labels, attributes and other pragmas.
    pub fn subject_after(&self, pragma: usize) -> usize {
        self.skip_labels(pragma).unwrap_or(pragma + 1)
    }

    /// Each loop that has a label, outside system headers: the label, and the loop's keyword.
    pub fn labelled_loops(&self) -> Vec<(usize, usize)> {
        let keywords = ["for", "while", "do"].into_iter().flat_map(|keyword| self.occurrences(keyword));
        let labelled = keywords.filter_map(|&keyword| {
            let colon = self.rewind_attributes(keyword).checked_sub(1).filter(|&colon| self.word(colon) == ":")?;
            let label = self.label_before(colon).filter(|&label| label + 1 == colon && self.is_identifier(label))?;
            (!self.segment(label).is_system).then_some((label, keyword))
        });
        labelled.collect()
    }

    /// The `for`, `while`, `do`, `if`, `else` or `switch` whose body starts at a token, with its labels and attributes.
    fn controller(&self, first: usize) -> Option<usize> {
        let head = self.before(first)?;
        match self.word(head) {
            "do" | "else" => Some(head),
            "(" if self.is_control_head(head) => Some(head - 1 - usize::from(self.word_before(head) == "co_await")),
            _ => None,
        }
    }

    /// Whether braces hold statements, and not the values of an initialiser.
    fn holds_statements(&self, open: usize) -> bool {
        let is_sign = |at: usize| matches!(self.word(at), ";" | "for" | "while" | "if" | "switch" | "try");
        !matches!(self.word_before(open), "=" | "," | "return" | "(")
            && (self.siblings(open + 1).any(is_sign)
                || self.siblings(open + 1).all(|at| self.is(at, Kind::Pragma) || self.word(at) == "{"))
    }

    /// Whether a token starts an initialiser that starts with a lambda.
    fn starts_lambda_value(&self, at: usize) -> bool {
        matches!(self.word(at), "=" | "{") && self.word(at + 1) == "[" && self.word(at + 2) != "["
    }

    fn is_specialisation(&self, start: usize) -> bool {
        [0, 1, 2].map(|ahead| self.word(start + ahead)) == ["template", "<", ">"]
    }

    /// The names of the namespaces and classes around a token and of those that qualify it, each with whether a path
    /// may leave it out.
    fn scopes_of(&self, name: usize) -> Vec<(&str, bool)> {
        let mut scopes = Vec::new();
        let mut first = name;
        while self.word_before(first) == "::" && self.scope_start(first - 1) < first - 1 {
            first = self.scope_start(first - 1);
            scopes.push((self.name(first), false));
        }
        for open in self.enclosing(name) {
            let head: Vec<_> =
                self.earlier_siblings(open).take_while(|&at| !matches!(self.word(at), ";" | "{")).collect();
            let is_key = |&&at: &&usize| matches!(self.word(at), "namespace" | "struct" | "class" | "union");
            let Some(&key) = head.iter().find(is_key) else { continue };
            let path =
                self.plain_siblings(key + 1..open).take_while(|&at| !matches!(self.word(at), ":" | "<" | "final"));
            let is_inline = |at: usize| self.word_before(at) == "inline" || self.word_before(key) == "inline";
            let names: Vec<_> =
                path.filter(|&at| self.is_identifier(at)).map(|at| (self.name(at), is_inline(at))).collect();
            scopes.extend(names.into_iter().rev());
        }
        scopes
    }

    /// Whether the name at a token, with its scopes, is a path.
    fn is_named(&self, name: usize, path: &str) -> bool {
        let mut wanted = path.rsplit("::").skip(1).peekable();
        let matches = |(scope, is_optional): (&str, bool)| wanted.next_if_eq(&scope).is_some() || is_optional;
        self.scopes_of(name).into_iter().all(matches) && wanted.next().is_none()
    }
}

impl Subjects<'_> {
    /// The error follows the name of the pragma.
    pub fn placement(&self, pragma: usize) -> Result<Placement, &'static str> {
        let stream = self.stream;
        let (first, next) = (stream.first_label(pragma).ok_or(NOT_A_STATEMENT)?, stream.skip_pragmas(pragma));
        let open = stream.parent(pragma);
        if open.is_some_and(|open| stream.word(open) != "{") {
            return Err(NOT_A_STATEMENT);
        }
        let follows_statement = first == 0 || matches!(stream.word_before(first), "{" | ";" | "}");
        let Some(open) = open.filter(|&open| self.tokens.scope_of(open).is_none_or(|scope| scope == Scope::Block))
        else {
            let place = self.tokens.place_of(pragma).filter(|_| follows_statement).ok_or(NOT_A_STATEMENT)?;
            let place = self.describe_place(&place);
            return Ok(Placement::Outside(Place { beside: Spot::After(pragma), lone_semicolon: None, ..place }));
        };
        let with_next = || self.statement_at(stream.skip_labels(pragma)?).map(|statement| Room::With(statement.into()));
        if let Some(keyword) = stream.controller(first) {
            let start = stream.skip_labels(pragma).ok_or(NOT_A_STATEMENT)?;
            let is_loop = matches!(stream.word(keyword), "for" | "while" | "do");
            let holder = if is_loop { Holder::Loop(keyword) } else { Holder::Statement(start) };
            return Ok(Placement::Inside(holder, with_next().ok_or(NOT_A_STATEMENT)?));
        }
        let ends_do = stream.word(next) == "while"
            && stream.before(first).is_some_and(|body| stream.word_before(stream.rewind_attributes(body)) == "do");
        if !follows_statement
            || ends_do
            || matches!(stream.word(next), "else" | "catch")
            || !stream.holds_statements(open)
        {
            return Err(NOT_A_STATEMENT);
        }
        let is_bound = |at: usize| {
            !stream.is(at, Kind::Pragma)
                || stream.must_touch(at)
                || matches!(stream.pragma_words(at)[..], ["omp" | "acc", ..])
        };
        let room = match stream.block(open).entry {
            _ if (stream.rewind_attributes(pragma)..pragma).any(is_bound) && stream.word(next) != "}" => {
                with_next().ok_or(NOT_A_STATEMENT)?
            }
            entry @ Spot::Before(token) if token > pragma => Room::At(entry),
            _ => Room::At(Spot::After(pragma)),
        };
        Ok(Placement::Inside(self.holder(open), room))
    }

    fn holder(&self, open: usize) -> Holder {
        let stream = self.stream;
        let first = stream.first_label(open).unwrap_or(open);
        let is_in_function = stream.parent(open).is_some() && self.tokens.scope_at(open) == Some(Scope::Block);
        match (stream.controller(first), stream.word_before(first)) {
            (Some(keyword), _) if matches!(stream.word(keyword), "for" | "while" | "do") => Holder::Loop(keyword),
            (Some(_), _) => Holder::Statement(open),
            (_, ";" | "{" | "}" | "try") if is_in_function => Holder::Statement(open),
            (_, "consteval") if matches!(stream.word(first.wrapping_sub(2)), "if" | "!") => Holder::Statement(open),
            _ => Holder::Function(open),
        }
    }

    /// `None` if libclang was needed and failed.
    pub fn held_by(&self, holder: Holder) -> Option<Subject> {
        match holder {
            Holder::Function(open) => Some(Subject::Closure(self.stream.block(open))),
            Holder::Loop(start) | Holder::Statement(start) => self.statement_at(start).map(Subject::Statement),
        }
    }

    /// The braces that a pragma stands directly in, unless control passes over their start.
    pub fn block_around(&self, pragma: usize) -> Option<Block> {
        let stream = self.stream;
        let open = stream
            .parent(pragma)
            .filter(|_| stream.first_label(pragma).and_then(|at| stream.controller(at)).is_none())?;
        let is_switch = stream.controller(open).is_some_and(|keyword| stream.word(keyword) == "switch");
        (!is_switch).then(|| stream.block(open))
    }

    /// The tokens that may be where a function of this path is declared, or a lambda is given that name.
    pub fn namings(&self, path: &str) -> Vec<usize> {
        let stream = self.stream;
        let may_declare = |&at: &usize| {
            let is_enclosed = stream.word_before(at) == "(" && stream.word(at + 1) == ")";
            let (first, next) = if is_enclosed { (at - 1, at + 2) } else { (at, stream.skip_attributes(at + 1)) };
            let is_specialised = stream.word(next) == "<"
                && self.tokens.start_of(at).is_some_and(|start| stream.is_specialisation(start));
            (stream.word(next) == "(" || is_specialised || stream.starts_lambda_value(next))
                && stream.parent(first).is_none_or(|open| stream.word(open) == "{")
                && self.tokens.scope_at(at) != Some(Scope::Block)
                && stream.is_named(at, path)
        };
        stream.occurrences(path.rsplit("::").next().unwrap_or(path)).iter().copied().filter(may_declare).collect()
    }

    /// The function that one of those declares. `None` if it only calls one, as in an initialiser.
    pub fn function_named(&self, name: usize) -> Option<Subject> {
        let next = self.stream.skip_attributes(name + 1);
        if self.stream.starts_lambda_value(next) {
            return self.tokens.lambda(next + 1).map(|(_, body)| Subject::Closure(self.stream.block(body)));
        }
        let is_it = |subject: &Subject| matches!(subject, Subject::Function(function) if function.name.token == name);
        self.of(&(name + 1..name + 1), Suits::Function).ok()?.into_iter().find(is_it)
    }

    /// How many `*` and `&` follow some specifiers, if those stand between a type and the first of them.
    pub fn pointer_levels_after(&self, run: &std::ops::Range<usize>) -> usize {
        let stream = self.stream;
        let is_operator = |word: &str| matches!(word, "*" | "&" | "&&");
        let before = stream.word_before(stream.rewind_attributes(run.start));
        let follows_type = stream.is(stream.rewind_attributes(run.start).wrapping_sub(1), Kind::Name) || before == ">";
        if !follows_type || matches!(before, "else" | "do") {
            return 0;
        }
        let words = stream.plain_siblings(run.end..stream.len()).map(|at| stream.word(at));
        let words = words.filter(|word| !super::keywords::QUALIFIERS.contains(word));
        words.take_while(|word| is_operator(word)).count()
    }

    /// The place for the attributes of a class whose definition starts at a token, perhaps as a template.
    pub fn class_at(&self, start: usize) -> Option<usize> {
        let stream = self.stream;
        let open = stream.find(start, &["{", ";"]);
        self.class_before(&(stream.after(open)..stream.after(open))).filter(|_| stream.word(open) == "{")
    }

    /// A GNU attribute after the `}` of a class or an enumeration is that type's. Gives the place that says so: after its `struct`.
    pub fn class_before(&self, run: &std::ops::Range<usize>) -> Option<usize> {
        let stream = self.stream;
        let open = stream.before(stream.rewind_attributes(run.start)).filter(|&open| stream.word(open) == "{")?;
        let is_class = self.tokens.scope_of(open) == Some(Scope::Class);
        let mut head = stream.earlier_siblings(open).take_while(|&at| {
            !matches!(stream.word(at), ";" | "{") && (is_class || !matches!(stream.word(at), "(" | "="))
        });
        let is_key = |&at: &usize| match stream.word(at) {
            "struct" | "class" | "union" => is_class || stream.word_before(at) == "enum",
            word => word == "enum",
        };
        head.find(is_key).map(|key| key + 1)
    }
}

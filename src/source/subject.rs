//! What a run of specifiers stands on.

use super::declaration::{Declaration, Declarator};
use super::{Scope, Stream};
use crate::catalog::Subject;
use crate::syntax::lexer::Kind;
use std::ops::Range;

pub enum Place {
    /// From the first token after its attributes.
    Statement(Range<usize>),
    /// The `{` of its body.
    Lambda(usize),
    Declared(Declared),
    Parameter(Parameter),
    Class(Class),
    Alias(Alias),
    /// A lone `;`, a namespace, an enumeration or the like, with the start of the declaration.
    Other(usize),
}

/// Functions, variables or fields.
pub struct Declared {
    pub declaration: Declaration,
    /// The declarator that the specifier belongs to. `None` where it stands before them all.
    pub only: Option<usize>,
    /// One name of a structured binding.
    pub binding: Option<usize>,
    pub scope: Scope,
}

impl Declared {
    pub fn declarators(&self) -> &[Declarator] {
        let all = &self.declaration.declarators;
        self.only.map_or(all, |only| &all[only..=only])
    }

    pub fn first(&self) -> &Declarator {
        &self.declarators()[0]
    }
}

pub struct Parameter {
    pub declaration: Declaration,
    pub index: usize,
    /// `None` for a lambda.
    pub function: Option<Declared>,
}

pub struct Class {
    /// `struct`, `class` or `union`.
    pub key: usize,
    /// The last identifier of its name.
    pub name: Option<usize>,
    pub body: Option<usize>,
}

pub struct Alias {
    /// For `using`, this holds the type after the `=`.
    pub declaration: Declaration,
    pub names: Vec<usize>,
}

/// Why a specifier has no subject.
pub type Misplaced = &'static str;

const NO_SUBJECT: Misplaced = "an attribute cannot stand here";

impl Place {
    pub fn subject(&self, stream: &Stream) -> Subject {
        match self {
            Self::Statement(tokens) if stream.is_loop(tokens.start) => Subject::Loop,
            Self::Statement(_) => Subject::Statement,
            Self::Lambda(_) => Subject::Function,
            Self::Declared(declared) if declared.first().parameters.is_some() => Subject::Function,
            Self::Declared(declared)
                if declared.scope == Scope::Class && !declared.declaration.has(stream, "static") =>
            {
                Subject::Field
            }
            Self::Declared(_) => Subject::Variable,
            Self::Parameter(_) => Subject::Parameter,
            Self::Class(_) | Self::Alias(_) => Subject::Type,
            Self::Other(_) => Subject::Other,
        }
    }

    /// The name of a variable or field that is a function if its type's name, or that in its parentheses, says so.
    pub fn possible_function(&self, stream: &Stream) -> Option<usize> {
        let Self::Declared(declared) = self else { return None };
        let first = declared.first();
        let is_named = declared.declaration.type_tokens.iter().any(|&at| stream.word(at) == "(")
            || declared.declaration.type_name.is_some();
        let has_shape = match stream.word(stream.skip_attributes(first.name.end)) {
            "(" => declared.scope != Scope::Class,
            next => matches!(next, ";" | ",") && is_named && !first.indirect,
        };
        (first.parameters.is_none() && has_shape).then(|| first.name.end - 1)
    }

    pub fn read_as_function(&mut self, stream: &Stream) {
        let Self::Declared(Declared { declaration, only, .. }) = self else { return };
        for declarator in
            declaration.declarators.iter_mut().skip(only.unwrap_or(0)).filter(|one| one.parameters.is_none())
        {
            let next = stream.skip_attributes(declarator.name.end);
            declarator.parameters = Some(if stream.word(next) == "(" { next } else { declarator.name.start });
            declarator.initialised = false;
        }
    }

    /// Reads `T x(y);` outside a block as a variable, which tokens alone take for a function.
    pub fn prefer_variable(&mut self, stream: &Stream) {
        let Self::Declared(Declared { declaration, only, scope: Scope::Namespace, .. }) = self else { return };
        let returns_void = declaration.type_tokens.iter().any(|&at| stream.word(at) == "void");
        let declarator = &mut declaration.declarators[only.unwrap_or(0)];
        let Some(open) = declarator.parameters else { return };
        let is_value =
            |part: &Range<usize>| !stream.starts_with_specifier(part.start) && !stream.is(part.start + 1, Kind::Name);
        let parts = stream.split(open, true);
        if !returns_void
            && stream.after(open) == declarator.tokens.end
            && !parts.is_empty()
            && parts.iter().all(is_value)
        {
            (declarator.parameters, declarator.initialised) = (None, true);
        }
    }
}

impl Stream {
    /// The subject of the specifiers at `run`, which may be empty and then stands after a declared name.
    ///
    /// `declares` is asked whether a statement is a declaration, only where that depends on what its names mean.
    pub fn place(&self, run: Range<usize>, declares: &mut dyn FnMut(usize) -> bool) -> Result<Place, Misplaced> {
        let (first, next) = (self.rewind_attributes(run.start), self.skip_attributes(run.end));
        if matches!(self.word_before(first), "struct" | "class" | "union") && self.word(first.wrapping_sub(2)) != "enum"
        {
            let name = self.qualified_name(next);
            let body = self.class_body(name.as_ref().map_or(next, |name| name.tokens.end));
            return Ok(Place::Class(Class { key: first - 1, name: name.map(|name| name.last), body }));
        }
        if let Some(body) = self.lambda_around(first) {
            return Ok(Place::Lambda(body));
        }
        // Steps out of the parentheses of a declarator such as `(*name)`, and the brackets of a structured binding.
        let (mut anchor, mut binding) = (first, None);
        while let Some(open) = self.parent(anchor).filter(|&open| self.word(open) != "{") {
            if self.word(open) == "[" {
                binding = Some(first.wrapping_sub(1)).filter(|&name| self.is(name, Kind::Name));
            } else if matches!(
                self.word_before(open),
                "if" | "for" | "while" | "switch" | "catch" | "constexpr" | "co_await"
            ) {
                return self.declared(self.declaration_start(anchor), anchor, binding);
            } else if !matches!(self.word(open + 1), "*" | "&" | "&&") {
                return self.parameter(open, anchor).map(Place::Parameter);
            }
            anchor = open;
        }
        let start = self.declaration_start(anchor);
        let leads = self.skip_attributes(start) == next;
        match self.scope_at(anchor) {
            Scope::Enum => Ok(Place::Other(self.declaration_start(self.parent(anchor).unwrap_or(anchor)))),
            _ if leads && self.word(next) == ";" => Ok(Place::Other(start)),
            Scope::Block if leads && !self.is_declaration(next, declares) => self.statement(next),
            Scope::Block if !self.is_declaration(self.skip_attributes(start), declares) => Err(NO_SUBJECT),
            _ => self.declared(start, anchor, binding),
        }
    }

    fn statement(&self, start: usize) -> Result<Place, Misplaced> {
        let end = self.statement_end(start);
        let is_expression =
            !self.is_loop(start) && !matches!(self.word(start), "{" | "if" | "switch" | "return" | "try");
        let closes_expression =
            self.word(end) == "}" && self.parent(start).is_some_and(|open| self.word_before(open) == "(");
        match end > start {
            false => Err("expected a statement or a declaration after the attribute"),
            true if is_expression && closes_expression => Err(
                "the last statement of '({ ... })' gives its value, so it cannot carry a directive; initialise a variable with it",
            ),
            true => Ok(Place::Statement(start..end)),
        }
    }

    fn is_declaration(&self, start: usize, declares: &mut dyn FnMut(usize) -> bool) -> bool {
        #[rustfmt::skip]
        const STATEMENTS: &[&str] = &[
            "if", "for", "while", "do", "switch", "try", "return", "goto", "break", "continue", "case", "default", "throw", "new",
            "delete", "co_return", "co_await", "co_yield", "asm", "__asm", "__asm__", "sizeof", "not", "this",
        ];
        if self.starts_with_specifier(start) {
            return true;
        }
        let Some(name) = self.qualified_name(start).filter(|_| !STATEMENTS.contains(&self.word(start))) else {
            return false;
        };
        let next = self.skip_attributes(name.tokens.end);
        let is_operator =
            |at: usize| matches!(self.word(at), "*" | "&" | "&&" | "const" | "volatile" | "__restrict" | "restrict");
        match self.word(next) {
            "and" | "or" | "xor" | "bitand" | "bitor" => false,
            _ if self.is(next, Kind::Name) => true,
            "(" if is_operator(next + 1) && matches!(self.word(self.after(next)), "(" | "[" | "=") => declares(start),
            "(" if self.after(next) == next + 3 && self.is(next + 1, Kind::Name) => {
                self.word(next + 3) == "=" && self.may_be_type(name.last) && declares(start)
            }
            operator if is_operator(next) => {
                let declarator = self.skip_attributes((next..).find(|&at| !is_operator(at)).unwrap_or(next));
                match self.word(self.skip_attributes(declarator + 1)) {
                    _ if self.word(declarator) == "(" => is_operator(declarator + 1) && declares(start),
                    _ if !self.is(declarator, Kind::Name) => false,
                    "=" => true,
                    ";" | "," | "[" if operator == "*" && self.may_be_type(name.last) => true,
                    ";" | "," | "[" | "(" | "{" => declares(start),
                    _ => false,
                }
            }
            _ => false,
        }
    }

    fn declared(&self, start: usize, anchor: usize, binding: Option<usize>) -> Result<Place, Misplaced> {
        let declaration = self.declaration(start, false);
        let keyword = self.skip_attributes(declaration.header.end);
        if self.word(keyword) == "using" && self.word(self.skip_attributes(keyword + 2)) == "=" {
            let aliased = self.declaration(self.skip_attributes(keyword + 2) + 1, true);
            let declaration =
                Declaration { tokens: start..self.past_semicolon(keyword), header: declaration.header, ..aliased };
            return Ok(Place::Alias(Alias { declaration, names: vec![keyword + 1] }));
        }
        let on_enumeration = self.earlier_siblings(anchor).take(2).any(|at| self.word(at) == "enum")
            && !self.is(anchor - 1, Kind::Pragma);
        let is_other = matches!(
            self.word(keyword),
            "using" | "namespace" | "static_assert" | "_Static_assert" | "asm" | "concept"
        ) || self.word(keyword + 1) == "namespace";
        if is_other || (on_enumeration && matches!(self.word_before(anchor), "enum" | "class" | "struct")) {
            return Ok(Place::Other(start));
        }
        if declaration.declarators.is_empty() {
            return Err("the attribute declares nothing here; on a class it goes after 'struct', 'class' or 'union'");
        }
        if declaration.declarators.iter().any(|declarator| declarator.name.is_empty() && !declarator.bit_field) {
            return Err("expected a declaration with a name after the attribute");
        }
        let only = declaration.declarators.iter().rposition(|declarator| declarator.tokens.start <= anchor);
        let declarator = only.map(|only| declaration.declarators[only].name.end).unwrap_or(anchor);
        let mut passed = self.siblings(declarator).take_while(|&at| at < anchor);
        if (start + 1..declaration.header.end).contains(&anchor) || passed.any(|at| matches!(self.word(at), "=" | ":"))
        {
            return Err(NO_SUBJECT);
        }
        if declaration.has(self, "typedef") {
            let declarators =
                declaration.declarators.iter().enumerate().filter(|&(index, _)| only.is_none_or(|only| only == index));
            let names = declarators.map(|(_, declarator)| declarator.name.start).collect();
            return Ok(Place::Alias(Alias { declaration, names }));
        }
        let is_function = |declarator: &Declarator| declarator.parameters.is_some();
        if only.is_none()
            && declaration.declarators.iter().any(is_function)
            && !declaration.declarators.iter().all(is_function)
        {
            return Err("the attribute would stand on both a function and a variable; put it after one name");
        }
        Ok(Place::Declared(Declared { declaration, only, binding, scope: self.scope_at(start) }))
    }

    fn parameter(&self, open: usize, anchor: usize) -> Result<Parameter, Misplaced> {
        const NO_FUNCTION: Misplaced =
            "an attribute in parentheses must stand on a parameter of a function or a lambda";
        let index = self
            .split(open, true)
            .iter()
            .position(|part| part.contains(&anchor) || part.end == anchor)
            .ok_or(NO_FUNCTION)?;
        let declaration = self.parameters(open).into_iter().nth(index).ok_or(NO_FUNCTION)?;
        if self.lambda_around(open).is_some() {
            return Ok(Parameter { declaration, index, function: None });
        }
        let outermost =
            std::iter::successors(Some(open), |&at| self.parent(at)).take_while(|&at| self.word(at) == "(").last();
        let anchor = outermost.unwrap_or(open);
        match self.declared(self.declaration_start(anchor), anchor, None) {
            Ok(Place::Declared(function)) if function.first().parameters == Some(open) => {
                Ok(Parameter { declaration, index, function: Some(function) })
            }
            _ => Err(NO_FUNCTION),
        }
    }
}

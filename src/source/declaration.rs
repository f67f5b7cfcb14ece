//! Reads a declaration from preprocessed tokens, as far as carriers need it: names, parameters and bodies.

use super::{Scope, Stream};
use crate::syntax::lexer::Kind;
use std::ops::Range;

#[rustfmt::skip]
const STORAGE: &[&str] = &[
    "static", "extern", "inline", "__inline", "__inline__", "__forceinline", "constexpr", "consteval", "constinit", "virtual",
    "explicit", "friend", "typedef", "mutable", "thread_local", "_Thread_local", "__thread", "register", "_Noreturn",
    "__kernel", "export",
];

#[rustfmt::skip]
const QUALIFIERS: &[&str] = &[
    "const", "__const", "volatile", "__volatile__", "__restrict", "__restrict__", "_Atomic", "_Nonnull", "_Nullable",
    "__global", "__local", "__constant", "__private", "__generic", "__read_only", "__write_only", "__read_write",
    "__cdecl", "__stdcall", "__fastcall", "__vectorcall",
];

/// Keywords in C and OpenCL, but names elsewhere. They count as qualifiers when more of the declaration follows.
const SOFT_QUALIFIERS: &[&str] =
    &["restrict", "global", "local", "constant", "generic", "kernel", "read_only", "write_only"];

/// Types that every ABI passes as one IR parameter.
#[rustfmt::skip]
const SCALARS: &[&str] = &[
    "bool", "_Bool", "char", "char8_t", "char16_t", "char32_t", "wchar_t", "short", "int", "long", "signed", "__signed__",
    "unsigned", "float", "double",
];
const OTHER_TYPES: &[&str] = &[
    "void",
    "auto",
    "__auto_type",
    "__int128",
    "_Complex",
    "__complex__",
    "_Float16",
    "__fp16",
    "__bf16",
    "__float128",
];
const TYPE_OPERATORS: &[&str] = &[
    "decltype",
    "__decltype",
    "typeof",
    "__typeof",
    "__typeof__",
    "typeof_unqual",
    "_BitInt",
    "_ExtInt",
    "_Atomic",
    "__underlying_type",
];
const CLASS_KEYS: &[&str] = &["struct", "class", "union", "enum"];

#[derive(Clone, Debug, Default)]
pub struct Declaration {
    /// From any `template <…>` or `extern "C"` to the `;` or the end of the body.
    pub tokens: Range<usize>,
    /// The `template <…>` headers.
    pub header: Range<usize>,
    /// `static`, `typedef` and their like.
    pub storage: Vec<usize>,
    /// The tokens of the type before the declarators, with qualifiers and without attributes.
    pub type_tokens: Vec<usize>,
    /// The qualified name among them, if the type has one.
    pub type_name: Option<Name>,
    pub declarators: Vec<Declarator>,
}

#[derive(Clone, Debug, Default)]
pub struct Name {
    pub tokens: Range<usize>,
    /// The last identifier outside template arguments.
    pub last: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Declarator {
    /// With its initialiser or body.
    pub tokens: Range<usize>,
    /// Empty, at the place for one, if it has none. For a structured binding, the brackets.
    pub name: Range<usize>,
    /// The `(` of a function's parameters, or its name where an alias gives it its type.
    pub parameters: Option<usize>,
    /// Whether a `*` or `&` stands between the type and the name.
    pub indirect: bool,
    /// Whether parentheses stand around the name.
    pub nested: bool,
    pub is_pack: bool,
    pub initialised: bool,
    pub bit_field: bool,
    pub trailing_type: Option<Range<usize>>,
    pub body: Body,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Body {
    #[default]
    None,
    /// The opening brace.
    Block(usize),
    Pure,
    Defaulted,
    Deleted,
}

impl Declarator {
    pub fn is_reference(&self, stream: &Stream) -> bool {
        let mut operators = (self.tokens.start..self.name.start).rev().map(|at| stream.word(at));
        self.indirect && operators.find(|word| matches!(*word, "*" | "&" | "&&")).is_some_and(|word| word != "*")
    }
}

impl Declaration {
    pub fn has(&self, stream: &Stream, keyword: &str) -> bool {
        self.storage.iter().any(|&at| stream.word(at) == keyword)
    }

    /// Whether the tokens show that a parameter declared so is one IR parameter.
    pub fn is_plainly_scalar(&self, stream: &Stream) -> bool {
        let Some(declarator) = self.declarators.first() else { return false };
        let scalar = |&at: &usize| SCALARS.contains(&stream.word(at)) || QUALIFIERS.contains(&stream.word(at));
        let to_member = (declarator.tokens.start..declarator.name.start).any(|at| stream.word(at) == "::");
        !declarator.is_pack && !to_member && (declarator.indirect || self.type_tokens.iter().all(scalar))
    }
}

impl Stream {
    pub(super) fn names_scalar(&self, at: usize) -> bool {
        SCALARS.contains(&self.word(at))
    }

    /// Whether a keyword here shows that a declaration starts.
    pub fn starts_with_specifier(&self, at: usize) -> bool {
        let word = self.word(at);
        let casts = matches!(self.word(at + 1), "{")
            || (self.word(at + 1) == "(" && !matches!(self.word(at + 2), "*" | "&" | "^"));
        [STORAGE, QUALIFIERS, TYPE_OPERATORS, CLASS_KEYS].iter().any(|words| words.contains(&word))
            || matches!(word, "typename" | "using" | "static_assert" | "_Static_assert" | "namespace")
            || ((SCALARS.contains(&word) || OTHER_TYPES.contains(&word)) && !casts)
    }

    /// The start of the declaration or statement that holds `at`, which is not inside any group of it.
    pub fn declaration_start(&self, at: usize) -> usize {
        let in_class = self.scope_at(at) == Scope::Class;
        let mut start = at;
        for previous in self.earlier_siblings(at) {
            let ends_previous = match self.word(previous) {
                ";" | "else" | "do" => true,
                ":" if in_class => matches!(self.word_before(previous), "public" | "protected" | "private"),
                ":" => self.is_label_colon(previous),
                "(" => matches!(self.word_before(previous), "if" | "for" | "while" | "switch" | "constexpr"),
                "{" => {
                    let keyword = self.earlier_siblings(previous).find(|&at| self.word(at) != "(");
                    let is_constraint =
                        keyword.is_some_and(|at| self.word(at) == "requires" && self.is_requires_expression(at));
                    let continues = is_constraint || matches!(self.word(start), "," | ">" | "(");
                    !continues && matches!(self.scope_of(previous), Scope::Block | Scope::Namespace)
                }
                _ => false,
            };
            if ends_previous {
                break;
            }
            start = previous;
        }
        (start..).find(|&first| !self.is(first, Kind::Pragma)).unwrap_or(at)
    }

    fn is_label_colon(&self, colon: usize) -> bool {
        let mut before = self.earlier_siblings(colon).take_while(|&at| !matches!(self.word(at), ";" | "{" | ":"));
        let is_plain_label = before.nth(1).is_none();
        is_plain_label
            || self.earlier_siblings(colon).take_while(|&at| self.word(at) != ";").any(|at| self.word(at) == "case")
    }

    /// `a::b<c>::d`, also ending in a destructor's or an operator's name.
    pub fn qualified_name(&self, start: usize) -> Option<Name> {
        let mut at = start + usize::from(self.word(start) == "::");
        loop {
            at += usize::from(matches!(self.word(at), "template" | "~"));
            if !self.is(at, Kind::Name) {
                return None;
            }
            let last = at;
            if self.word(at) == "operator" {
                let symbol_end = if self.word(at + 1) == "(" { at + 3 } else { at + 1 };
                let end = self.siblings(symbol_end).find(|&at| self.word(at) == "(" || self.is_specifier(at))?;
                return Some(Name { tokens: start..end, last });
            }
            at = (self.word(at + 1) == "<").then(|| self.skip_angles(at + 1)).flatten().unwrap_or(at + 1);
            if self.word(at) == "..." && self.word(at + 1) == "[" && !self.is_specifier(at + 1) {
                at = self.after(at + 1);
            }
            if self.word(at) != "::" || self.word(at + 1) == "*" {
                return Some(Name { tokens: start..at, last });
            }
            at += 1;
        }
    }

    fn skip_template_headers(&self, mut at: usize) -> usize {
        while self.word(at) == "template" && self.word(at + 1) == "<" {
            at = self.skip_angles(at + 1).unwrap_or(at + 2);
            let mut joined = self.word(at) == "requires";
            while joined {
                at += 1;
                at = match self.word(at) {
                    "requires" => self.after(self.find(at, &["{"])),
                    _ => self.qualified_name(at).map_or(self.after(at), |name| name.tokens.end),
                };
                joined = matches!(self.word(at), "&&" | "||" | "and" | "or");
            }
        }
        at
    }

    fn is_qualifier(&self, at: usize) -> bool {
        let more_follows = self.is(at + 1, Kind::Name) && self.skip_attributes(at + 1) == at + 1;
        (QUALIFIERS.contains(&self.word(at)) && (self.word(at) != "_Atomic" || self.word(at + 1) != "("))
            || (SOFT_QUALIFIERS.contains(&self.word(at)) && more_follows && self.word_before(at) != "::")
    }

    /// Reads the declaration at `start`. A parameter has one declarator and stops at its comma.
    pub fn declaration(&self, start: usize, is_parameter: bool) -> Declaration {
        let mut declaration = Declaration::default();
        let mut at = start + usize::from(self.word(start) == "export");
        let linkage = self.skip_attributes(at);
        if self.word(linkage) == "extern" && self.is(linkage + 1, Kind::Literal) && self.word(linkage + 2) != "{" {
            declaration.storage.push(linkage);
            at = linkage + 2;
        }
        declaration.header = at..self.skip_template_headers(at);
        at = self.type_specifiers(declaration.header.end, is_parameter, &mut declaration);
        while is_parameter || !(self.is_end(at) || self.word(at) == ";") {
            let declarator = self.declarator(at, is_parameter);
            at = declarator.tokens.end;
            let is_last = is_parameter || matches!(declarator.body, Body::Block(_)) || self.word(at) != ",";
            declaration.declarators.push(declarator);
            if is_last {
                break;
            }
            at += 1;
        }
        let has_body = declaration.declarators.last().is_some_and(|last| matches!(last.body, Body::Block(_)));
        declaration.tokens = start..(at + usize::from(self.word(at) == ";" && !has_body)).min(self.len());
        declaration
    }

    fn type_specifiers(&self, mut at: usize, is_parameter: bool, declaration: &mut Declaration) -> usize {
        let mut has_type = false;
        loop {
            at = self.skip_attributes(at);
            let word = self.word(at);
            let end = if STORAGE.contains(&word) || (is_parameter && word == "this") {
                declaration.storage.push(at);
                at = if word == "explicit" && self.word(at + 1) == "(" { self.after(at + 1) } else { at + 1 };
                continue;
            } else if self.is_qualifier(at) || word == "typename" {
                declaration.type_tokens.push(at);
                at += 1;
                continue;
            } else if SCALARS.contains(&word) || OTHER_TYPES.contains(&word) {
                at + 1
            } else if TYPE_OPERATORS.contains(&word) && self.word(at + 1) == "(" {
                let end = self.after(at + 1);
                self.qualified_name(end).filter(|_| self.word(end) == "::").map_or(end, |name| name.tokens.end)
            } else if CLASS_KEYS.contains(&word) {
                let head = self.skip_attributes(at + 1 + usize::from(CLASS_KEYS.contains(&self.word(at + 1))));
                declaration.type_name = self.qualified_name(head);
                let end = declaration.type_name.as_ref().map_or(head, |name| name.tokens.end);
                self.class_body(end).map_or(end, |open| self.after(open))
            } else if let Some(name) =
                self.qualified_name(at).filter(|name| !has_type && (is_parameter || !self.names_function(name)))
            {
                declaration.type_name.insert(name).tokens.end
            } else {
                return at;
            };
            declaration.type_tokens.extend(at..end);
            (at, has_type) = (end, true);
        }
    }

    /// The `{` of a class whose name ends before `at`, if it is defined there.
    pub fn class_body(&self, at: usize) -> Option<usize> {
        let at = at + usize::from(self.word(at) == "final");
        Some(if self.word(at) == ":" { self.find(at, &["{", ";"]) } else { at }).filter(|&open| self.word(open) == "{")
    }

    /// Whether a name that stands where a type could is a constructor's, a destructor's or a conversion's.
    fn names_function(&self, name: &Name) -> bool {
        let next = self.skip_attributes(name.tokens.end);
        let is_nested_declarator =
            matches!(self.word(next + 1), "*" | "&" | "^") || matches!(self.word(self.after(next)), "(");
        self.word(name.last) == "operator" || (self.word(next) == "(" && !is_nested_declarator)
    }

    fn declarator(&self, start: usize, is_parameter: bool) -> Declarator {
        let mut declarator = Declarator::default();
        let (mut at, mut outer, mut pointer_inside) = (start, None, false);
        loop {
            at = self.skip_attributes(at);
            let member_pointer =
                |at| self.qualified_name(at).map(|name| name.tokens.end).filter(|&end| self.word(end) == "::");
            match self.word(at) {
                "*" | "&" | "&&" | "^" => (declarator.indirect, pointer_inside) = (true, outer.is_some()),
                "..." => declarator.is_pack = true,
                "(" if !is_parameter
                    || matches!(self.word(at + 1), "*" | "&" | "&&" | "^")
                    || member_pointer(at + 1).is_some() =>
                {
                    outer = outer.or(Some(at));
                }
                _ if self.is_qualifier(at) || (self.word(at) == "restrict" && self.word_before(at) == "*") => {}
                _ => match member_pointer(at) {
                    Some(scope) => at = scope,
                    None => break,
                },
            }
            at += 1;
        }
        let is_binding = self.word(at) == "[" && !is_parameter;
        declarator.name =
            self.qualified_name(at).map_or(at..if is_binding { self.after(at) } else { at }, |name| name.tokens);
        declarator.nested = outer.is_some();
        at = self.skip_attributes(declarator.name.end);
        let suffix =
            if self.word(at) == ")" && !pointer_inside { outer.map_or(at, |open| self.after(open)) } else { at };
        if self.word(suffix) == "(" && !is_parameter {
            declarator.initialised = self.holds_arguments(suffix);
            declarator.parameters = (!declarator.initialised).then_some(suffix);
        }
        at = outer.map_or(at, |open| self.after(open));
        let end = if declarator.parameters.is_some() {
            self.function_tail(at, &mut declarator)
        } else {
            self.object_tail(at, &mut declarator)
        };
        declarator.tokens = start..end.max(start).min(self.len());
        declarator
    }

    /// Whether parentheses after a name initialise it. Where tokens cannot tell, they do in a block, and outside one if
    /// they start with the name of a value.
    fn holds_arguments(&self, open: usize) -> bool {
        let first = open + 1;
        let is_parameter = |part: Range<usize>| {
            let is_named = || self.qualified_name(part.start).is_some_and(|name| self.is(name.tokens.end, Kind::Name));
            self.skip_attributes(part.start) > part.start
                || matches!(self.word_before(part.end), "*" | "&" | "&&")
                || (self.word(part.start) != "new" && self.word(part.start) != "sizeof" && is_named())
                || (self.starts_with_specifier(part.start) && !matches!(self.word(part.start), "decltype" | "typename"))
        };
        if matches!(self.word(first), ")" | "...")
            || self.starts_with_specifier(first)
            || self.split(open, true).into_iter().any(is_parameter)
        {
            return false;
        }
        let is_value = matches!(self.word(first), "true" | "false" | "nullptr" | "sizeof" | "new");
        let Some(name) = self.qualified_name(first).filter(|_| !is_value) else { return true };
        let may_be_object = || {
            matches!(self.word(self.after(open)), ";" | ",") && self.word(self.declaration_start(open)) != "template"
        };
        self.word(open.wrapping_sub(2)) != "void"
            && match self.scope_at(open) {
                Scope::Block => true,
                Scope::Namespace => may_be_object() && !self.may_be_type(name.last),
                Scope::Class | Scope::Enum => false,
            }
    }

    fn object_tail(&self, at: usize, declarator: &mut Declarator) -> usize {
        let mut at = self.find(at, &["=", "{", ":", ",", ";"]);
        declarator.initialised |= matches!(self.word(at), "=" | "{");
        declarator.bit_field = self.word(at) == ":" && self.parent(at).is_some_and(|open| self.word(open) == "{");
        loop {
            at = self.find(at, &[",", ";", "<"]);
            if self.word(at) != "<" {
                return at;
            }
            at = self.skip_angles(at).unwrap_or(at + 1);
        }
    }

    fn function_tail(&self, mut at: usize, declarator: &mut Declarator) -> usize {
        let mut has_initialisers = false;
        loop {
            at = self.find(at, &["{", ";", "=", ",", ":", "->", "<", "requires"]);
            match self.word(at) {
                "->" => {
                    let end = self.find(at, &["{", ";", "=", "requires", "override", "final", "try", "__attribute__"]);
                    declarator.trailing_type = Some(at + 1..end);
                    at = end - 1;
                }
                "<" => at = self.skip_angles(at).map_or(at, |end| end - 1),
                "requires" if self.is_requires_expression(at) => at = self.find(at, &["{"]),
                "requires" => {}
                ":" => has_initialisers = true,
                "," if has_initialisers => {}
                "{" if has_initialisers && !matches!(self.word_before(at), ")" | "}" | "...") => {}
                "{" => {
                    declarator.body = Body::Block(at);
                    return self.skip_handlers(self.after(at));
                }
                "=" => {
                    declarator.body = match self.word(at + 1) {
                        "default" => Body::Defaulted,
                        "delete" => Body::Deleted,
                        _ => Body::Pure,
                    };
                    return self.find(at, &[";", ","]);
                }
                _ => return at,
            }
            at = self.after(at);
        }
    }

    /// Whether a `;`, or a body rather than the braces of a `requires`, is here.
    fn ends_member(&self, at: usize) -> bool {
        self.word(at) == ";" || (self.word(at) == "{" && !matches!(self.word(self.after(at)), "&&" | "||"))
    }

    /// Whether a `requires` in the head of a function has braces of its own.
    pub(super) fn is_requires_expression(&self, keyword: usize) -> bool {
        let is_qualifier = self.word_before(keyword) == "&&"
            && !self
                .earlier_siblings(keyword)
                .take_while(|&at| !self.ends_member(at))
                .any(|at| self.word(at) == "requires");
        matches!(self.word_before(keyword), "requires" | "&&" | "||" | "and" | "or") && !is_qualifier
    }

    /// The parameters in the parentheses at `open`. `(void)` and `...` are none.
    pub fn parameters(&self, open: usize) -> Vec<Declaration> {
        if self.word(open) != "(" {
            return Vec::new();
        }
        let real = self
            .split(open, true)
            .into_iter()
            .filter(|part| part.len() > 1 || !matches!(self.word(part.start), "void" | "..."));
        real.map(|part| self.declaration(part.start, true)).collect()
    }
}

//! The parameters of a definition, and what their types make of an argument.

use crate::diagnostic::{nearest, suggestion};
use crate::formula::{self, Datum, integer_width};
use crate::syntax::definition::{self, Type};
use crate::syntax::lexer;
use crate::syntax::literal::quote;
use crate::syntax::{Argument, Attribute, plain_name};
use std::fmt;

#[derive(Clone, PartialEq)]
pub enum Kind {
    /// An expression or a tuple, as it is.
    Any,
    /// With its least and its greatest value.
    Integer(u32, [Argument; 2]),
    /// A word that is there or not.
    Flag,
    String,
    /// An identifier, which becomes a string.
    Name,
    Object,
    /// A tuple.
    List,
    /// Each with what it stands for.
    Words(Vec<(String, String)>),
}

const TYPES: [&str; 11] = ["int", "i8", "i16", "i32", "i64", "bool", "flag", "string", "name", "object", "list"];

impl Kind {
    fn read(ty: &Type) -> Result<Self, String> {
        let (name, bounds) = match ty {
            Type::Named(name, bounds) => (name.as_str(), bounds),
            Type::Words(words) => {
                let value = |(index, (word, value)): (usize, &(String, Option<String>))| {
                    (word.clone(), value.clone().unwrap_or(index.to_string()))
                };
                return Ok(Self::Words(words.iter().enumerate().map(value).collect()));
            }
        };
        let bits = match name {
            "int" => Some(32),
            "bool" => Some(1),
            _ => integer_width(name),
        };
        match (bits, name, &bounds[..]) {
            (Some(bits), _, [] | [_] | [_, _]) => {
                let (least, greatest) = if bits == 1 { (0, 1) } else { (-1i64 << (bits - 1), !(-1i64 << (bits - 1))) };
                // C has no literal for the least value of a type.
                let least = if least < 0 { format!("umlaut::i64({}) - 1", least + 1) } else { least.to_string() };
                let bound = |index: usize, own| bounds.get(index).cloned().unwrap_or(Argument::Expression(own));
                Ok(Self::Integer(bits, [bound(0, least), bound(1, greatest.to_string())]))
            }
            (Some(_), ..) => Err(format!("the type '{name}' takes a least value, and perhaps a greatest")),
            (_, "flag", []) => Ok(Self::Flag),
            (_, "string", []) => Ok(Self::String),
            (_, "name", []) => Ok(Self::Name),
            (_, "object", []) => Ok(Self::Object),
            (_, "list", []) => Ok(Self::List),
            _ if TYPES.contains(&name) => Err(format!("the type '{name}' has no bounds")),
            _ => {
                let hint = suggestion(nearest(name, TYPES, 2));
                Err(format!("unknown type '{name}', not one of {}{hint}", TYPES.join(", ")))
            }
        }
    }

    pub fn words(&self) -> impl Iterator<Item = &str> + Clone {
        let words = if let Self::Words(words) = self { &words[..] } else { &[] };
        words.iter().map(|(word, _)| word.as_str())
    }

    /// What tells its arguments from those of other kinds before they are evaluated. Empty if nothing does.
    pub fn spellings(&self) -> Vec<&str> {
        if *self == Self::List { vec!["{"] } else { self.words().collect() }
    }
}

#[derive(Clone, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub kind: Kind,
    pub is_pack: bool,
    /// Whether a pragma may give it without its name.
    pub is_positional: bool,
    pub default: Option<Argument>,
}

/// For each parameter, the arguments that a use gives it.
pub type Given = Vec<Vec<Argument>>;

/// Why a use does not fit a definition.
#[derive(Clone, PartialEq)]
pub enum Misfit {
    /// It has too many arguments or too few.
    Count,
    /// A pragma has this option, and the definition does not.
    Unknown(String),
    /// It lacks the word that picks this definition among several.
    Word(String),
    /// It has another word for that parameter.
    OtherWord {
        parameter: String,
        given: String,
    },
    Other(String),
}

/// An argument, as its parameter's type has it.
pub struct Typed {
    pub value: Argument,
    /// What `#name` gives.
    pub written: String,
    /// The directive that tests it once it has been evaluated.
    pub check: Option<Attribute>,
}

impl Parameter {
    pub fn read_all(list: &[definition::Parameter]) -> Result<Vec<Self>, String> {
        let mut all: Vec<Self> = Vec::new();
        for definition::Parameter { name, is_pack, is_positional, ty, default } in list.iter().cloned() {
            if all.iter().any(|other| other.name == name) {
                return Err(format!("two parameters are named '{name}'"));
            }
            let kind = ty.as_ref().map_or(Ok(Kind::Any), Kind::read)?;
            let default = default.or((kind == Kind::Flag).then(|| Argument::Expression("0".into())));
            all.push(Self { name, kind, is_pack, is_positional, default });
        }
        Ok(all)
    }

    /// `owner` is the name of the definition, for messages.
    pub fn take(&self, argument: &Argument, owner: &str) -> Result<Typed, String> {
        let what = format!("'{}' of '{owner}'", self.name);
        let written = argument.spell();
        let as_it_is = |check| Ok(Typed { value: argument.clone(), written: written.clone(), check });
        let (text, dots) = argument.pattern().map_or((written.as_str(), ""), |pattern| (pattern, "..."));
        let typed =
            |value: String, check| Ok(Typed { value: Argument::Expression(value), written: written.clone(), check });
        let check = |path: &str, bounds: &[Argument]| {
            let value = if dots.is_empty() { written.clone() } else { format!("umlaut::each({written})") };
            let head = [value, quote(what.as_bytes())].map(Argument::Expression);
            Some(Attribute::new(path, [&head, bounds].concat()))
        };
        match (&self.kind, argument) {
            (Kind::Any, _) | (Kind::List, Argument::Tuple(_)) => as_it_is(None),
            (Kind::List, _) => Err(format!("{what} must be a list in braces")),
            (_, Argument::Tuple(_)) => Err(format!("{what} cannot be a list in braces")),
            (Kind::Integer(bits, bounds), _) => {
                typed(format!("umlaut::i{bits}({text}){dots}"), check("umlaut::check::integer", bounds))
            }
            (Kind::Flag, _) => {
                // C has no such keywords before C23.
                let value = ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(text));
                let bounds = ["0", "1"].map(|bound| Argument::Expression(bound.into()));
                match value {
                    Some(value) => typed(format!("umlaut::i1({value})"), None),
                    None => typed(format!("umlaut::i1({text})"), check("umlaut::check::integer", &bounds)),
                }
            }
            (Kind::String, _) => as_it_is(check("umlaut::check::string", &[])),
            (Kind::Name, _) => match word(text) {
                Some(name) => {
                    Ok(Typed { value: Argument::Expression(quote(name.as_bytes())), written: name, check: None })
                }
                None => Err(format!("{what} must be a name, not '{text}'")),
            },
            // The result of a function has no address.
            (Kind::Object, _) if text == "return" => typed("(void *)0".into(), None),
            (Kind::Object, _) => {
                let text = text.strip_prefix('&').unwrap_or(text);
                if !may_be_object(text) {
                    return Err(format!("{what} must be a variable, not '{text}'"));
                }
                // Clang is to look the name up, also where the body has no use for it.
                let lookup = [format!("sizeof((void)({text}), 1) != 0"), "\"\"".into()].map(Argument::Expression);
                let check =
                    Some(Attribute::new("umlaut::check::that", lookup.into())).filter(|_| !formula::is_formula(text));
                typed(format!("umlaut::object({text})"), check)
            }
            (Kind::Words(words), _) => {
                let given = word(text).unwrap_or(text.into());
                let known = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(plain_name(&given)));
                let (word, value) = known.cloned().ok_or_else(|| not_among(&what, &given, self.kind.words()))?;
                Ok(Typed { value: Argument::Expression(value), written: word, check: None })
            }
        }
    }

    /// The same for a default, which is not checked, and need not be one of the words.
    pub fn take_default(&self, default: &Argument) -> Typed {
        let plain = Typed { value: default.clone(), written: String::new(), check: None };
        self.take(default, "").map_or(plain, |typed| Typed { check: None, ..typed })
    }
}

/// Whether an expression is no literal, and shows no call or change that naming it would then make.
fn may_be_object(text: &str) -> bool {
    let tokens = lexer::tokens(text.as_bytes());
    let acts = |pair: &[lexer::Token]| match (&text[pair[0].span()], &text[pair[1].span()]) {
        ("++" | "--", _)
        | (_, "++" | "--" | "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "<<=" | ">>=") => true,
        ("sizeof" | "object" | "subject" | "arg", "(") => false,
        (before, "(") => pair[0].kind == lexer::Kind::Name || matches!(before, ")" | "]" | ">"),
        _ => false,
    };
    let is_literal =
        tokens.first().is_some_and(|first| matches!(first.kind, lexer::Kind::Number | lexer::Kind::Literal));
    !is_literal && !tokens.windows(2).any(acts)
}

/// What one word, one number or one plain string says.
fn word(text: &str) -> Option<String> {
    match (formula::fold(text), &lexer::tokens(text.as_bytes())[..]) {
        (Some(Datum::Text(bytes)), _) => Some(String::from_utf8_lossy(&bytes).into()),
        (_, [only]) if matches!(only.kind, lexer::Kind::Name | lexer::Kind::Number) => Some(text.into()),
        _ => None,
    }
}

pub fn not_among<'w>(what: &str, given: &str, words: impl Iterator<Item = &'w str> + Clone) -> String {
    let list = words.clone().collect::<Vec<_>>().join(", ");
    format!("{what} must be one of {list}, not '{given}'{}", similar(given, words))
}

/// `; did you mean 'x'?`, whatever the case of either.
pub fn similar<'w>(word: &str, known: impl Iterator<Item = &'w str>) -> String {
    let known: Vec<_> = known.map(|word| (word.to_lowercase(), word)).collect();
    let found = nearest(&word.to_lowercase(), known.iter().map(|one| one.0.as_str()), (word.len() / 3).clamp(1, 3));
    suggestion(known.iter().find(|one| Some(one.0.as_str()) == found).map(|one| one.1))
}

impl fmt::Display for Parameter {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", self.name, if self.is_pack { "..." } else { "" })
    }
}

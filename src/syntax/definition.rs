//! The contents of a `#pragma umlaut`.
//!
//! ```text
//! attribute acme::interval(n: int(1, 64), style: {stall, flush} = stall) on loop = if (n > 1) a::b::c(n), d::e
//! ^form     ^title         ^parameters                                   ^subject  ^body
//! ```

use super::parser::{self, Rule, next, spelling};
use super::{Argument, Attribute, SyntaxError, plain_name};
use pest::iterators::Pair;

#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    /// The word after `umlaut`, such as `attribute` or `pragma`.
    pub form: String,
    /// One path, or the words of a pragma.
    pub title: Vec<String>,
    /// Where the last name of the title starts in the parsed text.
    pub name_offset: usize,
    pub parameters: Vec<Parameter>,
    pub subject: Option<String>,
    /// Whether the subject follows `in`, and not `on`.
    pub is_inside: bool,
    /// `None` if there is no `=`.
    pub body: Option<Vec<Item>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub is_pack: bool,
    /// Whether it stands before a `/`.
    pub is_positional: bool,
    pub ty: Option<Type>,
    pub default: Option<Argument>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// `int`, or `int(1, 64)`.
    Named(String, Vec<Argument>),
    /// `{a, b = 4}`: each word, with what it stands for if that is given.
    Words(Vec<(String, Option<String>)>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Attribute(Attribute),
    /// `if (condition) item else item`.
    If(String, Box<Item>, Option<Box<Item>>),
    /// `on target(arguments) item`.
    On(Attribute, Box<Item>),
    /// `default item`.
    Default(Box<Item>),
    /// `{ item, item }`.
    Group(Vec<Item>),
    /// `item...`.
    Each(Box<Item>),
}

impl Item {
    /// This item and all that are in it, in order.
    pub fn walk<'i>(&'i self, visit: &mut impl FnMut(&'i Self)) {
        visit(self);
        match self {
            Self::Attribute(_) => {}
            Self::If(_, then, otherwise) => std::iter::once(then).chain(otherwise).for_each(|item| item.walk(visit)),
            Self::On(_, item) | Self::Default(item) | Self::Each(item) => item.walk(visit),
            Self::Group(items) => items.iter().for_each(|item| item.walk(visit)),
        }
    }
}

impl Definition {
    pub fn items(&self) -> Vec<&Item> {
        let mut all = Vec::new();
        self.body.iter().flatten().for_each(|item| item.walk(&mut |item| all.push(item)));
        all
    }
}

/// Parses what follows `#pragma umlaut`.
pub fn parse(text: &[u8]) -> Result<Definition, SyntaxError> {
    let hint = "write '#pragma umlaut attribute vendor::name(parameters) on subject = attributes'";
    parser::parse(Rule::definition, text, hint, |mut pairs| {
        let form = next(&mut pairs);
        let paths: Vec<_> = next(&mut pairs).into_inner().map(parser::path).collect();
        let mut definition = Definition {
            form: form.as_str().into(),
            name_offset: paths.last().map_or(form.as_span().start(), |path| path.1),
            title: paths.into_iter().map(|path| path.0).collect(),
            parameters: Vec::new(),
            subject: None,
            is_inside: false,
            body: None,
        };
        for pair in pairs {
            match pair.as_rule() {
                Rule::parameters => definition.parameters = parameters(pair, text),
                Rule::subject => {
                    let mut words = pair.into_inner();
                    definition.is_inside = next(&mut words).as_str() == "in";
                    definition.subject = Some(plain_name(next(&mut words).as_str()).into());
                }
                Rule::body => definition.body = Some(body(pair, text)),
                _ => {}
            }
        }
        definition
    })
}

fn parameters(list: Pair<Rule>, text: &[u8]) -> Vec<Parameter> {
    let mut all: Vec<Parameter> = Vec::new();
    for pair in list.into_inner() {
        if pair.as_rule() == Rule::slash {
            all.iter_mut().for_each(|parameter| parameter.is_positional = true);
            continue;
        }
        let mut parts = pair.into_inner();
        let name = spelling(&next(&mut parts), text);
        let mut parameter = Parameter { name, is_pack: false, is_positional: false, ty: None, default: None };
        for part in parts {
            match part.as_rule() {
                Rule::ellipsis => parameter.is_pack = true,
                Rule::type_name => {
                    let mut parts = part.into_inner();
                    let name = next(&mut parts).as_str().into();
                    let arguments = parts.next().map_or_else(Vec::new, |list| parser::arguments(list, text));
                    parameter.ty = Some(Type::Named(name, arguments));
                }
                Rule::words => {
                    let word = |word: Pair<Rule>| {
                        let mut parts = word.into_inner();
                        (spelling(&next(&mut parts), text), parts.next().map(|value| spelling(&value, text)))
                    };
                    parameter.ty = Some(Type::Words(part.into_inner().map(word).collect()));
                }
                _ => parameter.default = Some(parser::argument(part, text)),
            }
        }
        all.push(parameter);
    }
    all
}

fn body(pair: Pair<Rule>, text: &[u8]) -> Vec<Item> {
    pair.into_inner().map(|pair| item(pair, text)).collect()
}

fn item(pair: Pair<Rule>, text: &[u8]) -> Item {
    let rule = pair.as_rule();
    let is_repeated = pair.clone().into_inner().next_back().is_some_and(|last| last.as_rule() == Rule::ellipsis);
    let mut parts = pair.clone().into_inner().filter(|part| part.as_rule() != Rule::name);
    let mut part = || parts.next().expect("the grammar requires this child");
    let one = match rule {
        Rule::condition => {
            let (condition, then) = (spelling(&part(), text), item(part(), text));
            Item::If(condition, then.into(), parts.next().map(|otherwise| item(otherwise, text).into()))
        }
        Rule::redirection => Item::On(parser::attribute(part(), text), item(part(), text).into()),
        Rule::fallback => Item::Default(item(part(), text).into()),
        Rule::group_of_items => Item::Group(body(part(), text)),
        _ => Item::Attribute(parser::attribute(pair, text)),
    };
    if is_repeated { Item::Each(one.into()) } else { one }
}

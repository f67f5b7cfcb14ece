//! Runs the pest grammar and builds the tree.

use super::lexer::{Lexer, Token};
use super::literal::one_line;
use super::{Argument, Attribute, SyntaxError, plain_name};
use pest::Parser;
use pest::error::InputLocation;
use pest::iterators::{Pair, Pairs};

/// How deep brackets may nest in one attribute. The parser recurses that deep.
pub const MAX_NESTING: usize = 128;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/umlaut.pest"]
pub(super) struct Grammar;

pub fn parse_attribute(text: &[u8]) -> Result<Attribute, SyntaxError> {
    let hint = "an attribute is a name, optionally followed by arguments in parentheses";
    parse(Rule::lone_attribute, text, hint, |mut pairs| attribute(next(&mut pairs), text))
}

/// Parses what could stand between the parentheses of an attribute.
pub fn parse_arguments(text: &str) -> Result<Vec<Argument>, SyntaxError> {
    parse_attribute(format!("list({text})").as_bytes()).map(|list| list.arguments)
}

pub(super) fn parse<T>(
    rule: Rule,
    text: &[u8],
    hint: &str,
    build: impl FnOnce(Pairs<Rule>) -> T,
) -> Result<T, SyntaxError> {
    check_nesting(text)?;
    // pest reads UTF-8, and a string literal may hold any bytes. Spans in this copy are spans in `text`.
    let ascii: String = text.iter().map(|&byte| if byte.is_ascii() { byte as char } else { '$' }).collect();
    Grammar::parse(rule, &ascii).map(build).map_err(|error| {
        let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
        let message = match Lexer::at(text, offset).next() {
            Some(token) => format!("unexpected '{}'; {hint}", one_line(token.of(text))),
            None => format!("unexpected end; {hint}"),
        };
        SyntaxError { offset, message }
    })
}

/// Counts a `<` as a bracket until its `>` or the end of the enclosing brackets, as the grammar tries it as one.
fn check_nesting(text: &[u8]) -> Result<(), SyntaxError> {
    let mut open: Vec<Token> = Vec::new();
    for token in Lexer::at(text, 0) {
        match token.of(text) {
            b"(" | b"[" | b"{" | b"<" => open.push(token),
            b")" | b"]" | b"}" => {
                while open.pop().is_some_and(|opener| !matches!(opener.of(text), b"(" | b"[" | b"{")) {}
            }
            // Each of these makes the parser recurse too, until the next item.
            b"if" | b"on" | b"default" | b"?" => open.push(token),
            b"," => while open.pop_if(|opener| !matches!(opener.of(text), b"(" | b"[" | b"{" | b"<")).is_some() {},
            b">" => _ = open.pop_if(|opener| opener.of(text) == b"<"),
            _ => {}
        }
        if open.len() > MAX_NESTING {
            let message = format!("brackets in an attribute nest deeper than the limit of {MAX_NESTING}");
            return Err(SyntaxError { offset: token.start as usize, message });
        }
    }
    Ok(())
}

pub(super) fn next<'i>(pairs: &mut Pairs<'i, Rule>) -> Pair<'i, Rule> {
    pairs.next().expect("the grammar requires this child")
}

pub(super) fn spelling(pair: &Pair<Rule>, text: &[u8]) -> String {
    one_line(&text[pair.as_span().start()..pair.as_span().end()])
}

pub(super) fn path(pair: Pair<Rule>) -> (String, usize) {
    let names: Vec<_> = pair.into_inner().collect();
    let last = names.last().map_or(0, |name| name.as_span().start());
    (names.iter().map(|name| plain_name(name.as_str())).collect::<Vec<_>>().join("::"), last)
}

pub(super) fn attribute(pair: Pair<Rule>, text: &[u8]) -> Attribute {
    let written = spelling(&pair, text);
    let mut pairs = pair.into_inner();
    let (path, name_offset) = path(next(&mut pairs));
    let list = pairs.next().filter(|pair| pair.as_rule() == Rule::arguments);
    Attribute { path, name_offset, arguments: list.map_or_else(Vec::new, |list| arguments(list, text)), text: written }
}

pub(super) fn argument(pair: Pair<Rule>, text: &[u8]) -> Argument {
    match pair.as_rule() {
        Rule::tuple => Argument::Tuple(arguments(pair, text)),
        _ => Argument::Expression(spelling(&pair, text)),
    }
}

pub(super) fn arguments(list: Pair<Rule>, text: &[u8]) -> Vec<Argument> {
    list.into_inner().map(|pair| argument(pair, text)).collect()
}

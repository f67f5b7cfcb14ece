//! The options of a pragma: `word`, `key = value` and `key(value)`, in any order and with no commas between them.

use super::parameter::{Given, Kind, Misfit, Parameter};
use crate::syntax::lexer::{self, Token};
use crate::syntax::{Argument, parse_arguments};

/// Words after which an expression goes on.
#[rustfmt::skip]
const JOINING: &[&str] = &[
    "sizeof", "alignof", "typename", "template", "and", "or", "not", "xor", "bitand", "bitor", "compl", "not_eq",
];

pub struct Options<'t> {
    text: &'t str,
    tokens: Vec<Token>,
}

fn keyed(parameters: &[&Parameter], key: &str) -> Option<usize> {
    parameters.iter().position(|parameter| parameter.name.eq_ignore_ascii_case(key))
}

fn has_word(parameter: &Parameter, word: &str) -> bool {
    parameter.kind.words().any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether a word alone gives a parameter its value.
fn takes_bare(parameter: &Parameter, word: &str) -> bool {
    has_word(parameter, word) || (parameter.kind == Kind::Flag && parameter.name.eq_ignore_ascii_case(word))
}

impl<'t> Options<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, tokens: lexer::tokens(text.as_bytes()) }
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    /// Empty past either end.
    pub fn word(&self, at: usize) -> &'t str {
        self.tokens.get(at).map_or("", |token| &self.text[token.span()])
    }

    /// The text of the tokens from `start` up to `end`.
    pub fn between(&self, start: usize, end: usize) -> &'t str {
        let tokens = self.tokens.get(start..end).unwrap_or_default();
        tokens
            .first()
            .zip(tokens.last())
            .map_or("", |(first, last)| &self.text[first.start as usize..last.end as usize])
    }

    /// The offset at which a token ends.
    pub fn end_of(&self, at: usize) -> usize {
        self.tokens[at].end as usize
    }

    pub fn is_name(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|token| token.kind == lexer::Kind::Name)
    }

    /// Whether a token is a whole operand: a name, a number or a literal.
    fn is_operand(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|token| token.kind != lexer::Kind::Punctuation)
            && !JOINING.contains(&self.word(at))
    }

    /// The token after this one, or after the brackets that it opens.
    pub fn after(&self, start: usize) -> usize {
        let mut depth = 0;
        let is_last = |&at: &usize| {
            depth += i32::from(matches!(self.word(at), "(" | "[" | "{"))
                - i32::from(matches!(self.word(at), ")" | "]" | "}"));
            depth <= 0
        };
        (start..self.len()).find(is_last).map_or(self.len(), |last| last + 1)
    }

    /// Whether a name is a key or a word of the pragma's own, where it stands. Such a name is no macro.
    pub fn is_own(&self, at: usize, parameters: &[&Parameter]) -> bool {
        let (word, before) = (self.word(at), at.wrapping_sub(1));
        let starts_option = at == 0 || self.is_operand(before) || matches!(self.word(before), ")" | "]" | ">" | ",");
        match self.word(at + 1) {
            "=" => self.is_name(at),
            "(" => starts_option && keyed(parameters, word).is_some(),
            _ if starts_option => parameters.iter().any(|parameter| takes_bare(parameter, word)),
            _ => {
                let is_for_key = |one: &&Parameter| one.name.eq_ignore_ascii_case(self.word(at.wrapping_sub(2)));
                self.word(before) == "=" && parameters.iter().any(|one| is_for_key(one) && has_word(one, word))
            }
        }
    }

    /// A value ends where its expression does, which is at the second of two operands in a row.
    fn value_end(&self, start: usize, parameters: &[&Parameter]) -> usize {
        let (mut previous, mut at) = (start, self.after(start));
        while at < self.len() {
            let ends = match self.word(previous) {
                _ if !self.is_operand(at) => false,
                // Parentheses after a name are those of a call. Others may be a cast.
                "(" if previous > start && (self.is_name(previous - 1) || self.word(previous - 1) == ">") => true,
                "(" | ">" | "," => self.is_own(at, parameters),
                "[" | "{" => true,
                // Adjacent strings are one.
                word => self.is_operand(previous) && !(word.ends_with('"') && self.word(at).ends_with('"')),
            };
            if ends {
                break;
            }
            (previous, at) = (at, self.after(at));
        }
        if self.word(previous) == "," { previous } else { at }
    }
}

/// Gives each parameter what the options say of it. `owner` is the pragma's name, for messages.
pub fn read(parameters: &[Parameter], text: &str, owner: &str) -> (Given, Vec<Misfit>) {
    let (options, parameters) = (Options::new(text.trim_end_matches([';', ' '])), Vec::from_iter(parameters));
    let (mut given, mut misfits, mut at) = (vec![Vec::new(); parameters.len()], Vec::new(), 0);
    while at < options.len() {
        let word = options.word(at);
        if word == "," {
            at += 1;
            continue;
        }
        let key = keyed(&parameters, word).filter(|_| options.is_name(at));
        let is_free = |&index: &usize| given[index].is_empty() || parameters[index].is_pack;
        let bare = || (0..parameters.len()).filter(|&index| takes_bare(parameters[index], word));
        let (index, value, end) = match (options.word(at + 1), bare().find(is_free).or(bare().next())) {
            ("=", _) if options.is_name(at) => {
                let is_missing = options.word(at + 3) == "=" || at + 2 == options.len();
                let end = if is_missing { at + 2 } else { options.value_end(at + 2, &parameters) };
                (key, options.between(at + 2, end), end)
            }
            ("(", _) if key.is_some() => {
                let end = options.after(at + 1);
                let is_closed = options.word(end - 1) == ")";
                (key, options.between(at + 1 + usize::from(is_closed), end - usize::from(is_closed)), end)
            }
            (_, Some(index)) => (Some(index), if parameters[index].kind == Kind::Flag { "1" } else { word }, at + 1),
            // A key without its value.
            _ if key.is_some_and(|key| !parameters[key].is_positional) => (key, "", at + 1),
            _ => {
                let end = options.value_end(at, &parameters).max(at + 1);
                let index = (0..parameters.len()).filter(|&index| parameters[index].is_positional).find(is_free);
                let is_enclosed = word == "(" && options.after(at) == end && options.word(end - 1) == ")";
                let inset = usize::from(is_enclosed);
                (index, options.between(at + inset, end - inset), end)
            }
        };
        let is_positional = key.is_none() && bare().next().is_none();
        let outcome = match index {
            Some(index) => give(&parameters, &mut given, (index, is_positional), value, owner),
            None => Err(Misfit::Unknown(word.into())),
        };
        misfits.extend(outcome.err());
        at = end;
    }
    (given, misfits)
}

/// Several values with commas are those of a pack, or of the positional parameters from `index` on.
fn give(
    parameters: &[&Parameter],
    given: &mut Given,
    (mut index, is_positional): (usize, bool),
    text: &str,
    owner: &str,
) -> Result<(), Misfit> {
    let name = &parameters[index].name;
    let values = parse_arguments(text).ok().filter(|values| !values.is_empty());
    // It counts as given, so that it is not reported as missing too.
    let Some(values) = values else {
        given[index].push(parameters[index].default.clone().unwrap_or(Argument::Expression(name.clone())));
        return Err(Misfit::Other(match text {
            "" => format!("'{name}' of '{owner}' needs a value"),
            _ => format!("'{name}' of '{owner}' has a value that is no expression: '{text}'"),
        }));
    };
    if !given[index].is_empty() && !parameters[index].is_pack {
        return Err(Misfit::Other(format!("'{owner}' has '{name}' twice")));
    }
    for value in values {
        if !given[index].is_empty() && !parameters[index].is_pack {
            index += 1;
            if !is_positional || parameters.get(index).is_none_or(|next| !next.is_positional) {
                return Err(Misfit::Other(format!("'{name}' of '{owner}' takes one value")));
            }
        }
        given[index].push(value);
    }
    Ok(())
}

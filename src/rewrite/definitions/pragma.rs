//! Tells the pragmas that definitions claim from all others, and makes uses of them.

use super::Definitions;
use super::options::Options;
use super::overload::{Form, Overload};
use super::parameter::similar;
use crate::syntax::definition::Item;
use crate::syntax::{Argument, Attribute};

/// Clang has pragmas of its own in these, so an unknown name there is no mistake.
const SHARED_NAMESPACES: [&str; 6] = ["clang", "gcc", "stdc", "omp", "acc", "opencl"];

/// Where a pragma stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Stance {
    Before,
    /// Or alone, if it has no subject.
    Inside,
}

pub struct Pragma {
    pub attribute: Attribute,
    pub condition: Option<String>,
    pub stance: Stance,
}

/// The condition after the first word, and the token at which the words go on.
fn condition<'t>(words: &Options<'t>) -> (Option<&'t str>, usize) {
    if !words.word(1).eq_ignore_ascii_case("if") || words.word(2) != "(" {
        return (None, 1);
    }
    (Some(words.between(2, words.after(2))), words.after(2))
}

impl Definitions {
    /// The definitions of the pragmas that start with a word.
    fn family(&self, first: &str, token: usize) -> Vec<&Overload> {
        let alias = Form::Namespace.key(first);
        let key = Form::Pragma.key(match self.overloads(&alias, token).next().map(|alias| &alias.body[..]) {
            Some([Item::Attribute(own)]) => &own.path,
            _ => first,
        });
        let onwards = self.by_key.range(key.clone()..).take_while(|(other, _)| other.starts_with(&key));
        let own = onwards.filter(|(other, _)| matches!(other.as_bytes().get(key.len()), None | Some(b' ')));
        own.flat_map(|(_, overloads)| overloads).filter(|overload| overload.token < token).collect()
    }

    /// The definition with the most words that a pragma has, and the token after those.
    fn longest<'d>(family: &[&'d Overload], words: &Options) -> Option<(&'d Overload, usize)> {
        let start = condition(words).1;
        let end = |overload: &'d Overload| {
            let mut rest = overload.title.split(' ').skip(1).zip(start..);
            let count = rest.clone().count();
            rest.all(|(word, at)| word.eq_ignore_ascii_case(words.word(at))).then_some((overload, start + count))
        };
        family.iter().copied().filter_map(end).max_by_key(|found| found.1)
    }

    /// Whether a pragma is for us to take or to refuse. `text` is what follows `#pragma`.
    pub fn claims_pragma(&self, text: &str, token: usize) -> bool {
        let words = Options::new(text);
        let family = self.family(words.word(0), token);
        let is_shared = SHARED_NAMESPACES.iter().any(|shared| shared.eq_ignore_ascii_case(words.word(0)));
        !family.is_empty() && (!is_shared || Self::longest(&family, &words).is_some())
    }

    /// Whether a pragma's definition is empty, and has no parameters. Anything may then follow its name.
    pub fn ignores_pragma(&self, text: &str, token: usize) -> bool {
        let words = Options::new(text);
        let Some((found, _)) = Self::longest(&self.family(words.word(0), token), &words) else { return false };
        let is_empty = |one: &Overload| one.body.is_empty() && one.parameters.is_empty() && one.subject.is_none();
        self.overloads(&Form::Pragma.key(&found.title), token).all(is_empty)
    }

    /// The names of a pragma that may be macros, each with the offset at which it ends and whether it is the pragma's own.
    pub fn names_in_pragma<'t>(&self, text: &'t str, token: usize) -> Vec<(&'t str, usize, bool)> {
        let words = Options::new(text);
        let family = self.family(words.word(0), token);
        let (start, found) = (condition(&words).1, Self::longest(&family, &words));
        let own =
            family.iter().filter(|one| found.is_none_or(|(found, _)| found.title.eq_ignore_ascii_case(&one.title)));
        let parameters: Vec<_> = own.flat_map(|overload| &overload.parameters).collect();
        let end = found.map_or(start, |found| found.1);
        let is_own =
            |at: usize| at < start.min(2) || (start..end).contains(&at) || (at >= end && words.is_own(at, &parameters));
        (0..words.len())
            .filter(|&at| words.is_name(at))
            .map(|at| (words.word(at), words.end_of(at), is_own(at)))
            .collect()
    }

    /// `None` for one that has only its namespace. `written` is `text` with its macros as they were.
    pub fn read_pragma(&self, text: &str, written: &str, token: usize) -> Result<Option<Pragma>, String> {
        let words = Options::new(text);
        let family = self.family(words.word(0), token);
        let (condition, start) = condition(&words);
        let Some((overload, end)) = Self::longest(&family, &words) else {
            if words.len() == 1 {
                return Ok(None);
            }
            let names = family.iter().filter_map(|overload| overload.title.split(' ').nth(1));
            let (namespace, name) = (words.word(0), words.word(start));
            return Err(format!("unknown pragma '{namespace} {name}'{}", similar(name, names)));
        };
        let path = Form::Pragma.key(&overload.title);
        let is_before = self.overloads(&path, token).any(|one| one.subject.is_some() && !one.is_inside);
        let arguments = vec![Argument::Expression(words.between(end, words.len()).into())];
        Ok(Some(Pragma {
            attribute: Attribute { path, name_offset: 0, arguments, text: format!("#pragma {written}") },
            condition: condition.map(Into::into),
            stance: if is_before { Stance::Before } else { Stance::Inside },
        }))
    }
}

//! Puts the arguments of a use in place of the parameters of a definition.

use crate::syntax::lexer::{self, Lexer, mentions};
use crate::syntax::literal::quote;
use crate::syntax::{Argument, spell_arguments};
use std::ops::Range;

/// The operators that a fold may have.
pub const FOLDING: &[&str] = &["&&", "||", "+", "-", "*", "/", "%", "&", "|", "^", "<<"];

/// A parameter with its arguments.
#[derive(Clone)]
pub struct Bound {
    pub name: String,
    pub is_pack: bool,
    pub values: Vec<Argument>,
    /// As the user wrote each.
    pub written: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Substitution(pub Vec<Bound>);

impl Substitution {
    fn bound(&self, name: &str) -> Option<&Bound> {
        self.0.iter().find(|bound| bound.name == name)
    }

    fn is_pack(&self, name: &str) -> bool {
        self.bound(name).is_some_and(|bound| bound.is_pack)
    }

    /// The first pack that a text names.
    fn pack_in(&self, text: &str) -> Option<&str> {
        self.0.iter().find(|bound| bound.is_pack && mentions(text, &bound.name)).map(|bound| bound.name.as_str())
    }

    /// The arguments that a name stands for, if it is a parameter. `element` narrows a pack to one.
    fn lookup(&self, name: &str, element: Option<usize>) -> Option<&[Argument]> {
        let bound = self.bound(name)?;
        element.filter(|_| bound.is_pack).map_or(Some(&bound.values), |element| bound.values.get(element..=element))
    }

    /// What `#name` stands for.
    fn written(&self, name: &str, element: Option<usize>) -> Option<String> {
        let bound = self.bound(name)?;
        let one = element.filter(|_| bound.is_pack).and_then(|element| bound.written.get(element).cloned());
        Some(quote(one.unwrap_or_else(|| bound.written.join(",")).as_bytes()))
    }

    /// One substitution for each element of some packs, in which those are plain parameters. If a pack holds one of
    /// C++, there is just one, and the lowering repeats its directives. `None` if the lengths differ.
    pub fn elements(&self, packs: &[&str]) -> Option<Vec<Self>> {
        let own = || self.0.iter().filter(|bound| bound.is_pack && packs.contains(&bound.name.as_str()));
        let narrowed = |narrow: &dyn Fn(&Bound) -> (Argument, String)| {
            let one = |bound: &Bound| match bound.is_pack && packs.contains(&bound.name.as_str()) {
                true => {
                    let (value, written) = narrow(bound);
                    Bound { name: bound.name.clone(), is_pack: false, values: vec![value], written: vec![written] }
                }
                false => bound.clone(),
            };
            Self(self.0.iter().map(one).collect())
        };
        if own().flat_map(|bound| &bound.values).any(|value| value.pattern().is_some()) {
            let each = |bound: &Bound| format!("umlaut::each({})", spell_arguments(&bound.values));
            return Some(vec![narrowed(&|bound| (Argument::Expression(each(bound)), bound.written.join(",")))]);
        }
        let length = own().next().map_or(1, |bound| bound.values.len());
        let element = |index: usize| narrowed(&|bound| (bound.values[index].clone(), bound.written[index].clone()));
        own().all(|bound| bound.values.len() == length).then(|| (0..length).map(element).collect())
    }

    /// `None` when the result is longer than `budget`.
    pub fn list(&self, arguments: &[Argument], budget: &mut usize) -> Option<Vec<Argument>> {
        let mut list = Vec::new();
        for argument in arguments {
            let text = match argument {
                Argument::Tuple(elements) => {
                    list.push(Argument::Tuple(self.list(elements, budget)?));
                    continue;
                }
                Argument::Expression(text) => text,
            };
            let pattern = argument.pattern();
            let pack = self.pack_in(text);
            match (self.lookup(pattern.filter(|_| pack.is_some()).unwrap_or(text), None), pattern.zip(pack)) {
                (Some(whole), _) => {
                    *budget = budget.checked_sub(spell_arguments(whole).len())?;
                    list.extend_from_slice(whole);
                }
                (None, Some((pattern, pack))) => {
                    for (element, given) in self.lookup(pack, None)?.iter().enumerate() {
                        let text = self.expression(pattern, Some(element), budget)?;
                        list.push(Argument::Expression(
                            given.pattern().map_or(text.clone(), |_| format!("({text})...")),
                        ));
                    }
                }
                (None, None) => list.push(Argument::Expression(self.expression(text, None, budget)?)),
            }
        }
        Some(list)
    }

    /// A fold over the pack, as a chain of its operator. `parts` are what lies between `(`, `...` and `)`.
    fn fold(&self, parts: [&str; 2], operator: &str, budget: &mut usize) -> Option<String> {
        let pack = self.pack_in(parts[0]).or(self.pack_in(parts[1]))?;
        let is_right = mentions(parts[0], pack);
        let (pattern, start) = if is_right { (parts[0], parts[1]) } else { (parts[1], parts[0]) };
        let mut chain =
            if start.trim().is_empty() { None } else { Some(format!("({})", self.expression(start, None, budget)?)) };
        let mut elements: Vec<_> = self.lookup(pack, None)?.iter().enumerate().collect();
        if is_right {
            elements.reverse();
        }
        for (element, given) in elements {
            // An element that is itself a pack is for clang to fold.
            let own = format!("({})", self.expression(pattern, Some(element), budget)?);
            let mut operands: Vec<_> =
                chain.into_iter().chain(given.pattern().map(|_| "...".into())).chain([own]).collect();
            if is_right {
                operands.reverse();
            }
            chain = Some(format!("({})", operands.join(&format!(" {operator} "))));
        }
        Some(chain.unwrap_or_else(|| if operator == "&&" { "1" } else { "0" }.into()))
    }

    pub fn expression(&self, text: &str, element: Option<usize>, budget: &mut usize) -> Option<String> {
        let tokens = lexer::tokens(text.as_bytes());
        let word = |index: usize| tokens.get(index).map_or("", |token| &text[token.span()]);
        let between =
            |open: usize, close: usize| text.get(tokens[open].end as usize..tokens[close].start as usize).unwrap_or("");
        let (mut out, mut at, mut index) = (String::new(), 0, 0);
        while index < tokens.len() {
            let counted =
                [word(index), word(index + 1), word(index + 2), word(index + 4)] == ["sizeof", "...", "(", ")"];
            let is_member = matches!(word(index.wrapping_sub(1)), "." | "->" | "::");
            let fold =
                fold_at(index, word).filter(|(extent, _)| self.pack_in(between(extent.start, extent.end)).is_some());
            let written = if word(index) == "#" { self.written(word(index + 1), element) } else { None };
            let (length, replacement) =
                match (fold, self.lookup(word(index + 3), None), self.lookup(word(index), element)) {
                    _ if written.is_some() => (2, written.unwrap_or_default()),
                    (Some((extent, dots)), ..) => {
                        let operator = word(if dots - 1 == extent.start { dots + 1 } else { dots - 1 });
                        let parts = [between(extent.start, dots - 1), between(dots + 1, extent.end)];
                        (extent.len() + 1, format!("({})", self.fold(parts, operator, budget)?))
                    }
                    (_, Some(pack), _) if counted && self.is_pack(word(index + 3)) => (5, size_of_pack(pack)),
                    (_, _, Some([argument])) if !is_member && element.is_some() => (
                        1,
                        parenthesised(
                            &argument
                                .pattern()
                                .map_or(argument.clone(), |pattern| Argument::Expression(pattern.into())),
                        ),
                    ),
                    (_, _, Some(arguments)) if !is_member => {
                        let spread = self.is_pack(word(index)) && word(index + 1) == "...";
                        (1 + usize::from(spread), arguments.iter().map(parenthesised).collect::<Vec<_>>().join(", "))
                    }
                    _ => (1, word(index).into()),
                };
            *budget = budget.checked_sub(replacement.len())?;
            out = out + &text[at..tokens[index].start as usize] + &replacement;
            index += length;
            at = tokens[index - 1].end as usize;
        }
        Some(out)
    }
}

/// The parentheses and the `...` of the fold expression that starts at a token.
fn fold_at<'t>(open: usize, word: impl Fn(usize) -> &'t str) -> Option<(Range<usize>, usize)> {
    let (mut depth, mut dots) = (0, None);
    for at in (open..).take_while(|&at| word(open) == "(" && !word(at).is_empty()) {
        match word(at) {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" if depth == 1 => return Some((open..at, dots?)),
            ")" | "]" | "}" => depth -= 1,
            "..." if depth == 1 && FOLDING.contains(&word(if at - 1 == open { at + 1 } else { at - 1 })) => {
                dots = Some(at)
            }
            _ => {}
        }
    }
    None
}

/// The number of some arguments, of which clang counts those that are packs.
fn size_of_pack(arguments: &[Argument]) -> String {
    let packs: Vec<_> = arguments.iter().filter_map(Argument::pattern).collect();
    let counts = packs.iter().map(|pattern| format!(" + (0 + ... + (0 * (int)sizeof({pattern}) + 1))"));
    format!("({}{})", arguments.len() - packs.len(), counts.collect::<String>())
}

/// One token needs no parentheses, and must have none to be a type's name or to join a string literal.
fn parenthesised(argument: &Argument) -> String {
    match argument {
        Argument::Expression(text) if Lexer::new(text.as_bytes()).nth(1).is_some() && !text.ends_with("...") => {
            format!("({text})")
        }
        _ => argument.spell(),
    }
}

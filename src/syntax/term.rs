//! An expression, split at its operators. What stands between them is text for clang.

use super::lexer::{Lexer, closing};
use super::parser::{self, Rule, next};
use pest::iterators::Pair;
use std::ops::Range;

/// How many operators one expression may have. Those who walk a term recurse that deep.
pub const MAX_OPERATORS: usize = 256;

/// C's binary operators, the weakest first.
#[rustfmt::skip]
const PRECEDENCE: &[&[&str]] = &[
    &["||"], &["&&"], &["|"], &["^"], &["&"], &["==", "!="], &["<", ">", "<=", ">="], &["<<", ">>"], &["+", "-"],
    &["*", "/", "%"],
];

pub struct Term<'t> {
    pub text: &'t str,
    /// Empty for an operand. `?` stands for `a ? b : c`.
    pub operator: &'t str,
    pub operands: Vec<Term<'t>>,
}

impl<'t> Term<'t> {
    /// What cannot be split, such as a cast of a sum or a comma, is one operand.
    pub fn parse(text: &'t str) -> Self {
        Self::within(text, &mut MAX_OPERATORS.clone())
    }

    fn within(text: &'t str, budget: &mut usize) -> Self {
        let whole = Self { text: text.trim(), operator: "", operands: Vec::new() };
        if Lexer::new(text.as_bytes()).nth(1).is_none() {
            return whole;
        }
        let build = |mut pairs: pest::iterators::Pairs<Rule>| formula(next(&mut pairs), text, budget);
        parser::parse(Rule::lone_formula, text.as_bytes(), "", build).ok().flatten().unwrap_or(whole)
    }
}

fn span(pair: &Pair<Rule>) -> Range<usize> {
    pair.as_span().start()..pair.as_span().end()
}

fn formula<'t>(pair: Pair<Rule>, text: &'t str, budget: &mut usize) -> Option<Term<'t>> {
    let (whole, mut parts) = (text[span(&pair)].trim(), pair.into_inner());
    let pieces: Vec<_> = next(&mut parts).into_inner().collect();
    *budget = budget.checked_sub(pieces.iter().filter(|piece| piece.as_rule() != Rule::operand).count())?;
    let first = chain(&pieces, text, budget);
    let arms: Vec<_> = parts.map(|arm| formula(arm, text, budget)).collect::<Option<_>>()?;
    if arms.is_empty() {
        return Some(first);
    }
    Some(Term { text: whole, operator: "?", operands: std::iter::once(first).chain(arms).collect() })
}

/// `pieces` are operands with the operators before and between them.
fn chain<'t>(pieces: &[Pair<Rule>], text: &'t str, budget: &mut usize) -> Term<'t> {
    let whole = text[span(&pieces[0]).start..span(&pieces[pieces.len() - 1]).end].trim();
    let is_among =
        |piece: &Pair<Rule>, level: &[&str]| piece.as_rule() == Rule::infix && level.contains(&piece.as_str());
    let weakest = PRECEDENCE.iter().find_map(|level| pieces.iter().rposition(|piece| is_among(piece, level)));
    let (at, parts) = match weakest {
        Some(at) => (at, vec![&pieces[..at], &pieces[at + 1..]]),
        None if pieces.len() > 1 => (0, vec![&pieces[1..]]),
        None => {
            return match inside_parentheses(whole) {
                Some(inside) => match Term::within(inside, budget) {
                    // A comma or a fold needs its parentheses.
                    term if term.operands.is_empty() && inside.contains([',', '.']) && !is_call(term.text) => {
                        Term { text: whole, ..term }
                    }
                    term => term,
                },
                None => Term { text: whole, operator: "", operands: Vec::new() },
            };
        }
    };
    let operands = parts.into_iter().map(|part| chain(part, text, budget)).collect();
    Term { text: whole, operator: &text[span(&pieces[at])], operands }
}

fn is_call(text: &str) -> bool {
    parser::parse_attribute(text.as_bytes()).is_ok()
}

/// `x` of `(x)`, but nothing of `(x)(y)`.
fn inside_parentheses(text: &str) -> Option<&str> {
    let words = || Lexer::new(text.as_bytes()).map(|token| &text[token.span()]);
    text.strip_prefix('(')?.strip_suffix(')').filter(|_| closing(words()) == Some(words().count() - 1))
}

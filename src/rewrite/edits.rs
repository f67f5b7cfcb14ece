//! Changes to the tokens of a stream.

use crate::source::model::Spot;
use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Default)]
pub struct TokenEdit {
    pub before: String,
    /// `None` keeps the token.
    pub text: Option<String>,
    pub after: String,
}

/// Outer constructs are edited before those inside them, which fixes the order of texts that meet at one token.
#[derive(Default)]
pub struct Edits(BTreeMap<usize, TokenEdit>);

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, token: usize) -> Option<&TokenEdit> {
        self.0.get(&token)
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &TokenEdit)> {
        self.0.iter().map(|(&token, edit)| (token, edit))
    }

    pub fn within(&self, tokens: Range<usize>) -> impl Iterator<Item = (usize, &TokenEdit)> {
        self.0.range(tokens).map(|(&token, edit)| (token, edit))
    }

    pub fn replace(&mut self, tokens: Range<usize>, text: &str) {
        for token in tokens.clone() {
            self.0.entry(token).or_default().text =
                Some(if token == tokens.start { text.into() } else { String::new() });
        }
    }

    /// Adds text after whatever has been added at a spot.
    pub fn insert(&mut self, spot: Spot, text: &str) {
        match spot {
            _ if text.is_empty() => {}
            Spot::Before(token) => self.0.entry(token).or_default().before += &format!("{text} "),
            Spot::After(token) => self.0.entry(token).or_default().after += &format!(" {text}"),
        }
    }

    /// Adds text at the start of a block, and so before the marks of its first statement.
    pub fn insert_at_start(&mut self, spot: Spot, text: &str) {
        match spot {
            Spot::Before(token) => self.0.entry(token).or_default().before.insert_str(0, &format!("{text} ")),
            Spot::After(_) => self.insert(spot, text),
        }
    }

    /// Adds text after a token, but inside whatever has been added there.
    pub fn close(&mut self, token: usize, text: &str) {
        if !text.is_empty() {
            self.0.entry(token).or_default().after.insert_str(0, &format!(" {text}"));
        }
    }
}

//! Where each name occurs in a stream.

use super::Stream;
use super::indices::Occurrences;
use crate::syntax::lexer::Kind;
use std::collections::HashMap;
use std::ops::Range;

impl Stream {
    fn search(&self, name: &str) -> Vec<usize> {
        let mut found = Vec::new();
        for start in memchr::memmem::find_iter(&self.text, name) {
            if !self.text.get(start + name.len()).is_some_and(u8::is_ascii_alphanumeric) {
                let at = self.token_at(start);
                found.extend((self.is(at, Kind::Name) && self.bytes(at) == name.as_bytes()).then_some(at));
            }
        }
        found.dedup();
        found
    }

    fn index_names(&self) -> HashMap<Box<[u8]>, Vec<usize>> {
        let mut all: HashMap<Box<[u8]>, Vec<usize>> = HashMap::new();
        for at in (0..self.len()).filter(|&at| self.is(at, Kind::Name)) {
            match all.get_mut(self.bytes(at)) {
                Some(known) => known.push(at),
                None => _ = all.insert(self.bytes(at).into(), vec![at]),
            }
        }
        all
    }

    /// The tokens that are this name, in order.
    pub fn occurrences(&self, name: &str) -> &[usize] {
        let Occurrences { searched, all } = &self.occurrences;
        match searched.iter().find(|slot| slot.get().is_none_or(|(known, _)| known == name)) {
            _ if name.is_empty() => &[],
            Some(slot) => &slot.get_or_init(|| (name.into(), self.search(name))).1,
            None => all.get_or_init(|| self.index_names()).get(name.as_bytes()).map_or(&[], Vec::as_slice),
        }
    }

    /// The tokens that are the same name as one.
    pub fn namesakes(&self, token: usize) -> &[usize] {
        self.occurrences(self.name(token))
    }
}

/// The part of a sorted list of tokens that lies in a range.
pub fn within<'t>(tokens: &'t [usize], range: &Range<usize>) -> &'t [usize] {
    let rest = &tokens[tokens.partition_point(|&at| at < range.start)..];
    &rest[..rest.partition_point(|&at| at < range.end)]
}

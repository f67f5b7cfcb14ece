//! What a stream keeps so that it need not search its tokens: how brackets pair, and where each name occurs.

use crate::syntax::lexer::{Token, without_digraph};
use std::cell::OnceCell;
use std::collections::HashMap;

pub const NONE: u32 = u32::MAX;

pub struct Brackets {
    pub partner: Vec<u32>,
    pub parent: Vec<u32>,
}

impl Brackets {
    pub fn new(text: &[u8], tokens: &[Token]) -> Self {
        let (mut partner, mut parent, mut open) =
            (vec![NONE; tokens.len()], Vec::with_capacity(tokens.len()), Vec::new());
        for (index, token) in tokens.iter().enumerate() {
            let first = without_digraph(token.of(text))[0];
            parent.push(open.last().copied().unwrap_or(NONE));
            if matches!(first, b')' | b']' | b'}')
                && let Some(opener) = open.pop()
            {
                (partner[index], partner[opener as usize]) = (opener, index as u32);
            }
            if matches!(first, b'(' | b'[' | b'{') {
                open.push(index as u32);
            }
        }
        Self { partner, parent }
    }
}

/// How many names are searched for in the text, before an index of all becomes cheaper.
const SEARCHES: usize = 48;

pub struct Occurrences {
    pub searched: [OnceCell<(String, Vec<usize>)>; SEARCHES],
    pub all: OnceCell<HashMap<Box<[u8]>, Vec<usize>>>,
}

impl Default for Occurrences {
    fn default() -> Self {
        Self { searched: [const { OnceCell::new() }; SEARCHES], all: OnceCell::new() }
    }
}

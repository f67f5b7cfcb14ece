//! Finds the tokens that bear on control flow.

use super::Stream;
use crate::syntax::lexer::Kind;
use std::collections::BTreeSet;

/// The tokens that bear on control flow, each kind in order. A list may hold more than it must, as a `return` in a
/// lambda: that only costs a guard.
#[derive(Default)]
pub(super) struct FlowTokens {
    /// They can leave any statement.
    pub jumps: Vec<usize>,
    pub breaks: Vec<usize>,
    pub continues: Vec<usize>,
    pub labels: Vec<usize>,
    pub cases: Vec<usize>,
    /// The `{` of each.
    pub handlers: Vec<usize>,
    /// The `{` of each `_Defer`.
    pub deferred: Vec<usize>,
    /// The functions that `cleanup` attributes name.
    pub clean_ups: BTreeSet<String>,
}

impl FlowTokens {
    pub fn new(stream: &Stream, from: usize) -> Self {
        let mut all = Self::default();
        for at in from..stream.len() {
            let list = match stream.bytes(at) {
                b"return" | b"goto" | b"co_return" | b"co_await" | b"co_yield" | b"__leave" | b"__asm" => {
                    &mut all.jumps
                }
                // Nothing may follow the first. OpenMP's `cancel` leaves, and so may any construct with a barrier.
                b"fallthrough" | b"__fallthrough__" | b"omp" => &mut all.jumps,
                _ if stream.is(at, Kind::Pragma) && stream.pragma_words(at).first() == Some(&"omp") => &mut all.jumps,
                // With a name, or in a `({ … })` in the head of a loop, it may belong to a loop further out.
                b"break" | b"continue"
                    if stream.word(at + 1) != ";" || stream.enclosing(at).any(|open| stream.word(open) == "(") =>
                {
                    &mut all.jumps
                }
                b"_Defer" if stream.word(at + 1) == "{" => {
                    all.deferred.push(at + 1);
                    continue;
                }
                b"cleanup" | b"__cleanup__" if stream.word(at + 1) == "(" && stream.word(at + 3) == ")" => {
                    let in_attribute = stream
                        .enclosing(at)
                        .any(|open| stream.is_specifier(open) || stream.word_before(open).starts_with("__attribute"));
                    all.clean_ups.extend(in_attribute.then(|| stream.word(at + 2).into()));
                    continue;
                }
                b"break" => &mut all.breaks,
                b"continue" => &mut all.continues,
                b"case" | b"default" => &mut all.cases,
                b":" if stream.is_identifier(at.wrapping_sub(1)) && stream.label_before(at) == Some(at - 1) => {
                    &mut all.labels
                }
                b"catch" | b"__except" | b"finally" => {
                    let open = if stream.word(at + 1) == "(" { stream.after(at + 1) } else { at + 1 };
                    let is_keyword = stream.word_before(at) == "@" || matches!(stream.word(at), "catch" | "__except");
                    all.handlers.extend((is_keyword && stream.word(open) == "{").then_some(open));
                    continue;
                }
                _ => continue,
            };
            list.push(at);
        }
        all
    }
}

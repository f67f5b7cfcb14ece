//! Which way of a branch the source has first.
//!
//! Clang does not compute a `!` in a condition, but swaps the ways:
//!
//! ```llvm
//! br i1 %failed, label %if.else, label %if.then  ; if (!failed)
//! ```

use super::{LeftOff, is_named, stem};
use crate::ir::{Block, Opcode, Value};
use std::cmp::Ordering;

/// What it shows of the whole condition that control comes to a block.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    False,
    Undecided,
    True,
}

fn outcome(block: Block) -> Option<Outcome> {
    Some(match stem(block.as_value()).as_str() {
        "if.then" | "cond.true" | "while.body" | "for.body" | "do.body" | "lor.end" => Outcome::True,
        "if.else" | "if.end" | "cond.false" | "cond.end" | "land.end" => Outcome::False,
        "while.end" | "while.exit" | "for.end" | "for.cond.cleanup" | "do.end" => Outcome::False,
        "land.lhs.true" | "lor.lhs.false" | "land.rhs" | "lor.rhs" => Outcome::Undecided,
        "omp.inner.for.body" => Outcome::True,
        "omp.inner.for.end" | "omp.inner.for.cond.cleanup" => Outcome::False,
        _ => return None,
    })
}

/// Whether a branch, a switch or a select has its ways in another order than the source.
pub fn is_swapped(choice: Value) -> Result<bool, LeftOff> {
    if choice.is(Opcode::LLVMSelect) {
        return if is_named(choice, &["cond", "vector_select"]) { Ok(false) } else { Err(LeftOff::Invented) };
    }
    let ways = choice.block().successors();
    if choice.is(Opcode::LLVMSwitch) {
        let is_users = ways.iter().any(|way| way.as_value().name().starts_with("sw."));
        return if is_users { Ok(false) } else { Err(LeftOff::Invented) };
    }
    let (Some(first), Some(second)) = (outcome(ways[0]), outcome(ways[1])) else { return Err(LeftOff::Invented) };
    match first.cmp(&second) {
        Ordering::Equal => Err(LeftOff::UnknownWay),
        order => Ok(order == Ordering::Less),
    }
}

//! Which of a function's restricted locals exist at each of its instructions.

use super::Set;
use crate::ir::flow::Flow;
use crate::ir::{Block, Value};
use std::collections::{BTreeSet, HashMap};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Live {
    /// On some path.
    pub maybe: Set,
    /// On every path.
    pub surely: Set,
}

/// A restricted local.
pub struct Local<'c> {
    pub set: Set,
    pub declaration: Value<'c>,
    /// The instructions that mark the end of its life.
    pub ends: Vec<Value<'c>>,
    pub last_read: Option<Value<'c>>,
}

#[derive(Default)]
struct Events<'c> {
    starts: HashMap<Value<'c>, Set>,
    ends: HashMap<Value<'c>, Set>,
}

impl<'c> Events<'c> {
    /// Visits each instruction of a block with what lives before it, and gives what lives after the last.
    fn walk(&self, block: Block<'c>, mut live: Live, mut visit: impl FnMut(Value<'c>, Live)) -> Live {
        for instruction in block.instructions() {
            visit(instruction, live);
            let [started, ended] = [&self.starts, &self.ends].map(|all| all.get(&instruction).copied().unwrap_or(0));
            live = Live { maybe: live.maybe & !ended | started, surely: live.surely & !ended | started };
        }
        live
    }
}

pub fn lifetimes<'c>(function: Value<'c>, flow: &Flow<'c>, locals: &[Local<'c>]) -> HashMap<Value<'c>, Live> {
    let mut events = Events::default();
    // Where clang does not mark the end of a block, the last use shows how far it reaches at least.
    let mut unmarked = Vec::new();
    for local in locals {
        *events.starts.entry(local.declaration).or_default() |= local.set;
        if local.ends.is_empty() {
            let last = local.last_read.unwrap_or(local.declaration);
            unmarked.push((local.set, flow.position(local.declaration)..=flow.position(last)));
        }
        for &end in &local.ends {
            *events.ends.entry(end).or_default() |= local.set;
        }
    }

    let blocks = function.blocks();
    let numbers: HashMap<_, _> = blocks.iter().copied().zip(0..).collect();
    let mut at_start = vec![None; blocks.len()];
    at_start[0] = Some(Live::default());
    let mut pending = BTreeSet::from([0]);
    while let Some(number) = pending.pop_first() {
        let mut live = events.walk(blocks[number], at_start[number].unwrap_or_default(), |_, _| {});
        for next in blocks[number].successors() {
            // Unwinding may leave a block without marking its end. A normal successor comes first.
            if next.first().is_some_and(Value::is_pad) {
                live.surely = 0;
            }
            let old: Option<Live> = at_start[numbers[&next]];
            let new = old.map_or(live, |old| Live { maybe: old.maybe | live.maybe, surely: old.surely & live.surely });
            if old != Some(new) {
                at_start[numbers[&next]] = Some(new);
                pending.insert(numbers[&next]);
            }
        }
    }

    let mut all = HashMap::new();
    for (block, live) in blocks.into_iter().zip(at_start) {
        events.walk(block, live.unwrap_or_default(), |instruction, mut live| {
            let position = flow.position(instruction);
            for (set, _) in unmarked.iter().filter(|(_, extent)| !extent.contains(&position)) {
                live.surely &= !set;
            }
            all.insert(instruction, live);
        });
    }
    all
}

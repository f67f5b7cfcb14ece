//! The code of a marked statement, and the loop of a marked loop.
//!
//! Clang lays blocks out in the order in which it emits them, with one exception. A handler goes right after its
//! landing pad, and the code that follows the `try` statement goes after the handler. Both may so lie in the middle of
//! the `try` block.

use crate::carrier::{Guard, Point};
use crate::ir::flow::Flow;
use crate::ir::reach::reachable;
use crate::ir::{Block, Opcode, Value, pointer};
use crate::lower::analysis::guards::guard_after;
use crate::lower::read::{Mark, address_in};
use crate::lower::task::Extent;
use crate::lower::written::mangling;
use std::cell::RefCell;
use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::Range;

const BEGIN_CATCH: &str = "__cxa_begin_catch";
const END_CATCH: &str = "__cxa_end_catch";

/// A statement without jumps, and the marks at which it ends.
pub struct Walked<'c> {
    pub extent: Extent<'c>,
    ends: Vec<Value<'c>>,
}

/// The marks that bound statements.
#[derive(Default)]
pub struct Bounds<'m, 'c> {
    ends: HashMap<Value<'c>, &'m str>,
    /// The keys of the statements that a handler lies in.
    handlers: HashMap<Block<'c>, &'m [String]>,
    /// The same, by the mark at the start of a handler or of a `_Defer`.
    entries: HashMap<Value<'c>, &'m [String]>,
    /// By function and the number of [`Guard::clean_ups`], the positions of the calls that may start a clean-up, and of those that start a handler.
    clean_ups: RefCell<HashMap<(Value<'c>, usize), Vec<usize>>>,
}

impl<'m, 'c> Bounds<'m, 'c> {
    pub fn new(marks: &'m [Mark<'c>]) -> Self {
        let mut bounds = Self::default();
        for mark in marks {
            match (mark.point(), mark.call) {
                (Some(Point::End(key)), Some(call)) => _ = bounds.ends.insert(call, key),
                (Some(Point::Handler(keys)), Some(call)) => {
                    bounds.handlers.insert(call.block(), keys);
                    bounds.entries.insert(call, keys);
                }
                _ => {}
            }
        }
        bounds
    }

    /// A statement without jumps is all that can run after its first mark and before its last. `known` has the
    /// statements inside it, by their first marks, which are so not walked again.
    pub fn between_marks(
        &self,
        flow: &Flow<'c>,
        begin: Value<'c>,
        key: &str,
        known: &HashMap<Value<'c>, Walked<'c>>,
    ) -> Walked<'c> {
        let (mut ranges, mut ends) = (Vec::new(), Vec::new());
        let (mut seen, mut pending) = (HashSet::new(), vec![begin]);
        while let Some(start) = pending.pop() {
            let stops =
                |one: &Value<'c>| one.is_terminator() || self.ends.get(one) == Some(&key) || known.contains_key(one);
            let Some(stop) = std::iter::successors(Some(start), |one| one.next()).find(stops) else { continue };
            ranges.push(flow.position(start)..flow.position(stop) + usize::from(stop.is_terminator()));
            if let Some(inner) = known.get(&stop) {
                ranges.extend(inner.extent.ranges.iter().cloned());
                pending.extend(inner.ends.iter().copied().filter(|&end| seen.insert(end)));
            } else if stop.is_terminator() {
                let next = stop.block().normal_successors().into_iter().filter_map(Block::first);
                pending.extend(next.filter(|&first| seen.insert(first)));
            } else {
                ends.push(stop);
            }
        }
        Walked { extent: Extent::new(begin, ranges), ends }
    }

    /// A guarded statement is the blocks from the guard's `else` up to the end of its `if`. Clang appends both of those
    /// to the function, so nothing else lies between them but what unwinds, and the handlers of statements around it.
    pub fn behind_guard(&self, flow: &Flow<'c>, mark: Value<'c>, guard: &Guard) -> Option<Extent<'c>> {
        let key = &guard.key;
        let [empty, first] = guard_after(mark)?.block().successors()[..] else { return None };
        let end = *empty.successors().first()?;
        let extent = flow.position(first.first()?)..flow.position(end.first()?);
        flow.instructions.get(extent.clone())?;
        let is_own_handler =
            |block: &Block<'c>| self.handlers.get(block).is_some_and(|keys| keys.iter().any(|own| own == key));
        let is_foreign =
            |block: &Block<'c>| extent.contains(&flow.position(block.terminator())) && !is_own_handler(block);
        let pads = flow.pads_in(&extent).into_iter().filter(is_foreign).collect();
        let foreign = reachable(pads, |block| block.successors().into_iter().filter(is_foreign).collect());
        let mut gaps: Vec<_> = foreign.into_iter().map(|block| flow.extent_of(block)).collect();
        gaps.extend(self.joined_clean_ups(flow, mark, guard, &extent));
        gaps.sort_by_key(|gap| gap.start);
        gaps.dedup_by(|later, earlier| later.start < earlier.end);
        let starts = std::iter::once(extent.start).chain(gaps.iter().map(|gap| gap.end));
        let ends = gaps.iter().map(|gap| gap.start).chain([extent.end]);
        Some(Extent::new(mark, starts.zip(ends).map(|(start, end)| Range { start, end }).collect()))
    }

    /// Where a jump is the only way out of a scope, clang joins the scope's clean-ups to the block of the jump. These
    /// are those in `extent` that are for scopes around a guard, each up to the end of its block.
    fn joined_clean_ups(
        &self,
        flow: &Flow<'c>,
        mark: Value<'c>,
        guard: &Guard,
        extent: &Range<usize>,
    ) -> Vec<Range<usize>> {
        let counts = |call: Value<'c>| {
            let name = pointer::plain(call.callee()).name();
            let is_named = |own: &String| name == *own || name.contains(&format!("{}{own}", own.len()));
            mangling::is_destructor(&name)
                || [BEGIN_CATCH, END_CATCH].contains(&&*name)
                || guard.clean_ups.iter().any(is_named)
                || self.entries.contains_key(&call)
        };
        let mut known = self.clean_ups.borrow_mut();
        let all = known.entry((mark.function(), guard.clean_ups.len())).or_insert_with(|| {
            (0..flow.instructions.len())
                .filter(|&at| flow.instructions[at].is_call() && counts(flow.instructions[at]))
                .collect()
        });
        let inside = &all[all.partition_point(|&at| at < extent.start)..all.partition_point(|&at| at < extent.end)];
        let has_handler = inside.iter().any(|&at| flow.instructions[at].calls(BEGIN_CATCH));
        // Slots are made in the order of the source, so those before the guard's own are declared outside it.
        let own_slot = address_in(mark.operand(0).operand(1)).map_or(0, |slot| flow.position(slot));
        let is_outer = |&&at: &&usize| match flow.instructions[at] {
            call if call.calls(END_CATCH) => !has_handler,
            call if call.calls(BEGIN_CATCH) => false,
            call if self.entries.contains_key(&call) => !self.entries[&call].contains(&guard.key),
            call => {
                let object = call.arguments().first().map(|&object| pointer::plain(object));
                object.is_some_and(|object| object.is(Opcode::LLVMAlloca) && flow.position(object) < own_slot)
            }
        };
        inside.iter().filter(is_outer).map(|&at| at..flow.extent_of(flow.instructions[at].block()).end).collect()
    }
}

/// The index of the loop that a mark stands before or in. `None` if nothing branches back to its start.
pub fn marked_loop<'c>(flow: &Flow<'c>, mark: Value<'c>, point: &Point) -> Option<usize> {
    match point {
        Point::BeforeWhile => flow.loop_at(*mark.block().successors().first()?),
        // The first loop that control comes to. Its increment branches back even if the body never gets there.
        Point::BeforeFor => {
            let (mut seen, mut pending) = (HashSet::new(), VecDeque::from(mark.block().normal_successors()));
            while let Some(block) = pending.pop_front() {
                if let Some(found) = flow.loop_at(block) {
                    return Some(found);
                }
                pending.extend(block.normal_successors().into_iter().filter(|&next| seen.insert(next)));
            }
            None
        }
        _ => flow.loop_around(mark),
    }
}

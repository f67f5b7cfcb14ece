//! The code of a marked statement, and the loop of a marked loop.
//!
//! Clang lays blocks out in the order in which it emits them, with one exception. A handler goes right after its
//! landing pad, and the code that follows the `try` statement goes after the handler. Both may so lie in the middle of
//! the `try` block.

use crate::carrier::Point;
use crate::ir::flow::Flow;
use crate::ir::reach::reachable;
use crate::ir::{Block, Opcode, Value, pointer};
use crate::lower::analysis::NeverTaken;
use crate::lower::job::Code;
use crate::lower::read::Mark;
use crate::lower::written::mangling;
use std::collections::{HashMap, HashSet, VecDeque};

/// The branch of a guard, which follows its mark.
pub fn guard_after(mark: Value) -> Option<Value> {
    Some(mark.block().terminator())
        .filter(|branch| branch.is(Opcode::LLVMBr) && branch.condition().is_some_and(Value::is_null))
}

/// For each function, the ways that are there only because of marks.
pub fn ways_of_marks<'c>(marks: &[Mark<'c>]) -> HashMap<Value<'c>, NeverTaken<'c>> {
    let mut ways: HashMap<_, NeverTaken> = HashMap::new();
    for mark in marks {
        if let Some(guard) = mark.call.filter(|_| mark.is_guard()).and_then(guard_after) {
            ways.entry(guard.function()).or_default().0.push((guard, 0));
        }
        // `-fsanitize=builtin` tests what is assumed.
        for test in pointer::with_users(mark.comparison()).into_iter().flat_map(Value::each_user) {
            if test.is(Opcode::LLVMBr) {
                ways.entry(test.function()).or_default().0.push((test, 1));
            }
        }
    }
    ways
}

/// The marks that bound statements.
#[derive(Default)]
pub struct Bounds<'m, 'c> {
    ends: HashMap<Value<'c>, &'m str>,
    /// The keys of the statements that a handler lies in.
    handlers: HashMap<Block<'c>, &'m [String]>,
}

impl<'m, 'c> Bounds<'m, 'c> {
    pub fn new(marks: &'m [Mark<'c>]) -> Self {
        let mut bounds = Self::default();
        for mark in marks {
            match (mark.point(), mark.call) {
                (Some(Point::End(key)), Some(call)) => _ = bounds.ends.insert(call, key),
                (Some(Point::Handler(keys)), Some(call)) => _ = bounds.handlers.insert(call.block(), keys),
                _ => {}
            }
        }
        bounds
    }

    /// A statement without jumps is all that can run after its first mark and before its last.
    pub fn between_marks(&self, flow: &Flow<'c>, begin: Value<'c>, key: &str) -> Code<'c> {
        let (mut code, mut seen, mut pending) = (Vec::new(), HashSet::new(), vec![begin]);
        while let Some(start) = pending.pop() {
            let onwards = std::iter::successors(Some(start), |one| one.next());
            code.extend(onwards.take_while(|one| self.ends.get(one) != Some(&key)));
            if code.last() == Some(&start.block().terminator()) {
                let next = start.block().normal_successors().into_iter().filter(|&block| seen.insert(block));
                pending.extend(next.filter_map(Block::first));
            }
        }
        code.sort_by_key(|&one| flow.position(one));
        code.into()
    }

    /// A guarded statement is the blocks from the guard's `else` up to the end of its `if`. Clang appends both of those
    /// to the function, so nothing else lies between them but what unwinds, and the handlers of statements around it.
    pub fn behind_guard(&self, flow: &Flow<'c>, mark: Value<'c>, key: &str) -> Option<Code<'c>> {
        let [empty, first] = guard_after(mark)?.block().successors()[..] else { return None };
        let end = *empty.successors().first()?;
        let extent = flow.position(first.first()?)..flow.position(end.first()?);
        let code = flow.instructions.get(extent.clone())?;
        let is_own_handler =
            |block: &Block<'c>| self.handlers.get(block).is_some_and(|keys| keys.iter().any(|own| own == key));
        let is_foreign =
            |block: &Block<'c>| extent.contains(&flow.position(block.terminator())) && !is_own_handler(block);
        let pads = code.iter().filter(|one| one.is_pad()).map(|pad| pad.block()).filter(is_foreign).collect();
        let foreign = reachable(pads, |block| block.successors().into_iter().filter(is_foreign).collect());
        let own =
            code.chunk_by(|one, next| one.block() == next.block()).filter(|all| !foreign.contains(&all[0].block()));
        let has_handler = code.iter().any(|one| is_own_handler(&one.block()));
        let is_own = |one: &&Value<'c>| !leaves_outer_scope(flow, **one, extent.start, has_handler);
        Some(own.flat_map(|all| all.iter().take_while(is_own)).copied().collect())
    }
}

/// Whether an instruction is the clean-up of something that began before the position `start`.
///
/// Where a jump is the only way out of a scope, clang joins the scope's clean-ups to the block of the jump.
fn leaves_outer_scope<'c>(flow: &Flow<'c>, call: Value<'c>, start: usize, has_handler: bool) -> bool {
    if !call.is_call() {
        return false;
    }
    let name = pointer::plain(call.callee()).name();
    if name == "__cxa_end_catch" {
        return !has_handler;
    }
    let is_outer =
        |object: Value<'c>| object.is(Opcode::LLVMAlloca) && object.each_user().any(|user| flow.position(user) < start);
    (mangling::is_destructor(&name) || name.starts_with("llvm.lifetime.end"))
        && call.arguments().first().is_some_and(|&object| is_outer(pointer::plain(object)))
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

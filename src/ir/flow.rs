//! The shape of a function as clang emitted it: the order of its code, its loops, and what is only there to unwind.

use super::reach::{Edges, reachable};
use super::{Block, Opcode, Value};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

pub struct Loop<'c> {
    pub header: Block<'c>,
    /// The branches back to the header. None if the loop never repeats.
    pub latches: Vec<Value<'c>>,
    /// The blocks inside it in the source, with those that only leave it.
    pub blocks: HashSet<Block<'c>>,
}

pub struct Flow<'c> {
    pub instructions: Vec<Value<'c>>,
    positions: HashMap<Value<'c>, usize>,
    /// The positions of the instructions that start the blocks which are entered by unwinding.
    pads: Vec<usize>,
    /// The edges that control never takes.
    dead: Edges<'c>,
    /// The blocks that it can come to.
    live: HashSet<Block<'c>>,
    /// The blocks that run without an exception, and those of `catch` clauses.
    written: HashSet<Block<'c>>,
    /// In the order of their headers. The loops that clang makes to construct or copy arrays are left out.
    pub loops: Vec<Loop<'c>>,
    innermost: HashMap<Block<'c>, usize>,
}

/// Whether an instruction starts a handler that the user wrote, in C++ or Objective-C and on any ABI.
fn starts_handler(instruction: Value) -> bool {
    instruction.is(Opcode::LLVMCatchPad)
        || instruction.calls("__cxa_begin_catch")
        || instruction.calls("objc_begin_catch")
}

/// The edges that close a cycle, as (latch, header), and the blocks that the entry reaches.
fn back_edges<'c>(entry: Block<'c>, dead: &Edges<'c>) -> (Vec<(Block<'c>, Block<'c>)>, HashSet<Block<'c>>) {
    let (mut edges, mut seen, mut active) = (Vec::new(), HashSet::from([entry]), HashSet::from([entry]));
    let mut stack = vec![(entry, entry.successors().into_iter())];
    while let Some((block, successors)) = stack.last_mut() {
        match successors.next() {
            Some(next) if dead.contains(&(*block, next)) => {}
            Some(next) if active.contains(&next) => edges.push((*block, next)),
            Some(next) if seen.insert(next) => {
                active.insert(next);
                stack.push((next, next.successors().into_iter()));
            }
            Some(_) => {}
            None => {
                active.remove(block);
                stack.pop();
            }
        }
    }
    (edges, seen)
}

impl<'c> Flow<'c> {
    /// `dead` are edges that control never takes.
    pub fn new(function: Value<'c>, dead: Edges<'c>) -> Self {
        let instructions = function.instructions();
        let positions = instructions.iter().enumerate().map(|(index, &one)| (one, index)).collect();
        let pads = (0..instructions.len()).filter(|&index| instructions[index].is_pad()).collect();
        let (edges, live) = back_edges(function.entry(), &dead);
        let handlers = instructions.iter().filter(|&&one| starts_handler(one)).map(|one| one.block());
        let mut written = reachable(handlers.chain([function.entry()]).collect(), Block::normal_successors);
        written.retain(|block| live.contains(block));
        let (loops, innermost) = Default::default();
        let mut flow = Self { instructions, positions, pads, dead, live, written, loops, innermost };
        flow.loops = flow.find_loops(function, edges);
        for (index, one) in flow.loops.iter().enumerate() {
            for &block in &one.blocks {
                let known = flow.innermost.entry(block).or_insert(index);
                if one.blocks.len() <= flow.loops[*known].blocks.len() {
                    *known = index;
                }
            }
        }
        flow
    }

    fn find_loops(&self, function: Value<'c>, mut edges: Vec<(Block<'c>, Block<'c>)>) -> Vec<Loop<'c>> {
        let live = &self.live;
        let order = |block: Block<'c>| self.position(block.terminator());
        // After a jump into a loop, the search met the loop in its middle. Then only the layout shows where it starts.
        if edges.iter().any(|&(latch, header)| order(latch) < order(header)) {
            let closes_cycle = |&(latch, header): &(Block<'c>, Block<'c>)| {
                let onwards = |from: Block<'c>| from.successors().into_iter().filter(|&to| order(to) > order(header));
                order(header) <= order(latch)
                    && reachable(vec![header], |from| onwards(from).collect()).contains(&latch)
            };
            let all = live.iter().flat_map(|&from| from.normal_successors().into_iter().map(move |to| (from, to)));
            edges = all.filter(|edge| !self.dead.contains(edge)).filter(closes_cycle).collect();
        }
        // A `for` loop whose body always leaves still has its increment, which nothing reaches.
        for increment in function.blocks().into_iter().filter(|block| !live.contains(block)) {
            let back = increment
                .normal_successors()
                .into_iter()
                .filter(|&to| order(to) < order(increment) && live.contains(&to));
            edges.extend(back.map(|header| (increment, header)));
        }
        edges.retain(|&(_, header)| !header.has_phi() && self.written.contains(&header));
        edges.sort_by_key(|&(latch, header)| (order(header), order(latch)));
        edges.dedup();
        let one_loop = |edges: &[(Block<'c>, Block<'c>)]| {
            let (last, header) = edges[edges.len() - 1];
            let is_taken = |edge: &&(Block<'c>, Block<'c>)| live.contains(&edge.0) && !self.dead.contains(edge);
            let latches: Vec<_> = edges.iter().filter(is_taken).map(|edge| edge.0).collect();
            let before = |block: Block<'c>| {
                let inside = |other: &Block<'c>| block != header && order(*other) >= order(header);
                block.predecessors().into_iter().filter(inside).collect()
            };
            let extent = order(header)..=order(last);
            let after =
                |block: Block<'c>| block.successors().into_iter().filter(|&to| extent.contains(&order(to))).collect();
            let blocks = reachable(latches.clone(), before).into_iter().chain(reachable(vec![header], after)).collect();
            Loop { header, latches: latches.into_iter().map(Block::terminator).collect(), blocks }
        };
        edges.chunk_by(|one, next| one.1 == next.1).map(one_loop).collect()
    }

    /// Where an instruction stands in [`Self::instructions`]. One that was added later counts as the next.
    pub fn position(&self, instruction: Value<'c>) -> usize {
        let mut onwards = std::iter::successors(Some(instruction), |one| one.next());
        onwards.find_map(|one| self.positions.get(&one).copied()).unwrap_or(self.instructions.len())
    }

    /// The positions of a block's instructions.
    pub fn extent_of(&self, block: Block<'c>) -> Range<usize> {
        self.position(block.first().unwrap_or(block.terminator()))..self.position(block.terminator()) + 1
    }

    /// The blocks among some positions that are entered by unwinding.
    pub fn pads_in(&self, extent: &Range<usize>) -> Vec<Block<'c>> {
        let [first, end] = [extent.start, extent.end].map(|bound| self.pads.partition_point(|&pad| pad < bound));
        self.pads[first..end].iter().map(|&pad| self.instructions[pad].block()).collect()
    }

    pub fn is_written(&self, block: Block<'c>) -> bool {
        self.written.contains(&block)
    }

    /// The blocks that control can go on to from one, without an exception.
    pub fn live_successors(&self, block: Block<'c>) -> Vec<Block<'c>> {
        block.normal_successors().into_iter().filter(|&to| !self.dead.contains(&(block, to))).collect()
    }

    pub fn is_live(&self, block: Block<'c>) -> bool {
        self.live.contains(&block)
    }

    /// The index of the loop that starts at a block.
    pub fn loop_at(&self, header: Block<'c>) -> Option<usize> {
        let order = |block: Block<'c>| self.position(block.terminator());
        self.loops.binary_search_by_key(&order(header), |one| order(one.header)).ok()
    }

    /// The index of the innermost loop around an instruction.
    pub fn loop_around(&self, instruction: Value<'c>) -> Option<usize> {
        self.innermost.get(&instruction.block()).copied()
    }

    /// The instructions of these blocks, in order.
    pub fn instructions_in(&self, blocks: &HashSet<Block<'c>>) -> Vec<Value<'c>> {
        let mut blocks: Vec<_> = blocks.iter().copied().collect();
        blocks.sort_by_key(|block| self.position(block.terminator()));
        blocks.into_iter().flat_map(Block::instructions).collect()
    }

    /// The code from `begin` up to `end`, or on from `begin` if control never comes to an end.
    ///
    /// Clang lays code out in the order of the source, but for `catch` clauses: they and what follows them go right
    /// after their landing pad, which may be in the middle of the `try` block.
    pub fn between(&self, begin: Value<'c>, end: Option<Value<'c>>, has_handlers: bool) -> Vec<Value<'c>> {
        let (first, last) = (self.position(begin), end.map_or(usize::MAX, |end| self.position(end)));
        let past_begin = |block: Block<'c>| if block == begin.block() { Vec::new() } else { block.successors() };
        let later = end.filter(|_| has_handlers).map(|end| reachable(vec![end.block()], past_begin));
        let belongs = |block: &Block<'c>| {
            let start = self.position(block.start());
            start > first && (start <= last || later.as_ref().is_some_and(|later| !later.contains(block)))
        };
        let blocks = reachable(vec![begin.block()], |block| {
            let next = if has_handlers { block.successors() } else { block.normal_successors() };
            next.into_iter().filter(|next| end.is_none_or(|end| end.block() != block) && belongs(next)).collect()
        });
        let mut blocks: Vec<_> = blocks.into_iter().collect();
        blocks.sort_by_key(|block| self.position(block.terminator()));
        let code = |block: Block<'c>| {
            let start = if block == begin.block() { Some(begin) } else { block.first() };
            std::iter::successors(start, |one| one.next()).take_while(move |&one| Some(one) != end)
        };
        blocks.into_iter().flat_map(code).collect()
    }

    /// The loops that start in some code of this function.
    pub fn loops_in(&self, code: &[Value<'c>]) -> Vec<usize> {
        let starts = code.iter().filter(|one| one.previous().is_none() && !one.is(Opcode::LLVMPHI));
        starts.filter_map(|one| self.loop_at(one.block())).collect()
    }
}

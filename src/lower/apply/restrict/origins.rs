//! Which restricted locals each value may be based on.
//!
//! Values and variables are the nodes of a graph, whose edges are the copies and computations. Memory that is no
//! variable is one more node, and so are all other functions: a pointer that gets there has *escaped*, and may come
//! back by any load or call while it lives.

use super::Set;
use super::cells::{Cell, Cells};
use crate::ir::{Opcode, Slot, Value, pointer};
use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node<'c> {
    Value(Value<'c>),
    Cell(Cell<'c>),
    Elsewhere,
}

#[derive(Default)]
struct Graph<'c> {
    edges: HashMap<Node<'c>, Vec<Node<'c>>>,
    /// What gets a value from elsewhere, and at which instruction.
    inputs: Vec<(Node<'c>, Value<'c>)>,
}

impl<'c> Graph<'c> {
    fn edge(&mut self, from: Node<'c>, to: Node<'c>) {
        self.edges.entry(from).or_default().push(to);
    }

    fn flow(&mut self, from: Value<'c>, to: Node<'c>) {
        if !from.is_constant() {
            self.edge(Node::Value(from), to);
        }
    }

    fn read(&mut self, cells: &Cells<'c>, instruction: Value<'c>, address: Value<'c>, to: Node<'c>) {
        let cell = cells.at(address);
        if let Some(cell) = cell {
            self.edge(Node::Cell(cell), to);
        }
        if cell.is_none_or(|cell| cells.exposed.contains(&cell)) {
            self.inputs.push((to, instruction));
        }
    }

    fn add(&mut self, cells: &Cells<'c>, instruction: Value<'c>) {
        use Opcode::*;
        let (result, operands) = (Node::Value(instruction), instruction.operands());
        let place = |address| cells.at(address).map_or(Node::Elsewhere, Node::Cell);
        match instruction.opcode() {
            Some(LLVMLoad) => self.read(cells, instruction, operands[0], result),
            Some(LLVMStore) => self.flow(operands[0], place(operands[1])),
            Some(LLVMICmp | LLVMFCmp | LLVMAlloca | LLVMBr | LLVMSwitch) => {}
            // An index counts too: `q[p - q]` is based on `p`.
            Some(LLVMGetElementPtr) => operands.into_iter().for_each(|operand| self.flow(operand, result)),
            _ if instruction.calls("llvm.ptr.annotation.") => self.flow(operands[0], result),
            _ if pointer::is_bookkeeping(instruction) || instruction.calls("llvm.assume") => {}
            _ if instruction.calls("llvm.memcpy") || instruction.calls("llvm.memmove") => {
                self.read(cells, instruction, operands[1], place(operands[0]));
            }
            _ if instruction.calls("llvm.memset") || instruction.calls("llvm.prefetch") => {}
            _ if is_computation(instruction) => operands.into_iter().for_each(|operand| self.flow(operand, result)),
            _ => {
                operands.into_iter().for_each(|operand| self.flow(operand, Node::Elsewhere));
                if !instruction.is_call() || instruction.attribute(Slot::Result, "noalias").is_none() {
                    self.inputs.push((result, instruction));
                }
            }
        }
    }

    /// What gets to each node from `seeds`. A node is visited again only when its set grows.
    fn spread(&self, mut seeds: Vec<(Node<'c>, Set)>) -> HashMap<Node<'c>, Set> {
        let mut sets: HashMap<_, Set> = HashMap::new();
        while let Some((node, set)) = seeds.pop() {
            let known = sets.entry(node).or_default();
            if set & !*known == 0 {
                continue;
            }
            *known |= set;
            for &next in self.edges.get(&node).into_iter().flatten() {
                seeds.push((next, *known));
            }
        }
        sets
    }
}

/// Whether an instruction does nothing with its operands but compute its result.
fn is_computation(instruction: Value) -> bool {
    use Opcode::*;
    match instruction.opcode() {
        Some(LLVMCall) => instruction.calls("llvm.") && instruction.memory_effects() == 0,
        Some(LLVMAtomicRMW | LLVMAtomicCmpXchg | LLVMVAArg) => false,
        _ => !instruction.is_terminator() && !instruction.is_pad(),
    }
}

pub struct Origins<'c> {
    copied: HashMap<Node<'c>, Set>,
    returned: HashMap<Node<'c>, Set>,
}

impl<'c> Origins<'c> {
    /// `slots` are those of the pointers. `may_live` gives those that may exist at an instruction or an argument.
    pub fn new(
        cells: &Cells<'c>,
        code: &[Value<'c>],
        slots: &[Value<'c>],
        may_live: impl Fn(Value<'c>) -> Set,
    ) -> Self {
        let mut graph = Graph::default();
        for &instruction in code {
            graph.add(cells, instruction);
            if instruction.previous().is_none() && instruction.block() == instruction.function().entry() {
                let arguments = instruction.function().parameters();
                graph.inputs.extend(arguments.into_iter().map(|argument| (Node::Value(argument), argument)));
            }
        }
        for &cell in &cells.exposed {
            graph.edge(Node::Cell(cell), Node::Elsewhere);
        }
        let own = slots.iter().enumerate().map(|(index, &slot)| (Node::Cell(Cell::Local(slot)), 1 << index));
        let copied = graph.spread(own.collect());
        let escaped = copied.get(&Node::Elsewhere).copied().unwrap_or(0);
        let inputs = graph.inputs.iter().map(|&(node, at)| (node, escaped & may_live(at)));
        Self { returned: graph.spread(inputs.filter(|input| input.1 != 0).collect()), copied }
    }

    /// The pointers that a value may be computed from.
    pub fn copied(&self, value: Value<'c>) -> Set {
        self.copied.get(&Node::Value(value)).copied().unwrap_or(0)
    }

    /// The pointers that a value may be based on because they have escaped.
    pub fn returned(&self, value: Value<'c>) -> Set {
        self.returned.get(&Node::Value(value)).copied().unwrap_or(0)
    }
}

//! The locals and captures of some functions, and which of them can be reached in ways that cannot be followed.

use crate::ir::{Opcode, Type, Value, pointer};
use crate::lower::analysis::Analysis;
use crate::lower::written::stem;
use std::collections::{HashMap, HashSet};

/// A variable, with all its members and elements.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cell<'c> {
    Local(Value<'c>),
    /// One capture of all closures of a type, so that copies of a closure need not be followed.
    Capture(Type<'c>, usize),
}

/// Lambdas that capture by reference nest no deeper than this, or their variables count as exposed.
const MAX_DEPTH: usize = 64;

pub struct Cells<'c> {
    /// What each capture is set to, if that happens in one place.
    captured: HashMap<Cell<'c>, Option<Value<'c>>>,
    /// Those whose address is passed to a call, stored or the like.
    pub exposed: HashSet<Cell<'c>>,
}

/// The capture whose address a GEP gives. The ABI's way into a closure with one member is none.
fn capture(gep: Value) -> Option<Cell> {
    let (closure, index) = pointer::capture(gep).filter(|_| stem(gep) != "coerce.dive")?;
    Some(Cell::Capture(closure, index))
}

impl<'c> Cells<'c> {
    /// `code` must have every use of the captures that it has any of.
    pub fn new(analysis: &Analysis<'_, 'c>, code: &[Value<'c>]) -> Self {
        let mut cells = Self { captured: HashMap::new(), exposed: HashSet::new() };
        for &store in code.iter().filter(|one| one.is(Opcode::LLVMStore)) {
            if let Some(cell) = capture(pointer::plain(store.operand(1))) {
                cells.captured.entry(cell).and_modify(|value| *value = None).or_insert(Some(store.operand(0)));
            }
        }
        let mut exposed = Vec::new();
        for &user in code.iter().filter(|&&one| !analysis.vanishing.contains(&one)) {
            for (index, operand) in user.operands().into_iter().enumerate() {
                if operand.ty().is_pointer() && !cells.is_followed(user, index) {
                    exposed.extend(cells.at(operand));
                }
            }
        }
        // Whoever can read a capture by reference can reach the variable.
        while let Some(cell) = exposed.pop() {
            if cells.exposed.insert(cell) {
                exposed.extend(cells.captured.get(&cell).copied().flatten().and_then(|value| cells.at(value)));
            }
        }
        cells
    }

    /// Whether [`Self::at`] finds all the accesses that come of an instruction's use of an address.
    fn is_followed(&self, user: Value<'c>, operand: usize) -> bool {
        match user.opcode() {
            Some(Opcode::LLVMLoad | Opcode::LLVMICmp | Opcode::LLVMGetElementPtr | Opcode::LLVMAddrSpaceCast) => true,
            Some(Opcode::LLVMStore) if operand == 1 => true,
            Some(Opcode::LLVMStore) => {
                capture(pointer::plain(user.operand(1))).is_some_and(|cell| self.captured[&cell].is_some())
            }
            _ => pointer::is_bookkeeping(user) || user.calls("llvm.mem"),
        }
    }

    /// The cell that an address is in.
    pub fn at(&self, mut address: Value<'c>) -> Option<Cell<'c>> {
        for _ in 0..MAX_DEPTH {
            if let Some(cell) = pointer::path(address).find_map(capture) {
                return Some(cell);
            }
            let base = pointer::base(address);
            if !base.is(Opcode::LLVMLoad) {
                return base.is(Opcode::LLVMAlloca).then_some(Cell::Local(base));
            }
            address = (*self.captured.get(&capture(pointer::plain(base.operand(0)))?)?)?;
        }
        None
    }
}

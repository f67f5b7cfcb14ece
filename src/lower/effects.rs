//! What memory an instruction touches, and whether a promise allows that. It says no only where that is certain.

use crate::ir::{Block, Module, Opcode, Value, pointer, reach};
use crate::llvm;
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

/// One access. A block copy has two.
#[derive(Clone, Copy)]
pub struct Touch<'c> {
    pub instruction: Value<'c>,
    pub address: Value<'c>,
    /// In bytes.
    pub size: Value<'c>,
    pub reads: bool,
    pub writes: bool,
}

impl Touch<'_> {
    pub fn noun(&self) -> &'static str {
        if self.writes { "store" } else { "load" }
    }
}

/// A scalable vector counts with its first byte.
pub fn touches<'c>(module: &Module<'c>, instruction: Value<'c>) -> Vec<Touch<'c>> {
    let touch =
        |index, size, reads, writes| Touch { instruction, address: instruction.operand(index), size, reads, writes };
    let size = |value: Value<'c>| module.integer(64).constant(module.fixed_size_of(value.ty()).unwrap_or(1).into());
    match instruction.opcode() {
        Some(Opcode::LLVMLoad) => vec![touch(0, size(instruction), true, false)],
        Some(Opcode::LLVMStore) => vec![touch(1, size(instruction.operand(0)), false, true)],
        Some(Opcode::LLVMAtomicRMW | Opcode::LLVMAtomicCmpXchg) => {
            vec![touch(0, size(instruction.operand(1)), true, true)]
        }
        _ if instruction.calls("llvm.memset.p") => vec![touch(0, instruction.operand(2), false, true)],
        _ if instruction.calls("llvm.memcpy.") || instruction.calls("llvm.memmove.") => {
            vec![touch(1, instruction.operand(2), true, false), touch(0, instruction.operand(2), false, true)]
        }
        _ => Vec::new(),
    }
}

/// The bits of `memory(…)` for one kind of memory.
const READ: u64 = 1;
const WRITE: u64 = 2;

/// What the attribute of this name allows through its parameter.
pub fn allowed_by(name: &str) -> u64 {
    match name {
        "readonly" => READ,
        "writeonly" => WRITE,
        "readnone" => 0,
        _ => READ | WRITE,
    }
}

/// Those of the accesses in `code` that go against the bits which are `allowed` for each. A function that may only write
/// may still read back what it has written.
pub fn forbidden<'c>(code: &[Value<'c>], touches: &[Touch<'c>], allowed: impl Fn(&Touch<'c>) -> u64) -> Vec<Touch<'c>> {
    let writers: HashSet<_> =
        touches.iter().filter(|touch| touch.writes && allowed(touch) == WRITE).map(|touch| touch.instruction).collect();
    let (mut written_in, mut after_write) = (HashSet::new(), HashSet::new());
    for &instruction in code {
        if written_in.contains(&instruction.block()) {
            after_write.insert(instruction);
        } else if writers.contains(&instruction) || instruction.is_call() && !instruction.calls("llvm.") {
            written_in.insert(instruction.block());
        }
    }
    let later = reach::reachable(written_in.into_iter().flat_map(Block::successors).collect(), Block::successors);
    let is_forbidden = |touch: &&Touch<'c>| {
        let allowed = allowed(touch);
        let may_read_back = after_write.contains(&touch.instruction) || later.contains(&touch.instruction.block());
        touch.writes && allowed & WRITE == 0
            || touch.reads && allowed & READ == 0 && !(allowed == WRITE && may_read_back)
    };
    touches.iter().filter(is_forbidden).copied().collect()
}

/// The kinds of memory that `memory(…)` tells apart.
#[derive(Clone, Copy, PartialEq)]
pub enum Region<'c> {
    /// A local, a parameter that is passed in memory, or a constant.
    Exempt,
    Argument(Value<'c>),
    Other,
    /// What a pointer in memory points to, which may be a constant.
    Behind,
    Unknown,
}

/// Finds the region of each address in one function, whose locals may be in registers or in their slots.
pub struct Regions<'c> {
    /// Whether a pointer that is loaded may be one to a local or to an argument's memory, which the function has stored.
    may_leak: bool,
    known: RefCell<HashMap<Value<'c>, Region<'c>>>,
}

impl<'c> Regions<'c> {
    pub fn new(code: &[Value<'c>]) -> Self {
        let leaks = |&one: &Value<'c>| match one.opcode() {
            Some(Opcode::LLVMStore) => {
                one.operand(0).ty().is_pointer() && !pointer::base(one.operand(1)).is(Opcode::LLVMAlloca)
            }
            Some(Opcode::LLVMPtrToInt) => true,
            _ => {
                one.is_atomic()
                    || one.is_call()
                        && !pointer::is_bookkeeping(one)
                        && one.arguments().iter().any(|value| value.ty().is_pointer())
            }
        };
        Self { may_leak: code.iter().any(leaks), known: RefCell::default() }
    }

    pub fn of(&self, address: Value<'c>) -> Region<'c> {
        let base = pointer::base(address);
        if let Some(&known) = self.known.borrow().get(&base) {
            return known;
        }
        self.known.borrow_mut().insert(base, Region::Unknown);
        let (mut pending, mut seen, mut found) = (vec![base], HashSet::new(), None);
        while let Some(value) = pending.pop().map(pointer::base) {
            let slot = value.is(Opcode::LLVMLoad).then(|| pointer::plain(value.operand(0)));
            match slot.and_then(pointer::sole_setting) {
                _ if !seen.insert(value) => {}
                Some(store) => pending.push(store.operand(0)),
                None if value.is(Opcode::LLVMPHI) => pending.extend(value.operands()),
                None => {
                    let own = self.of_object(value);
                    found = Some(if found.is_none_or(|other| other == own) { own } else { Region::Unknown });
                }
            }
        }
        let region = found.unwrap_or(Region::Unknown);
        self.known.borrow_mut().insert(base, region);
        region
    }

    fn of_object(&self, base: Value<'c>) -> Region<'c> {
        let is_result = || Some(base) == base.function().result_slot();
        match base.opcode() {
            // Counters of coverage and the like have such names.
            _ if base.is_variable() && (base.is_read_only() || base.name().starts_with("__")) => Region::Exempt,
            _ if base.is_variable() => Region::Other,
            Some(Opcode::LLVMAlloca) => Region::Exempt,
            None if base.is_argument() && pointer::object_type(base).is_some() && !is_result() => Region::Exempt,
            None if base.is_argument() => Region::Argument(base),
            // Clang names the load of a pointer to a table of virtual functions, which is constant.
            Some(Opcode::LLVMLoad) if !self.may_leak && base.name().is_empty() => match self.of(base.operand(0)) {
                Region::Argument(_) | Region::Other | Region::Behind => Region::Behind,
                _ => Region::Unknown,
            },
            _ => Region::Unknown,
        }
    }

    /// What `memory(…)` with these bits may allow at an address.
    pub fn allowed(&self, effects: u64, address: Value<'c>) -> u64 {
        let bits = match self.of(address) {
            Region::Argument(_) => effects,
            Region::Other => effects >> llvm::other_memory(),
            Region::Behind => effects >> llvm::other_memory() | READ,
            Region::Exempt | Region::Unknown => READ | WRITE,
        };
        bits & (READ | WRITE)
    }
}

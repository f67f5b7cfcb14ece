//! Cuts a function into *stretches*, in each of which no restricted field changes, comes to be or ceases to.
//!
//! ```cpp
//! t.a[0] = 1;           // one stretch
//! std::swap(t.a, t.b);  // a barrier
//! return t.b[0];        // another: nothing is promised between the two accesses
//! ```

use crate::ir::flow::Flow;
use crate::ir::{Block, Linkage, Opcode, Type, Value, pointer};
use crate::lower::written::{mangling, stem};
use std::collections::{HashMap, HashSet};

/// How deep calls are followed, to find that they set no pointer.
const MAX_DEPTH: usize = 16;

/// The bits of `memory(…)` that allow writing through arguments, and to other memory that the program can name.
fn visible_writes() -> u64 {
    0b10 | 0b10 << crate::llvm::other_memory()
}

/// Whether an instruction calls code that this unit does not show, and that may write to the program's memory.
pub fn is_unseen_write(instruction: Value) -> bool {
    if !instruction.is_call() || pointer::is_bookkeeping(instruction) || instruction.calls("llvm.mem") {
        return false;
    }
    let callee = pointer::plain(instruction.callee());
    let is_final = callee.is_function()
        && !callee.is_declaration()
        && !matches!(callee.linkage(), Linkage::LLVMWeakAnyLinkage | Linkage::LLVMLinkOnceAnyLinkage);
    !is_final && instruction.memory_effects() & visible_writes() != 0
}

fn is_union(ty: Type) -> bool {
    ty.innermost().name().is_some_and(|name| name.starts_with("union."))
}

fn has_union(ty: Type) -> bool {
    is_union(ty) || ty.innermost().members().into_iter().any(has_union)
}

/// Whether objects of other types may come and go in one of this type: a union, or an array of bytes.
fn is_storage(ty: Type) -> bool {
    ty.is_array() && ty.innermost().bits() == Some(8) || is_union(ty)
}

fn has_storage(ty: Type) -> bool {
    is_storage(ty) || ty.innermost().members().into_iter().any(has_storage)
}

fn may_hold_pointer(ty: Type) -> bool {
    let inner = ty.innermost();
    inner.scalar().is_pointer() || is_storage(ty) || inner.fields().into_iter().any(may_hold_pointer)
}

/// Whether an instruction may be all that is left of `p->~T()`, where that destructor is trivial.
fn is_unused_address(instruction: Value) -> bool {
    (instruction.is(Opcode::LLVMLoad) || instruction.is(Opcode::LLVMGetElementPtr))
        && instruction.ty().is_pointer()
        && instruction.each_user().next().is_none()
        && stem(instruction) != "this"
}

/// The address at which an instruction may set a pointer.
fn pointer_set_by(instruction: Value) -> Option<Value> {
    if instruction.calls("llvm.mem") {
        return Some(instruction.operand(0));
    }
    if !instruction.is(Opcode::LLVMStore) {
        return None;
    }
    let (ty, address) = (instruction.operand(0).ty(), instruction.operand(1));
    (may_hold_pointer(ty) || stem(address) == "coerce.dive").then_some(address)
}

/// Knows which instructions may set a restricted field, or end its life.
pub struct Barriers<'c> {
    /// The classes that declare such fields.
    classes: HashSet<Type<'c>>,
    /// Whether a call of each function is a barrier.
    callees: HashMap<Value<'c>, bool>,
}

impl<'c> Barriers<'c> {
    pub fn new(classes: HashSet<Type<'c>>) -> Self {
        Self { classes, callees: HashMap::new() }
    }

    /// The address at which an instruction may set a pointer, or end the life of an object that has one. The latter
    /// takes no more than `engaged = false` in a `std::optional`, or a store to another member of a union.
    fn address_changed_by(&self, instruction: Value<'c>) -> Option<Value<'c>> {
        let stored = instruction.address().filter(|_| instruction.is(Opcode::LLVMStore));
        pointer_set_by(instruction).or_else(|| stored.filter(|&address| self.is_in_container(address)))
    }

    /// Whether an address is in storage for other objects, at any depth, or is of a member right beside such storage.
    fn is_in_container(&self, address: Value<'c>) -> bool {
        // The bytes in a class with a restricted field of its own are taken for text or padding.
        let is_container =
            |ty: Type<'c>| ty.is_struct() && if self.classes.contains(&ty) { has_union(ty) } else { has_storage(ty) };
        // No `getelementptr` selects a member of a union, so only the step to the union itself shows it.
        let steps: Vec<_> = pointer::path(address).filter_map(pointer::field).collect();
        if steps.first().is_some_and(|&(owner, _)| is_container(owner))
            || steps.iter().any(|&(owner, index)| owner.field(index).is_some_and(is_storage))
        {
            return true;
        }
        let base = pointer::base(address);
        let Some(ty) = pointer::object_type(base).map(Type::innermost) else { return false };
        // The steps into a global are folded away. One whose initialiser sets a union may have a type without a name.
        let is_hidden = base.is_variable() && ty.is_struct() && ty.name().is_none();
        is_hidden || is_union(ty) || (steps.is_empty() || base.is_variable()) && is_container(ty)
    }

    /// Whether an instruction lets other code run, or see to it, that may set a pointer.
    fn lets_others_set(&mut self, instruction: Value<'c>, depth: usize) -> bool {
        if !instruction.is_call() {
            return instruction.is_atomic() || instruction.is_pad() || is_unused_address(instruction);
        }
        if pointer::is_bookkeeping(instruction) || instruction.calls("llvm.mem") {
            return false;
        }
        let callee = pointer::plain(instruction.callee());
        // Even an empty one ends the life of the fields.
        if mangling::is_destructor(&callee.name()) {
            return true;
        }
        if instruction.memory_effects() & visible_writes() == 0 {
            return false;
        }
        if is_unseen_write(instruction) || depth == MAX_DEPTH {
            return true;
        }
        if let Some(&known) = self.callees.get(&callee) {
            return known;
        }
        self.callees.insert(callee, true);
        let sets = callee.instructions().into_iter().any(|one| {
            let is_outside = |address: Value| !pointer::base(address).is(Opcode::LLVMAlloca);
            self.address_changed_by(one).is_some_and(is_outside) || self.lets_others_set(one, depth + 1)
        });
        self.callees.insert(callee, sets);
        sets
    }

    /// `reads` has the values of the restricted pointers, and `slots` are the locals that hold any.
    pub fn is_barrier(
        &mut self,
        instruction: Value<'c>,
        reads: &HashMap<Value<'c>, Value<'c>>,
        slots: &HashSet<Value<'c>>,
    ) -> bool {
        let is_unrelated = |base: Value<'c>| {
            let is_plain = |ty: Type| ty.is_pointer() || !may_hold_pointer(ty);
            base.is(Opcode::LLVMAlloca) && !slots.contains(&base) && is_plain(base.allocated_type())
        };
        if instruction.calls("llvm.lifetime.") {
            return instruction.arguments().last().is_some_and(|&slot| !is_unrelated(pointer::base(slot)));
        }
        let Some(address) = self.address_changed_by(instruction) else { return self.lets_others_set(instruction, 0) };
        let read_in = |address: Value<'c>| pointer::path(address).find(|part| reads.contains_key(part));
        // `*view.data++` leaves the field in the same array.
        let advances = instruction.is(Opcode::LLVMStore)
            && read_in(instruction.operand(0)).is_some_and(|old| old.address() == Some(address));
        !advances && !is_unrelated(pointer::base(address)) && read_in(address).is_none()
    }
}

/// For each instruction of the function, the one at which its stretch starts. No path from there to it has a barrier.
pub fn stretches<'c>(
    function: Value<'c>,
    flow: &Flow<'c>,
    barriers: &HashSet<Value<'c>>,
) -> HashMap<Value<'c>, Value<'c>> {
    let blocks: Vec<_> = function.blocks().into_iter().filter(|&block| flow.is_live(block)).collect();
    let numbers: HashMap<_, _> = blocks.iter().copied().zip(0usize..).collect();
    let mut barriers_before = vec![0];
    for block in &blocks {
        let own = block.instructions().iter().filter(|one| barriers.contains(one)).count();
        barriers_before.push(barriers_before[barriers_before.len() - 1] + own);
    }

    // A loop without a barrier is taken to stay in the stretch that enters it. A `goto` can prove that wrong.
    for is_hopeful in [true, false] {
        let (mut starts, mut at_start) = (HashMap::new(), Vec::new());
        let mut at_end: Vec<Option<Value>> = Vec::new();
        let sources =
            |block: Block<'c>| block.predecessors().into_iter().filter_map(|from| numbers.get(&from).copied());
        for (number, &block) in blocks.iter().enumerate() {
            let (earlier, later): (Vec<_>, Vec<_>) = sources(block).partition(|&from| from < number);
            let is_clear = later.iter().all(|&from| is_hopeful && barriers_before[from + 1] == barriers_before[number]);
            let inherited = earlier.first().and_then(|&from| at_end[from]);
            let inherited = inherited.filter(|_| is_clear && earlier.iter().all(|&from| at_end[from] == inherited));
            at_start.push(inherited);
            let mut current = Some(inherited.unwrap_or(block.start()));
            for instruction in block.instructions() {
                starts.extend(current.map(|start| (instruction, start)));
                if barriers.contains(&instruction) {
                    current = instruction.next();
                }
            }
            at_end.push(current);
        }
        let holds = |number: usize| {
            at_start[number].is_none() || sources(blocks[number]).all(|from| at_end[from] == at_start[number])
        };
        if (0..blocks.len()).all(holds) {
            return starts;
        }
    }
    HashMap::new()
}

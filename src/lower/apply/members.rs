//! Facts about the one pointer in a parameter of class type, where the ABI packs that into numbers or an array.
//!
//! ```cpp
//! void fill([[umlaut::restricted]] std::span<float> out);  // (ptr, i64) on x86-64, and [2 x i64] on AArch64
//! ```

use super::{Edits, assumptions};
use crate::catalog::{Operation, Position};
use crate::ir::{Builder, Module, Value, pointer};
use crate::lower::Place;
use crate::lower::ledger::Ledger;
use crate::lower::task::{IrSubject, Task};

/// Loads the pointer, once the prologue has put the parameter together. `None` if the directive is for no such parameter.
fn load_member<'c>(module: &Module<'c>, task: &Task<'c>) -> Option<Value<'c>> {
    let IrSubject::Parameter { function, index: Ok(index), slot: Some(slot) } = &task.subject else { return None };
    let class = pointer::object_type(slot.address).filter(|ty| ty.is_struct() && !function.is_coroutine())?;
    if function.parameter(*index)?.ty().is_pointer() {
        return None;
    }
    let (offset, ty) = module.sole_pointer(class)?;
    let builder = Builder::before(slot.mark?);
    let load =
        builder.load(ty, builder.gep(module.integer(8), slot.address, &[module.integer(64).constant(offset.into())]));
    load.set_alignment(1);
    Some(load)
}

/// Whether it has dealt with the directive.
pub fn apply<'c>(module: &Module<'c>, ledger: &mut Ledger<'c>, edits: &mut Edits<'c>, task: &Task<'c>) -> bool {
    let name = task.known_name();
    let is_of_parameter =
        matches!(task.operation(), Some(Operation::Attribute(Position::Parameter, _) | Operation::Restrict));
    let is_known = is_of_parameter && matches!(name, "restrict" | "noalias" | "align" | "nonnull");
    let Some(load) = is_known.then(|| load_member(module, task)).flatten() else { return false };
    if !assumptions::can_assume(name) {
        ledger.reach(task);
        edits.followed.members.push((task.clone(), load));
    } else {
        ledger.land(task, Some(load), Place::Instruction, name);
        if !edits.checks.replace_metadata(task, load) {
            assumptions::assume(module, task, load);
        }
    }
    true
}

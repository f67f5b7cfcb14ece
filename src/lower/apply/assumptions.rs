//! `llvm.assume`, for a promise about a value that no attribute or metadata would keep.
//!
//! ```cpp
//! umlaut::aligned_ptr<float> p = given;  // each load of `p` has `!align`, and goes when `p` is put in a register
//! ```

use crate::ir::{Builder, Module, Opcode, Value, edit};
use crate::lower::argument::bounds;
use crate::lower::task::Task;

/// Whether a promise of this name can be assumed.
pub fn can_assume(name: &str) -> bool {
    matches!(name, "align" | "nonnull" | "range")
}

/// Assumes a directive's promise of the value that a load gives.
pub fn assume<'c>(module: &Module<'c>, task: &Task<'c>, load: Value<'c>) {
    let (builder, ty) = (Builder::before(load.following()).at_line_of(load), load.ty());
    let intrinsic = module.intrinsic("llvm.assume", &[]);
    if ty.is_pointer() {
        let bytes =
            task.arguments.iter().filter_map(|bytes| bytes.integer()).map(|bytes| module.integer(64).constant(bytes));
        let bundle = (task.known_name().into(), std::iter::once(load).chain(bytes).collect());
        let plain = builder.call(intrinsic, &[module.integer(1).one()]);
        edit::replace(plain, builder.call_like(plain, &[bundle], None));
    } else if let Some(&[(low, high)]) = ty.bits().and_then(|bits| bounds(&task.arguments, bits).ok()?).as_deref() {
        let distance = builder.binary(Opcode::LLVMSub, load, ty.constant(low));
        builder.call(intrinsic, &[builder.is_below(distance, ty.constant(high.wrapping_sub(low)))]);
    }
}

/// The same, by a load of its own before one that has the metadata. The optimiser would drop an assumption that
/// metadata makes redundant, and the metadata later.
pub fn assume_beside<'c>(module: &Module<'c>, task: &Task<'c>, load: Value<'c>) {
    if load.is_plain_load() {
        let own = Builder::before(load).copy(load);
        own.set_metadata(task.known_name(), None);
        assume(module, task, own);
    }
}

//! Restricted locals that are declared inside a loop, and so promise something of one iteration only.
//!
//! ```cpp
//! for (int y = 0; y < height; ++y) {
//!   RESTRICT float *row = image + y * width;      // the fence goes here
//!   for (int x = 0; x < width; ++x) row[x] += above[x];
//! }
//! ```
//!
//! LLVM's reference ends a scope at its next declaration, but LICM, GVN and DSE apply it across iterations. So each
//! iteration starts with a *fence*: empty assembly that may read and write what the pointer points into. No access to
//! that object moves across it, and it becomes no instruction.

use crate::ir::flow::Loop;
use crate::ir::{Builder, Module, Opcode, Slot, Value, pointer};
use crate::lower::analysis::Analysis;
use crate::lower::architecture;

/// A loop that counts to less is likely to be unrolled whole.
const FEW_ITERATIONS: i128 = 16;

fn is_short(inner: &Loop) -> bool {
    let test = inner.header.terminator().condition().filter(|test| test.is(Opcode::LLVMICmp));
    let bound = test.and_then(|test| test.operand(1).integer(true));
    bound.is_some_and(|bound| (2..FEW_ITERATIONS).contains(&bound))
}

/// The store after which the fence would go. A fence keeps its own loop from being vectorised, so there is one only
/// if some of the `accesses` through the pointer are in a loop further in.
pub fn place_for_fence<'c>(
    analysis: &Analysis<'_, 'c>,
    slot: Value<'c>,
    declaration: Value<'c>,
    accesses: &[Value<'c>],
) -> Option<Value<'c>> {
    let flow = analysis.flow(slot.function());
    let own = flow.loop_around(declaration)?;
    let setting = pointer::sole_setting(slot).filter(|&store| flow.loop_around(store) == Some(own))?;
    let mut inner = accesses.iter().filter_map(|&access| flow.loop_around(access)).filter(|&index| index > own);
    let has_assembly = architecture::has_assembly(analysis.module, setting.operand(0).ty().address_space());
    (has_assembly && inner.any(|index| !is_short(&flow.loops[index]))).then_some(setting)
}

pub fn add_fence<'c>(module: &Module<'c>, setting: Value<'c>) {
    /// `memory(argmem: readwrite)`.
    const ARGUMENT_MEMORY: u64 = 0b11;
    let fence = Builder::before(setting.following()).at_line_of(setting).empty_assembly(module, setting.operand(0));
    fence.add_attribute(Slot::Function, module.keyword("memory", ARGUMENT_MEMORY));
    for keyword in ["nounwind", "willreturn", "nofree", "nosync", "nocallback"] {
        fence.add_attribute(Slot::Function, module.keyword(keyword, 0));
    }
}

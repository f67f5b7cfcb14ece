//! The arithmetic that OpenMP adds. Clang builds it as source, so it has the names that the user's has.
//!
//! It counts iterations in variables of its own, whose names start with a dot as no name of the user's can:
//!
//! ```llvm
//! %0 = load i32, ptr %.capture_expr.1
//! %sub = sub i32 %0, 1
//! ```

use super::stem;
use crate::ir::{Block, Opcode, Value, pointer};
use indexmap::IndexSet;
use std::collections::HashSet;

/// Whether clang made a function of the body of a construct.
pub fn is_outlined(function: Value) -> bool {
    function.name().contains("omp_outlined")
}

/// Whether a function only serves the run-time library.
pub fn is_helper(function: Value) -> bool {
    let name = function.name();
    name.contains(".omp_task_") || name.contains(".omp.reduction.")
}

/// Whether an address is in one of OpenMP's variables, or in what one points to.
pub fn is_own_variable(address: Value) -> bool {
    let mut base = pointer::base(address);
    if base.is(Opcode::LLVMLoad) {
        base = pointer::base(base.operand(0));
    }
    let name = if base.is(Opcode::LLVMAlloca) { stem(base) } else { String::new() };
    name.starts_with('.') && !matches!(name.as_str(), ".atomictmp" | ".compoundliteral" | ".addr")
}

fn is_arithmetic(value: Value) -> bool {
    let is_number = value.ty().scalar().bits().is_some() || value.ty().scalar().is_real();
    value.is_instruction() && is_number && value.address().is_none() && !value.is_call()
}

/// The bodies of the loops that hold no other construct. Nothing is reduced in them.
fn innermost_bodies(function: Value) -> HashSet<Block> {
    let (mut bodies, mut open) = (HashSet::new(), None);
    for block in function.blocks() {
        match stem(block.as_value()).as_str() {
            "omp.inner.for.body" => open = Some(vec![block]),
            "omp.inner.for.inc" => bodies.extend(open.take().unwrap_or_default()),
            name if name.contains("scan") || name.starts_with(".omp.reduction") => open = None,
            _ => open.iter_mut().for_each(|blocks| blocks.push(block)),
        }
    }
    bodies
}

/// Whether an operation has the shape of a reduction's last step, `shared = shared + private`.
fn may_combine(operation: Value) -> bool {
    let is_read = |mut operand: Value| {
        while operand.is_cast() {
            operand = operand.operand(0);
        }
        operand.is(Opcode::LLVMLoad)
    };
    let operands = operation.operands();
    operands.len() == 2 && operands.into_iter().all(is_read)
}

/// The operations in a function's `code` that are OpenMP's, or may be.
pub fn own_operations<'c>(function: Value<'c>, code: &[Value<'c>]) -> HashSet<Value<'c>> {
    if is_helper(function) {
        return code.iter().copied().collect();
    }
    let mut found: IndexSet<_> = IndexSet::new();
    for &access in code.iter().filter(|one| one.address().is_some_and(is_own_variable)) {
        found.insert(if access.is(Opcode::LLVMStore) { access.operand(0) } else { access });
    }
    if found.is_empty() && !is_outlined(function) {
        return HashSet::new();
    }
    found.retain(|value| value.is_instruction());

    // The whole of each expression that reads or sets such a variable.
    let mut next = 0;
    while let Some(&value) = found.get_index(next) {
        next += 1;
        found.extend(value.each_user().filter(|&user| is_arithmetic(user)));
        if is_arithmetic(value) {
            found.extend(value.operands().into_iter().filter(|&operand| is_arithmetic(operand)));
        }
    }

    let bodies = innermost_bodies(function);
    let outside = code.iter().copied().filter(|one| is_arithmetic(*one) && !bodies.contains(&one.block()));
    found.extend(outside.filter(|&operation| may_combine(operation)));
    found.into_iter().collect()
}

//! The code that OpenMP adds. Clang builds it as source, so it has the names that the user's has.
//!
//! It counts iterations in variables of its own, whose names start with a dot as no name of the user's can:
//!
//! ```llvm
//! %0 = load i32, ptr %.capture_expr.1
//! %sub = sub i32 %0, 1
//! ```
//!
//! Its clauses also load, compare and assign the user's own variables, and call the user's operators. So in a construct
//! with a loop or such a clause, only the body of the innermost loop is taken for the user's.

use super::{is_named, stem};
use crate::ir::{Opcode, Type, Value, pointer};
use indexmap::IndexSet;
use std::collections::HashSet;

/// Whether clang made a function of the body of a construct.
pub fn is_outlined(function: Value) -> bool {
    let name = function.name();
    name.contains("omp_outlined") || name.contains("..omp_par") || is_target(function)
}

/// Whether a function is the body of a `target` construct.
pub fn is_target(function: Value) -> bool {
    function.name().starts_with("__omp_offloading_")
}

/// Whether an instruction launches the body of a `target` construct on a device, for which it is compiled apart.
pub fn offloads(instruction: Value) -> bool {
    instruction.calls("__tgt_target")
}

/// Whether an instruction calls the run-time library, or the body of a construct.
pub fn is_construct(instruction: Value) -> bool {
    instruction.calls("__kmpc_") || offloads(instruction) || instruction.is_call() && is_outlined(instruction.callee())
}

/// Whether an instruction gives `value` to the body of a construct: as an argument, or in one of the objects that clang
/// fills for it.
pub fn hands_over<'c>(instruction: Value<'c>, value: Value<'c>) -> bool {
    if !instruction.is(Opcode::LLVMStore) {
        return instruction.calls("__kmpc_fork_") || instruction.is_call() && is_outlined(instruction.callee());
    }
    let address = instruction.operand(1);
    let is_private = |(owner, _): (Type, usize)| owner.name().is_some_and(|name| name.contains(".kmp_privates."));
    let slot = stem(pointer::base(address));
    instruction.operand(0) == value
        && (pointer::path(address).filter_map(pointer::field).any(is_private)
            || slot.ends_with(".casted")
            || matches!(slot.as_str(), "agg.captured" | "structArg"))
}

/// Whether a load may be the one by which a clause such as `firstprivate` copies a global or what a reference refers to.
/// `single` does that just as a declaration would, so this holds of `int copy = global;` too.
pub fn may_copy_for_clause<'c>(load: Value<'c>, is_reference: impl Fn(Value<'c>) -> bool) -> bool {
    let is_variable = pointer::members(load.operand(0)).any(|part| part.is_constant() || is_reference(part));
    let mut value = load;
    // A `bool` is narrowed and widened again on its way. Clang 18 has the last two names for that.
    while let [user] = value.users()[..] {
        if user.is(Opcode::LLVMStore) && user.operand(0) == value {
            let is_local = pointer::members(user.operand(1)).any(|part| part.is(Opcode::LLVMAlloca));
            return is_variable && (is_local || hands_over(user, value));
        }
        if !is_named(user, &["loadedv", "storedv", "tobool", "frombool"]) {
            break;
        }
        value = user;
    }
    false
}

/// Whether a load of a reference is from the slot by which a clause points it to a private copy.
pub fn is_private_reference(load: Value) -> bool {
    let slot = pointer::plain(load.operand(0));
    slot.is(Opcode::LLVMAlloca) && is_named(slot, &["tmp", "_tmp"])
}

/// Whether a function only serves the run-time library.
pub fn is_helper(function: Value) -> bool {
    let name = function.name();
    name.contains(".omp_task_") || name.contains(".omp.reduction.")
}

/// The variables that each outlined function has, whatever its clauses.
#[rustfmt::skip]
const PLUMBING: &[&str] = &[
    ".global_tid..addr", ".bound_tid..addr", ".threadid_temp.", ".zero.addr", ".bound.zero.addr", ".part_id..addr",
    ".privates..addr", ".copy_fn..addr", ".task_t..addr", "__context.addr",
];

/// The slots that point to a task's own copies of the user's variables.
const PRIVATE_COPIES: &[&str] = &[".firstpriv.ptr.addr", ".priv.ptr.addr", ".lastpriv.ptr.addr", ".local.ptr.addr"];

/// The starts of the names of the blocks that OpenMP adds.
const OWN_BLOCKS: &[&str] = &["omp.", ".omp.", "copyin.", "lp_cond", "iter.", "simd.if", "simd_if"];

/// The name of the variable of OpenMP's that an address is in, or that points to what it is in.
fn own_variable(address: Value) -> Option<String> {
    let mut base = pointer::base(address);
    if base.is(Opcode::LLVMLoad) {
        base = pointer::base(base.operand(0));
    }
    let name = base.is(Opcode::LLVMAlloca).then(|| stem(base))?;
    let is_own = name.starts_with('.') && !matches!(name.as_str(), ".atomictmp" | ".compoundliteral" | ".addr");
    (is_own || name == "__context.addr").then_some(name)
}

pub fn is_own_variable(address: Value) -> bool {
    own_variable(address).is_some()
}

/// The same, unless the address is in a task's copy of a variable of the user's, which the user's code computes with.
fn counting_variable(address: Value) -> Option<String> {
    let is_copy =
        |name: &String| pointer::base(address).is(Opcode::LLVMLoad) && PRIVATE_COPIES.contains(&name.as_str());
    own_variable(address).filter(|name| !is_copy(name))
}

/// Whether some code, or the body of a construct in it, has a `scan`.
fn has_scan(code: &[Value]) -> bool {
    let starts_scan =
        |one: &Value| one.previous().is_none() && one.block().as_value().name().starts_with("omp.inscan.");
    let bodies = code.iter().filter(|&&one| is_construct(one)).flat_map(|call| call.operands());
    let mut bodies = bodies.filter(|&one| one.is_function() && is_outlined(one));
    code.iter().any(starts_scan) || bodies.any(|body| has_scan(&body.instructions()))
}

fn is_arithmetic(value: Value) -> bool {
    let is_number = value.ty().scalar().bits().is_some() || value.ty().scalar().is_real();
    value.is_instruction() && is_number && value.address().is_none() && !value.is_call()
}

/// Whether an access or a call uses a variable that a loop or a clause has brought.
fn uses_clause_variable(instruction: Value) -> bool {
    let addresses = if instruction.is_call() { instruction.arguments() } else { Vec::from_iter(instruction.address()) };
    let mut variables = addresses.into_iter().filter(|one| one.ty().is_pointer()).filter_map(counting_variable);
    !pointer::is_bookkeeping(instruction) && variables.any(|name| !PLUMBING.contains(&name.as_str()))
}

/// The part of some code, in the order of its layout, that may be OpenMP's: from its first sign of a loop or a clause
/// to its last, but for the bodies of the loops that hold no further one.
pub fn clause_code<'c>(code: &[Value<'c>]) -> HashSet<Value<'c>> {
    let (mut signs, mut bodies, mut body_start) = (Vec::new(), Vec::new(), None);
    let (mut is_own_block, mut block_start, mut buffers) = (false, 0, HashSet::new());
    let (has_scan, mut is_generated_body) = (has_scan(code), false);
    for (index, &instruction) in code.iter().enumerate() {
        if instruction.previous().is_none() {
            let name = stem(instruction.block().as_value());
            let is_in_body = name == "omp.body.continue"
                || [".omp.sections.", "omp.par."].iter().any(|start| name.starts_with(start));
            // The loops that a transformation makes have the blocks of a `for`, and start them with variables of OpenMP's.
            let is_generated = || {
                let mut own = code[index..].iter().copied().filter(|&one| !pointer::is_bookkeeping(one));
                own.next().is_some_and(uses_clause_variable)
            };
            is_generated_body = name == "for.body" && is_generated();
            is_own_block = !is_in_body && OWN_BLOCKS.iter().any(|start| name.starts_with(start));
            match name.as_str() {
                "omp.inner.for.body" => body_start = Some(index),
                "omp.inner.for.inc" => bodies.extend(body_start.take().map(|start| start..index)),
                "for.body" if is_generated_body => body_start = Some(index),
                "for.inc" if is_generated() => bodies.extend(body_start.take().map(|start| start..index)),
                _ if is_own_block => body_start = None,
                _ => {}
            }
            // The number of a `depend` clause's iterations is worked out before its loop.
            if name == "iter.cont" {
                signs.push(block_start);
            }
            block_start = index;
            // The user's code goes on in the block that a construct ends with.
            if is_own_block {
                signs.push(index);
            }
            is_own_block &= ![".end", ".done", ".default", ".exit"].iter().any(|end| name.ends_with(end));
        }
        let uses_variable = uses_clause_variable(instruction);
        if uses_variable && instruction.is(Opcode::LLVMStore) {
            // `reverse` works one counter out from another.
            body_start = is_generated_body.then_some(index + 1);
        }
        // A `scan` keeps its partial results in an array of variable length.
        if has_scan && !signs.is_empty() && instruction.is(Opcode::LLVMAlloca) {
            buffers.insert(instruction);
        }
        let uses_buffer = instruction.address().is_some_and(|address| buffers.contains(&pointer::base(address)));
        if uses_variable || uses_buffer || is_own_block {
            signs.push(index);
        }
    }
    let (Some(&first), Some(&last)) = (signs.iter().min(), signs.last()) else { return HashSet::new() };
    let mut own: HashSet<_> = code[first..=last].iter().copied().collect();
    for instruction in bodies.into_iter().flat_map(|body| &code[body]) {
        own.remove(instruction);
    }
    own
}

/// The operations and calls in a function's `code` that compute with OpenMP's variables, as `it += iv * step` does.
pub fn own_operations<'c>(function: Value<'c>, code: &[Value<'c>]) -> HashSet<Value<'c>> {
    if is_helper(function) {
        return code.iter().copied().collect();
    }
    let mut found: IndexSet<_> = IndexSet::new();
    for &access in code.iter().filter(|one| one.address().and_then(counting_variable).is_some()) {
        found.insert(if access.is(Opcode::LLVMStore) { access.operand(0) } else { access });
    }
    let mut calls: Vec<_> = code.iter().copied().filter(|&one| one.is_call() && uses_clause_variable(one)).collect();
    found.retain(|value| value.is_instruction());

    // The whole of each expression that reads or sets such a variable.
    let mut next = 0;
    while let Some(&value) = found.get_index(next) {
        next += 1;
        found.extend(value.each_user().filter(|&user| is_arithmetic(user)));
        if is_arithmetic(value) {
            calls.extend(value.each_user().filter(|user| user.is_call()));
            found.extend(value.operands().into_iter().filter(|&operand| is_arithmetic(operand)));
        }
    }

    found.into_iter().chain(calls).collect()
}

//! Shared memory, which a loader can neither fill nor know the address of.

use super::described::location;
use super::effects::has_effects;
use super::{Described, Unit};
use crate::diagnostic::Diagnostic;
use crate::ir::sweep::globals_in;
use crate::ir::{Builder, Module, Opcode, Value, pointer};
use crate::lower::Landing;

/// Its address space, on every device.
pub(super) const SPACE: u32 = 3;

const INITIAL_VALUE: &str = "shared memory cannot have an initial value; store to it in the kernel";

fn is_shared(global: &Value) -> bool {
    global.ty().address_space() == SPACE
}

/// The directives that moved a variable to shared memory.
fn moves(landings: &[Landing]) -> impl Iterator<Item = &Landing> {
    landings.iter().filter(|landing| landing.address_space == Some(SPACE))
}

/// The errors for declarations with an initialiser, even of zeros.
pub fn check_initialisers(landings: &[Landing]) -> Vec<Diagnostic> {
    let faults = moves(landings).filter(|landing| landing.has_initialiser);
    faults.map(|landing| landing.origin.error(INITIAL_VALUE)).collect()
}

/// The errors for static objects that do not start as zeros.
pub fn check(unit: &Unit) -> Vec<Diagnostic> {
    let is_filled = |variable: &Value| {
        let is_set = |initialiser: Value| !initialiser.is_null() && initialiser != initialiser.ty().undefined();
        is_shared(variable) && variable.initialiser().is_some_and(is_set)
    };
    let filled: Vec<_> = unit.module.variables().into_iter().filter(is_filled).map(Value::name).collect();
    let faults = moves(unit.landings).filter(|landing| filled.contains(&landing.symbol));
    faults.map(|landing| landing.origin.error(INITIAL_VALUE)).collect()
}

/// The errors for declarations whose constructor writes. Each work-item would run it, over the data of the others.
pub fn check_constructors(unit: &Unit, described: &Described) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for function in unit.module.functions() {
        if !function.instructions().into_iter().any(constructs_shared_object) {
            continue;
        }
        let code = described.function(function).map_or_else(Vec::new, Value::instructions);
        for at in code.into_iter().filter(|&one| constructs_shared_object(one)).filter_map(location) {
            // On any other line, it is a placement `new`.
            let is_here = |landing: &&Landing| {
                let declared = &landing.origin.location;
                declared.line == at.line && declared.file.ends_with(at.file.trim_start_matches("./"))
            };
            let message = "shared memory cannot have an initial value, and this type's constructor gives it one";
            errors.extend(moves(unit.landings).find(is_here).map(|landing| landing.origin.error(message)));
        }
    }
    errors
}

fn constructs_shared_object(call: Value) -> bool {
    if !call.is_call() {
        return false;
    }
    let Some(mut object) = call.arguments().first().copied().map(pointer::base) else { return false };
    // The elements of an array are constructed in a loop.
    if object.is(Opcode::LLVMPHI) {
        object = pointer::base(object.operand(0));
    }
    if !object.is_variable() || !is_shared(&object) {
        return false;
    }
    let name = call.callee().name();
    let is_constructor = ["C1E", "C2E", "C1I", "C2I"].iter().any(|sign| name.contains(sign));
    is_constructor && has_effects(pointer::plain(call.callee()))
}

/// Takes out the initial values that only the language gave, and the constants that hold a shared address.
pub fn settle(module: &Module) {
    for variable in module.variables() {
        let Some(initialiser) = variable.initialiser() else { continue };
        // These are the zeros that C gives any static object.
        if is_shared(&variable) && initialiser.is_null() {
            variable.set_initialiser(variable.value_type().undefined());
        }
        // Clang initialises a local struct that points to a static array by copying a constant.
        let mut named = Vec::new();
        globals_in(initialiser, &mut named);
        if variable.name().starts_with("__const.") && named.iter().any(is_shared) {
            let users = pointer::derived([variable]).into_iter().flat_map(Value::users);
            for copy in users.filter(|user| user.calls("llvm.memcpy.")).collect::<Vec<_>>() {
                Builder::before(copy).store(initialiser, copy.operand(0)).set_alignment(variable.alignment().max(1));
                copy.erase();
            }
        }
    }
}

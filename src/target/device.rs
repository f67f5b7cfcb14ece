//! The checks and finishing steps that all devices share.

use super::unit::is_kernel;
use super::{Device, Language, Unit, entry};
use crate::diagnostic::Diagnostic;
use crate::ir::sweep::{globals_in, globals_used_by};
use crate::ir::{Builder, Linkage, Module, Opcode, Value, pointer};
use crate::lower::Landing;
use std::collections::HashSet;

/// The address space of shared memory, on every device.
const SHARED_SPACE: u32 = 3;

const CONSTRUCTORS: &str = "llvm.global_ctors";

/// The ways in which the standard libraries give up, besides `std::__throw_…`.
#[rustfmt::skip]
const FATAL: &[&str] = &[
    "abort", "__assert_fail", "__cxa_allocate_exception", "__cxa_throw", "__cxa_pure_virtual", "_ZSt9terminatev",
    "_ZSt21__glibcxx_assert_failPKciS0_S0_",
];

pub fn check(unit: &Unit) -> Vec<Diagnostic> {
    let is_filled = |variable: &Value| {
        let is_set = |initialiser: Value| !initialiser.is_null() && initialiser != initialiser.ty().undefined();
        variable.ty().address_space() == SHARED_SPACE && variable.initialiser().is_some_and(is_set)
    };
    let filled: Vec<_> = unit.module.variables().into_iter().filter(is_filled).map(Value::name).collect();
    let moves = unit.landings.iter().filter(|landing| landing.path == "llvm::variable::address_space");
    let message = "shared memory cannot have an initial value; store to it in the kernel";
    moves.filter(|landing| filled.contains(&landing.symbol)).map(|landing| landing.origin.error(message)).collect()
}

pub fn finish(module: &Module, device: &Device, landings: &[Landing], language: Language) -> Result<(), String> {
    trap_on_fatal_errors(module);
    entry::make_entry_points(module, device);
    if language != Language::Sycl {
        drop_host_code(module, landings);
    }
    settle_shared_memory(module);
    module.run_module_passes(c"globaldce");
    module.verify()
}

/// A loader can neither fill shared memory nor know where it is.
fn settle_shared_memory(module: &Module) {
    let is_shared = |global: &Value| global.ty().address_space() == SHARED_SPACE;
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

/// A device has nothing to throw to, so `std::array::at` and `assert` trap.
fn trap_on_fatal_errors(module: &Module) {
    let is_fatal = |name: String| FATAL.contains(&&*name) || name.starts_with("_ZSt") && name.contains("__throw_");
    let fatal =
        module.functions().into_iter().filter(|function| function.is_declaration() && is_fatal(function.name()));
    let fatal: Vec<_> = fatal.collect();
    let is_fatal_call = |one: &Value| one.is(Opcode::LLVMCall) && fatal.contains(&one.callee());
    let blocks = module.functions().into_iter().flat_map(Value::blocks);
    for call in blocks.filter_map(|block| block.instructions().into_iter().find(is_fatal_call)) {
        let trap = Builder::before(call).call(module.intrinsic("llvm.trap", &[]), &[]);
        // What follows would make the exception, which takes more of the library.
        let rest: Vec<_> =
            std::iter::successors(trap.next(), |one| one.next()).filter(|one| !one.is_terminator()).collect();
        rest.into_iter().rev().for_each(Value::erase);
    }
}

fn reachable<'c>(mut pending: Vec<Value<'c>>) -> HashSet<Value<'c>> {
    let mut seen = HashSet::new();
    while let Some(global) = pending.pop() {
        if seen.insert(global) {
            globals_used_by(global, &mut pending);
        }
    }
    seen
}

/// Leaves out the functions that no kernel uses and no directive is on, so that a file can hold its `main` too.
fn drop_host_code(module: &Module, landings: &[Landing]) {
    let functions = module.functions();
    let kernels: Vec<_> = functions.iter().copied().filter(|&function| is_kernel(function)).collect();
    if kernels.is_empty() {
        return;
    }
    let used = reachable(kernels);
    let initialises = |entry: &Value| {
        reachable(vec![entry.operand(1)])
            .iter()
            .any(|one| one.is_variable() && !one.is_read_only() && used.contains(one))
    };
    if !module.list(CONSTRUCTORS).iter().any(initialises) {
        module.set_list(CONSTRUCTORS, &[]);
    }
    let marked: HashSet<_> = landings.iter().map(|landing| &*landing.symbol).collect();
    let is_unused = |function: &Value| !used.contains(function) && !marked.contains(&*function.name());
    for function in functions.into_iter().filter(|function| !function.is_declaration()).filter(is_unused) {
        function.set_linkage(Linkage::LLVMInternalLinkage);
        function.leave_comdat();
    }
}

//! The finishing steps that all devices share.

use super::effects::reachable;
use super::unit::is_kernel;
use super::{Device, Language, entry, shared};
use crate::ir::{Builder, Linkage, Module, Opcode, Value};
use crate::lower::Landing;
use std::collections::HashSet;

/// The ways in which the standard libraries give up, besides `std::__throw_…`.
#[rustfmt::skip]
const FATAL: &[&str] = &[
    "abort", "__assert_fail", "__cxa_allocate_exception", "__cxa_throw", "__cxa_pure_virtual", "_ZSt9terminatev",
    "_ZSt21__glibcxx_assert_failPKciS0_S0_",
];

pub fn finish(module: &Module, device: &Device, landings: &[Landing], language: Language) -> Result<(), String> {
    trap_on_fatal_errors(module);
    entry::make_entry_points(module, device);
    if language != Language::Sycl {
        drop_host_code(module, landings);
    }
    shared::settle(module);
    module.run_module_passes(c"globaldce");
    module.verify()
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

/// Leaves out the functions that no kernel uses and no directive is on, so that a file can hold its `main` too.
fn drop_host_code(module: &Module, landings: &[Landing]) {
    let functions = module.functions();
    let kernels: Vec<_> = functions.iter().copied().filter(|&function| is_kernel(function)).collect();
    if kernels.is_empty() {
        return;
    }
    let used = reachable(kernels);
    let marked: HashSet<_> = landings.iter().map(|landing| &*landing.symbol).collect();
    let is_unused = |function: &Value| !used.contains(function) && !marked.contains(&*function.name());
    for function in functions.into_iter().filter(|function| !function.is_declaration()).filter(is_unused) {
        function.set_linkage(Linkage::LLVMInternalLinkage);
        function.leave_comdat();
    }
}

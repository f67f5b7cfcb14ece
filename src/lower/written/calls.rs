//! The calls that the user wrote.

use super::{Access, LeftOff, Verdict, Written, abi, is_named, mangling};
use crate::ir::{Opcode, Value, pointer};

/// The starts of the names of the library functions that clang calls for an operator, as it would call the user's.
const OPERATOR_HELPERS: &[&str] = &["__mul", "__div", "__atomic_", "__cxa_"];

/// Whether a virtual call looks like that of a destructor. That takes only `this` and gives nothing. On Arm and
/// WebAssembly it gives `this` back, and on Microsoft's ABI it also takes a flag.
fn may_destroy(call: Value) -> bool {
    let count = call.arguments().len();
    let is_freed = |user: Value| user.is_call() && !mangling::is_users_symbol(&user.callee().name());
    call.ty().is_void() && count <= 1 || call.ty().is_pointer() && count <= 2 && call.each_user().all(is_freed)
}

impl<'c> Written<'c> {
    /// Whether the source names the function, or gives the pointer, that a call goes to. Constructors and destructors
    /// do not count, since most of their calls are implied.
    pub fn call(&self, call: Value<'c>) -> Verdict {
        if self.expansions.contains(&call) {
            return Ok(());
        }
        if self.body(call.function()).openmp.contains(&call) {
            return Err(LeftOff::OpenMp);
        }
        // Clang names the result of each call expression, and not that of the `atexit` for a static local.
        let is_expression = call.ty().is_void() || is_named(call, &["call"]);
        let is_of_coroutine =
            call.arguments().into_iter().take(2).any(|one| is_named(pointer::base(one), &["__promise"]));
        let callee = pointer::plain(call.callee());
        let is_users = if callee.is_global() {
            let name = callee.name();
            let is_library = name.starts_with("__")
                && !call.ty().is_void()
                && !OPERATOR_HELPERS.iter().any(|start| name.starts_with(start));
            is_library
                || mangling::is_users_symbol(&name)
                    && !mangling::is_structor(&name)
                    && !mangling::is_new_or_delete(&name)
        } else {
            !(self.is_virtual(call) && may_destroy(call))
        };
        if is_users && is_expression && !is_of_coroutine { Ok(()) } else { Err(LeftOff::Invented) }
    }

    fn is_virtual(&self, call: Value<'c>) -> bool {
        let callee = pointer::plain(call.callee());
        match callee.opcode() {
            Some(Opcode::LLVMLoad) => self.access(callee) != Access::Value && !self.is_reference(callee),
            Some(Opcode::LLVMPHI | Opcode::LLVMSelect) => !is_named(callee, &["cond"]),
            Some(Opcode::LLVMExtractValue) => true,
            _ => callee.calls("llvm.load.relative"),
        }
    }

    /// For a promise about the targets of an indirect call.
    pub fn call_through_pointer(&self, call: Value<'c>) -> Verdict {
        if self.is_virtual(call) { Err(LeftOff::VirtualCall) } else { Ok(()) }
    }

    /// For a promise about the result of a call.
    pub fn call_result(&self, call: Value<'c>) -> Verdict {
        self.call(call)?;
        if self.expansions.contains(&call) { Ok(()) } else { abi::result(call) }
    }

    /// For a promise about all the memory that a call touches.
    pub fn call_accesses(&self, call: Value<'c>) -> Verdict {
        if call.calls("llvm.mem") {
            return Ok(());
        }
        self.call(call)?;
        if abi::passes_memory(call) { Err(LeftOff::InMemory) } else { Ok(()) }
    }
}

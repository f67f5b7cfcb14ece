//! All that lets LLVM free a value. Each first expires the handles of what can go, as [`super::liveness`] requires.

use super::{Block, Module, Opcode, Value, liveness};
use crate::llvm;
use crate::release::Feature;
use indexmap::IndexSet;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::error::{LLVMErrorRef, LLVMGetErrorMessage};
use inkwell::llvm_sys::linker::LLVMLinkModules2;
use inkwell::llvm_sys::transforms::pass_builder::*;
use std::ffi::CStr;
use std::ptr::null_mut;

fn expire<'c>(values: impl IntoIterator<Item = Value<'c>>) {
    liveness::expire(values.into_iter().map(Value::raw).collect::<Vec<_>>());
}

/// The expressions and aggregates that are made of some values, at any depth. They live only while those do.
fn constants_of<'c>(values: &[Value<'c>]) -> IndexSet<Value<'c>> {
    let users = |value: Value<'c>| value.each_user().filter(|user| user.is_constant() && !user.is_global());
    let named = values.iter().filter(|value| value.is_constant() || value.is_block());
    let (mut found, mut next) = (IndexSet::from_iter(named.copied().flat_map(users)), 0);
    while let Some(&constant) = found.get_index(next) {
        next += 1;
        found.extend(users(constant));
    }
    found
}

/// The constants with operands that some values name, at any depth. A pass frees those of a global that it erases.
fn aggregates_in<'c>(values: &[Value<'c>]) -> IndexSet<Value<'c>> {
    let is_aggregate = |one: &Value| one.is_constant() && !one.is_global() && one.operand_count() > 0;
    let inside = |value: Value<'c>| value.operands().into_iter().filter(is_aggregate);
    let (mut found, mut next) = (IndexSet::from_iter(values.iter().copied().flat_map(inside)), 0);
    while let Some(&constant) = found.get_index(next) {
        next += 1;
        found.extend(inside(constant));
    }
    found
}

/// What goes with a global: a function's parameters and code, and the global itself.
fn parts(global: Value) -> Vec<Value> {
    if !global.is_function() {
        return vec![global];
    }
    let blocks = global.blocks().into_iter().map(Block::as_value).collect();
    [vec![global], global.parameters(), blocks, global.instructions()].concat()
}

/// Runs `work`, which may free any part of the globals that `list` gives. Those that are left keep their handles.
fn rewriting<'c, T>(list: impl Fn() -> Vec<Value<'c>>, work: impl FnOnce() -> T) -> T {
    let read = || {
        let parts: Vec<_> = list().into_iter().flat_map(parts).collect();
        constants_of(&parts).into_iter().chain(aggregates_in(&parts)).chain(parts)
    };
    expire(read());
    let result = work();
    // To read a value renews its handle.
    drop(read());
    result
}

impl Value<'_> {
    pub fn replace_uses(self, new: Self) {
        assert!(self.ty() == new.ty() && self != new);
        let constants = constants_of(&[self]);
        assert!(constants.is_empty() || (new.is_constant() || new.is_block()) && !constants.contains(&new));
        let had_constants = !constants.is_empty();
        expire(constants);
        // SAFETY: the types agree, and constants get only a constant. LLVM may free those, and they have expired.
        unsafe { LLVMReplaceAllUsesWith(self.raw(), new.raw()) };
        if had_constants {
            // Most were changed in place, and to read them renews their handles.
            constants_of(&[new]);
        }
    }

    /// Erases an instruction. Any use that is left becomes poison.
    pub fn erase(self) {
        if self.each_user().next().is_some() {
            self.replace_uses(self.ty().poison());
        }
        let instruction = self.raw_if(Self::is_instruction);
        liveness::expire([instruction]);
        // SAFETY: it has no use, and its handles have expired.
        unsafe { LLVMInstructionEraseFromParent(instruction) }
    }

    /// Erases a function or a variable. Any use that is left becomes poison.
    pub fn erase_global(self) {
        // LLVM drops unused constants by itself. Replacing a use in one would copy it, however long it is.
        if self.is_used() {
            self.replace_uses(self.ty().poison());
        }
        let (global, is_function) = (self.raw_if(|one| one.is_function() || one.is_variable()), self.is_function());
        let parts = parts(self);
        expire(constants_of(&parts).into_iter().chain(parts));
        // SAFETY: only unused constants still name it. Their handles have expired, with its own and those of its code.
        unsafe { if is_function { LLVMDeleteFunction(global) } else { LLVMDeleteGlobal(global) } }
    }
}

impl Block<'_> {
    /// Erases blocks of one function, which are empty and which nothing names.
    pub fn erase_all(blocks: &[Self]) {
        let Some(first) = blocks.first() else { return };
        let gone: IndexSet<_> = blocks.iter().copied().collect();
        let phis = first.function().instructions().into_iter().filter(|one| one.is(Opcode::LLVMPHI));
        assert!(phis.flat_map(Value::incoming).all(|(_, from)| !gone.contains(&from)));
        // SAFETY: no phi names them.
        gone.into_iter().for_each(|block| unsafe { block.erase() });
    }

    /// Erases a block that is empty and has no use.
    ///
    /// # Safety
    ///
    /// No phi may name it, which LLVM does not count as a use.
    pub(super) unsafe fn erase(self) {
        assert!(self.first().is_none() && self.as_value().each_user().next().is_none());
        let block = self.raw();
        expire([self.as_value()]);
        // SAFETY: nothing goes with it, and its handles have expired.
        unsafe { LLVMDeleteBasicBlock(block) }
    }
}

/// Runs passes, whose names are always right.
fn with_pass_options(run: impl FnOnce(LLVMPassBuilderOptionsRef) -> LLVMErrorRef) {
    // SAFETY: the options are disposed of after their one use, and an error is consumed once.
    unsafe {
        let options = LLVMCreatePassBuilderOptions();
        let error = run(options);
        LLVMDisposePassBuilderOptions(options);
        assert!(error.is_null(), "{}", CStr::from_ptr(LLVMGetErrorMessage(error)).to_string_lossy());
    }
}

impl<'c> Module<'c> {
    /// Adds what another module has. Declarations here that it defines are erased.
    pub fn link(&self, other: Self) -> Result<(), String> {
        let theirs: Vec<_> = other.globals().into_iter().flat_map(parts).collect();
        let defined = other.globals().into_iter().filter(|one| !one.is_declaration() && !one.is_local());
        let mut names: Vec<_> = defined.map(Value::name).collect();
        if other.globals().iter().any(|one| one.comdat().is_some()) {
            // A comdat that is replaced takes all its members along.
            names.extend(self.globals().into_iter().filter(|one| one.comdat().is_some()).map(Value::name));
        }
        let ours = || {
            names
                .iter()
                .filter_map(|name| self.global(name))
                .filter(|one| !one.is_local() || one.comdat().is_some())
                .collect()
        };
        // Before LLVM 21, the linker frees each array of the context that nothing uses.
        expire(
            liveness::arrays(self.context()).into_iter().map(Value::new).filter(|one| one.is_array() && !one.is_used()),
        );
        expire(constants_of(&theirs).into_iter().chain(theirs));
        // SAFETY: the linker frees the other module, which is taken by value, and the globals here that it replaces.
        // The handles of all their parts have expired.
        let link = || unsafe { LLVMLinkModules2(self.raw(), other.raw()) };
        let (failed, report) = rewriting(ours, || self.owner().catching(link));
        if failed == 0 { Ok(()) } else { Err(report) }
    }

    /// In older releases, that also erases the calls of `llvm.dbg.…`.
    pub fn discard_debug_information(&self) {
        let calls: Vec<_> = self.instructions().filter(|one| one.calls("llvm.dbg.")).collect();
        calls.into_iter().for_each(Value::erase);
        self.inkwell().strip_debug_info();
    }

    /// Makes all atomic operations plain ones.
    pub fn lower_atomics(&self) {
        let has_hyphen = llvm::release().has(Feature::LowerAtomicHyphen);
        self.run_module_passes(if has_hyphen { c"function(lower-atomic)" } else { c"function(loweratomic)" });
    }

    /// Runs optional passes, which change nothing outside a function.
    pub fn run_passes(&self, function: Value<'c>, passes: &CStr) {
        let raw = function.raw_if(|one| one.is_function() && !one.is_declaration());
        // SAFETY: passes over a function free only its code, which has expired, and need no target machine.
        let run = |options| unsafe { LLVMRunPassesOnFunction(raw, passes.as_ptr(), null_mut(), options) };
        rewriting(|| vec![Value::new(raw)], || with_pass_options(run));
    }

    pub fn run_module_passes(&self, passes: &CStr) {
        // SAFETY: all values of the module have expired, and the passes need no target machine.
        let run = |options| unsafe { LLVMRunPasses(self.raw(), passes.as_ptr(), null_mut(), options) };
        rewriting(|| self.globals(), || with_pass_options(run));
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Builder, Context};
    use super::*;
    use std::panic::{AssertUnwindSafe, catch_unwind};

    const TEXT: &str = "@table = global [2 x i32] zeroinitializer
        define i32 @f(i32 %x) {
          %dead = add i32 %x, 1
          %read = load i32, ptr getelementptr (i8, ptr @table, i64 4)
          %sum = add i32 %x, %read
          ret i32 %sum
        }";

    fn with_code(test: impl for<'c> Fn(&Module<'c>, Value<'c>, &[Value<'c>])) {
        let context = Context::create();
        let module = Module::parse(&context, TEXT.as_bytes()).unwrap();
        let function = module.function("f").unwrap();
        test(&module, function, &function.instructions());
    }

    fn panics<T>(work: impl FnOnce() -> T) -> bool {
        catch_unwind(AssertUnwindSafe(work)).is_err()
    }

    #[test]
    fn an_erased_instruction_cannot_be_read_or_built_before() {
        with_code(|_, _, code| {
            let (builder, ty) = (Builder::before(code[0]), code[0].ty());
            code[0].erase();
            assert!(panics(|| code[0].name()) && panics(|| builder.alloca(ty)));
            assert_eq!(code[1].name(), "read");
        });
    }

    #[test]
    fn an_erased_function_takes_its_code_and_parameters_along() {
        with_code(|_, function, code| {
            let (parameter, block) = (function.parameters()[0], function.entry());
            function.erase_global();
            assert!(panics(|| code[2].name()) && panics(|| parameter.name()) && panics(|| block.first()));
        });
    }

    #[test]
    fn an_erased_variable_takes_the_constants_that_name_it_along() {
        with_code(|module, _, code| {
            let address = code[1].operand(0);
            let wrapped = address.to_metadata();
            module.variable("table").unwrap().erase_global();
            assert!(panics(|| address.ty()) && panics(|| wrapped.to_value()));
        });
    }

    #[test]
    fn what_passes_leave_keeps_its_handle() {
        for is_whole in [false, true] {
            with_code(|module, function, code| {
                if is_whole {
                    module.run_module_passes(c"function(dce)")
                } else {
                    module.run_passes(function, c"dce")
                }
                assert!(panics(|| code[0].name()));
                assert_eq!([function, code[2]].map(Value::name), ["f", "sum"]);
            });
        }
    }

    #[test]
    fn linking_frees_the_other_module_and_keeps_the_handles_of_this_one() {
        with_code(|module, function, _| {
            let other = module.parse_beside("define internal void @unused() { ret void }").unwrap();
            let theirs = other.functions()[0];
            module.link(other).unwrap();
            assert!(panics(|| theirs.name()));
            assert_eq!(function.name(), "f");
        });
    }

    #[test]
    fn aggregates_that_passes_and_the_linker_may_free_expire() {
        with_code(|module, _, _| {
            let other = module.parse_beside("@dead = internal global { i32, i8 } { i32 1, i8 2 }").unwrap();
            let initialiser = other.variables()[0].initialiser().unwrap();
            other.run_module_passes(c"globaldce");
            let array = module.pointer(0).constant_array(&[module.pointer(0).null(), module.pointer(0).poison()]);
            module.link(other).unwrap();
            assert!(panics(|| initialiser.ty()) && panics(|| array.ty()));
        });
    }

    #[test]
    fn values_outlive_the_handle_of_their_module() {
        with_code(|module, _, _| {
            let function = module.parse_beside("declare void @g()").unwrap().functions()[0];
            assert_eq!(function.name(), "g");
        });
    }

    #[test]
    fn users_can_be_erased_while_they_are_read() {
        with_code(|_, function, code| {
            let mut users = function.parameters()[0].each_user();
            assert!(users.next() == Some(code[2]));
            code[0].erase();
            assert!(users.next().is_none());
        });
    }
}

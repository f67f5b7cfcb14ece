//! Takes the carriers out again, so that they cost nothing at run time.

use super::Lowering;
use super::marks::Mark;
use super::subjects::guard_after;
use crate::carrier::{MARK, Payload, Site};
use crate::ir::{Builder, Module, Opcode, Value, edit, pointer};
use indexmap::IndexSet;

/// Erases instructions, and what was computed only for them.
fn erase_with_operands(instructions: IndexSet<Value>) {
    let mut pending = instructions;
    while let Some(instruction) = pending.pop() {
        let operands = instruction.operands();
        instruction.erase();
        let is_dead = |one: &Value| {
            let is_pure = one.is_cast()
                || one.is(Opcode::LLVMGetElementPtr)
                || one.is_plain_load()
                || one.calls("llvm.threadlocal.address");
            one.is_instruction() && is_pure && one.each_user().next().is_none()
        };
        pending.extend(operands.into_iter().filter(is_dead));
    }
}

/// Whether a mark stands on a local that the rewriter declared for it.
fn is_on_own_local(mark: &Mark) -> bool {
    let is_never_read = || {
        let is_store = |user: Value| user.is(Opcode::LLVMStore) && user.operand(0).is_constant();
        let pointers = pointer::derived([mark.object]);
        pointers
            .iter()
            .flat_map(|one| one.each_user())
            .all(|user| pointers.contains(&user) || is_store(user) || pointer::is_bookkeeping(user))
    };
    mark.object.is(Opcode::LLVMAlloca)
        && match &mark.tag.payload {
            Payload::Copy(_) | Payload::Forced | Payload::Operand | Payload::Twin(_) => false,
            Payload::Directive(_, Site::Parameter { .. } | Site::Variable { .. }) => false,
            Payload::Directive(_, Site::Module) => mark.object.allocated_type().bits() == Some(8) && is_never_read(),
            _ => true,
        }
}

/// Makes `if (false) {} else STATEMENT` the statement alone.
fn remove_guard(guard: Value) {
    let [empty, statement] = guard.block().successors()[..] else { return };
    Builder::before(guard).jump(statement);
    guard.erase();
    let end = empty.successors();
    empty.erase();
    for mut end in end {
        // After a statement that always jumps away, only the guard led on.
        if let ([], [next]) = (&end.predecessors()[..], &end.successors()[..])
            && end.first() == Some(end.terminator())
            && !next.has_phi()
        {
            std::mem::replace(&mut end, *next).erase();
        }
        edit::join_to_predecessor(end);
    }
    edit::join_to_predecessor(statement);
}

/// Returns whether there were any.
pub fn reset_source_cookies(module: &Module) -> bool {
    let start = module.node(&[module.integer(64).constant(1).to_metadata()]);
    let calls = module.instructions().filter(|one| one.metadata("srcloc").is_some());
    calls.inspect(|call| call.set_metadata("srcloc", Some(start))).count() > 0
}

impl<'c> Lowering<'_, 'c> {
    pub(super) fn remove_carriers(&mut self, marks: &[Mark<'c>]) {
        let is_guarded =
            |mark: &&Mark| matches!(mark.directive(), Some((_, Site::Statement(region))) if region.guarded);
        let guards: IndexSet<_> = marks.iter().filter(is_guarded).filter_map(|mark| guard_after(mark.call?)).collect();
        let locals: IndexSet<_> = marks.iter().filter(|mark| is_on_own_local(mark)).map(|mark| mark.object).collect();
        let hosts: IndexSet<_> = locals.iter().map(|local| local.function()).collect();
        for call in marks.iter().filter_map(|mark| mark.call) {
            if !call.ty().is_void() {
                call.replace_uses(call.operand(0));
            }
            call.erase();
        }
        let mut doomed = locals;
        let mut next = 0;
        while let Some(&one) = doomed.get_index(next) {
            next += 1;
            doomed.extend(one.each_user());
        }
        for one in std::mem::take(&mut self.vanishing) {
            if one.is_call() {
                let call = edit::without_unwinding(one);
                if call.ty().is_sized() {
                    call.replace_uses(call.ty().null());
                }
                doomed.insert(call);
            } else if one.each_user().next().is_none() {
                doomed.insert(one);
            }
        }
        // For a mark that control never reaches, clang still makes the slot.
        let is_slot = |one: &Value| {
            one.is(Opcode::LLVMAlloca) && one.allocated_type().bits() == Some(8) && one.each_user().next().is_none()
        };
        let slots = hosts.into_iter().flat_map(|function| function.entry().instructions()).filter(is_slot);
        doomed.extend(slots.filter(|slot| slot.name().is_empty() || slot.name().starts_with(MARK)));
        erase_with_operands(doomed);
        guards.into_iter().for_each(remove_guard);

        let mut entries = self.module.list(Module::ANNOTATIONS);
        let count = entries.len();
        entries.retain(|entry| self.tags.get(&entry.elements()[1]).is_none_or(Option::is_none));
        if entries.len() < count {
            self.module.set_list(Module::ANNOTATIONS, &entries);
        }
        self.remove_companions(marks);
    }

    fn remove_companions(&mut self, marks: &[Mark<'c>]) {
        let forced: IndexSet<_> =
            marks.iter().filter(|mark| matches!(mark.tag.payload, Payload::Forced)).map(|mark| mark.object).collect();
        let is_ours =
            |function: &Value| ["__umlaut_companion", "__umlaut_key"].iter().any(|name| function.name().contains(name));
        self.module.release(|global| is_ours(&global) || forced.contains(&global));
        self.module.functions().into_iter().filter(is_ours).for_each(|function| self.sweep.offer(function));
    }
}

//! Moves a variable to another address space.
//!
//! Its uses get a cast back to the space that clang wrote them for. Where the target has no such cast, each access is
//! made in the new space, and so the address cannot be passed on.

use crate::ir::sweep::Sweep;
use crate::ir::{Builder, Linkage, Module, Opcode, Value, edit, pointer};
use crate::lower::{Outcome, architecture};
use indexmap::IndexSet;

/// Gives the variable that takes the place of `old`.
pub fn move_variable<'c>(module: &Module<'c>, sweep: &mut Sweep<'c>, old: Value<'c>, space: u32) -> Outcome<Value<'c>> {
    let has_cast = architecture::has_cast(module, space);
    if !has_cast {
        check_uses(module, old, space)?;
    }
    let new = module.add_variable("", pointer::object_type(old).unwrap_or(old.ty()), space);
    if !has_cast {
        access_directly(module, old, new);
    }
    if old.is_variable() {
        replace_global(sweep, old, new);
    } else {
        replace_local(old, new);
    }
    Ok(new)
}

/// Whether a variable is used only in ways that [`access_directly`] can follow.
fn check_uses<'c>(module: &Module<'c>, variable: Value<'c>, space: u32) -> Outcome {
    let is_register = architecture::holds_registers(module, space);
    let mut pending = vec![variable];
    while let Some(address) = pending.pop() {
        for user in address.each_user() {
            let accessed = if user.is(Opcode::LLVMStore) { user.operand(0) } else { user };
            if user.calls("llvm.lifetime.") || user.is_constant() && pointer::is_only_listed(user) {
                continue;
            }
            if is_register && (user.address().is_none() || Some(accessed.ty()) != pointer::object_type(variable)) {
                return Err(format!(
                    "moves this variable to address space {space}, where it can only be read and set whole"
                ));
            }
            if user.is(Opcode::LLVMGetElementPtr) || user.is(Opcode::LLVMAddrSpaceCast) {
                pending.push(user);
            } else if !is_copy(user)
                && (user.address() != Some(address)
                    || user.operands().iter().filter(|&&one| one == address).count() > 1)
            {
                return Err(format!(
                    "moves this variable to address space {space}, which the target has no cast from, but its address is used"
                ));
            }
        }
    }
    Ok(())
}

fn is_copy(user: Value) -> bool {
    user.calls("llvm.memcpy.p") || user.calls("llvm.memmove.p") || user.calls("llvm.memset.p")
}

/// Makes each access at or inside `old` one at the same offset from `new`.
fn access_directly<'c>(module: &Module<'c>, old: Value<'c>, new: Value<'c>) {
    let mut pending = vec![(old, new)];
    let mut replaced = Vec::new();
    while let Some((old, new)) = pending.pop() {
        for user in old.each_user().collect::<IndexSet<_>>() {
            if user.is(Opcode::LLVMAddrSpaceCast) {
                pending.push((user, new));
            } else if user.is(Opcode::LLVMGetElementPtr) {
                let (ty, indices) = (user.source_type(), &user.operands()[1..]);
                let gep = if user.is_constant() {
                    new.constant_gep(ty, indices)
                } else {
                    Builder::before(user).gep(ty, new, indices)
                };
                pending.push((user, gep));
            } else {
                if user.address().is_some() || is_copy(user) {
                    edit::replace_pointer(module, user, old, new);
                }
                continue;
            }
            replaced.extend(Some(user).filter(|user| user.is_instruction()));
        }
    }
    replaced.into_iter().rev().for_each(Value::erase);
}

fn replace_global<'c>(sweep: &mut Sweep<'c>, old: Value<'c>, new: Value<'c>) {
    let name = old.name();
    new.imitate(old);
    old.replace_uses(new.cast_pointer(old.ty()));
    sweep.erase(old);
    new.set_name(&name);
    if new.is_declaration() {
        sweep.offer(new);
    }
}

fn replace_local<'c>(old: Value<'c>, new: Value<'c>) {
    new.set_name(&format!(
        "{}.{}",
        old.function().name(),
        Some(old.name()).filter(|name| !name.is_empty()).unwrap_or("local".into())
    ));
    new.set_linkage(Linkage::LLVMInternalLinkage);
    new.set_initialiser(new.value_type().undefined());
    new.set_alignment(old.alignment());
    new.take_metadata(old);
    for user in old.users() {
        match user.is(Opcode::LLVMAddrSpaceCast) {
            // Most targets can only cast to and from their generic space.
            true if user.ty() == new.ty() => edit::replace(user, new),
            true => user.set_operand(0, new),
            false if user.calls("llvm.lifetime.") => user.erase(),
            false => {}
        }
    }
    if old.each_user().next().is_some() {
        // An instruction, since SPIR-V has no such constant. The builder would fold a cast of the global itself.
        let builder = Builder::before(old.function().after_allocas());
        let stand_in = builder.load(new.ty(), old);
        let cast = builder.cast(Opcode::LLVMAddrSpaceCast, stand_in, old.ty());
        edit::replace(stand_in, new);
        old.replace_uses(cast);
    }
    old.erase();
}

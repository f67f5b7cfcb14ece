//! Changes to control flow that LLVM's C API lacks.

use super::{Block, Builder, Module, Opcode, Slot, Value};
use std::collections::HashMap;

/// Puts `new` in the place of an instruction, with its name.
pub fn replace<'c>(old: Value<'c>, new: Value<'c>) {
    let name = old.name();
    if !old.ty().is_void() {
        old.replace_uses(new);
    }
    old.erase();
    if new.is_instruction() && new.name().is_empty() {
        new.set_name(&name);
    }
}

/// Gives an access or a block copy a pointer in another address space, in the place of one of its operands.
pub fn replace_pointer<'c>(module: &Module<'c>, user: Value<'c>, old: Value<'c>, new: Value<'c>) {
    for (index, operand) in (0..).zip(user.operands()) {
        if operand == old {
            user.set_operand(index, new);
        }
    }
    if user.is_call() {
        // The intrinsic is overloaded on the types of its pointers and its length.
        let (name, arguments) = (user.callee().name(), user.arguments());
        let overloaded = if user.calls("llvm.memset") { &[0, 2][..] } else { &[0, 1, 2] };
        let types: Vec<_> = overloaded.iter().map(|&index| arguments[index].ty()).collect();
        let callee = module.intrinsic(&name, &types);
        replace(user, Builder::before(user).call(callee, &arguments));
    }
}

/// Makes the phis after `from` name `to`, which is empty, and leaves the branches to `from` as they are.
fn hand_over_phis<'c>(from: Block<'c>, to: Block<'c>) {
    // Replacing a block renames it in the phis of its successors, and an empty block has none.
    from.as_value().replace_uses(to.as_value());
    to.as_value().replace_uses(from.as_value());
}

/// Moves an instruction and those after it to a new block. The old block is left without a terminator.
pub fn split_before(first: Value) -> Block {
    let (head, tail) = (first.block(), first.block().add_after());
    hand_over_phis(head, tail);
    let builder = Builder::at_end(tail);
    std::iter::successors(Some(first), |one| one.next())
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|one| builder.take(one));
    // In a loop of one block, the edge back now starts in the new block, and the phis must say so.
    let phis = std::iter::successors(head.first(), |one| one.next()).take_while(|one| one.is(Opcode::LLVMPHI));
    for old in phis.collect::<Vec<_>>() {
        if old.incoming().iter().any(|&(_, from)| from == head) {
            let new = Builder::before(old).copy(old);
            for (value, from) in old.incoming() {
                new.add_incoming(value, if from == head { tail } else { from });
            }
            replace(old, new);
        }
    }
    tail
}

/// Moves the instructions after one that is no terminator to a new block, and jumps there.
pub fn split_after(last: Value) -> Block {
    let rest = split_before(last.next().expect("a terminator follows any other instruction"));
    Builder::at_end(last.block()).jump(rest);
    rest
}

/// Joins a block to its only predecessor, if that leads nowhere else and its branch has no metadata to lose.
pub fn join_to_predecessor(block: Block) {
    let [previous] = block.predecessors()[..] else { return };
    let branch = previous.terminator();
    let is_plain = previous.successors().len() == 1 && branch.is(Opcode::LLVMBr) && !branch.has_metadata();
    if !is_plain || previous == block || block.has_phi() || block.as_value().users().len() > 1 {
        return;
    }
    previous.terminator().erase();
    block.as_value().replace_uses(previous.as_value());
    let builder = Builder::at_end(previous);
    block.instructions().into_iter().for_each(|one| builder.take(one));
    // SAFETY: only the phis of its successors named it, and replacing its uses has changed those.
    unsafe { block.erase() }
}

/// Turns an `invoke` of something that cannot unwind into a call. Its landing pad must have no phi, as clang's have not.
pub fn without_unwinding(call: Value) -> Value {
    if !call.is(Opcode::LLVMInvoke) {
        return call;
    }
    let (builder, next) = (Builder::before(call), call.block().successors()[0]);
    let plain = builder.call_like(call, &[], None);
    builder.jump(next);
    replace(call, plain);
    join_to_predecessor(next);
    plain
}

/// Makes a function `alwaysinline`, whatever clang has said of it.
pub fn force_inlining<'c>(module: &Module<'c>, function: Value<'c>) {
    ["noinline", "optnone"].iter().for_each(|keyword| function.remove_attribute(Slot::Function, keyword));
    function.add_attribute(Slot::Function, module.keyword("alwaysinline", 0));
}

/// Replaces a direct call by a copy of the callee's body, and gives the new instructions.
///
/// LLVM's inliner would also work through the user's `alwaysinline` functions, and refuses a callee with other target
/// features. The callee must not write to a `byval` parameter.
pub fn inline(call: Value) -> Vec<Value> {
    let call = without_unwinding(call);
    let (callee, head) = (call.callee(), call.block());
    let blocks = callee.blocks();
    let is_straight = blocks.len() == 1 && blocks[0].terminator().is(Opcode::LLVMRet);
    let mut copies: HashMap<_, _> = callee.parameters().into_iter().zip(call.arguments()).collect();
    let mut places = HashMap::from([(blocks[0], head)]);
    let tail = (!is_straight).then(|| split_before(call));
    for pair in blocks.windows(2) {
        places.insert(pair[1], places[&pair[0]].add_after());
    }
    copies.extend(places.iter().map(|(old, new)| (old.as_value(), new.as_value())));

    let (mut made, mut results) = (Vec::new(), Vec::new());
    for block in &blocks {
        let builder = if is_straight { Builder::before(call) } else { Builder::at_end(places[block]).at_line_of(call) };
        for old in block.instructions() {
            let source = old.is_cast().then(|| copies.get(&old.operand(0))).flatten().filter(|one| one.is_constant());
            if old.is(Opcode::LLVMRet) {
                results.extend(old.operands().first().map(|&value| (value, places[block])));
                tail.map(|tail| builder.jump(tail));
            } else if let Some((&constant, opcode)) = source.zip(old.opcode()) {
                // An operand that must be constant may have been widened on the way.
                copies.insert(old, builder.cast(opcode, constant, old.ty()));
            } else {
                let is_static = old.is(Opcode::LLVMAlloca) && old.operand(0).is_constant();
                let entry = is_static.then(|| call.function().entry().first()).flatten();
                let new = entry.map_or_else(|| builder.copy(old), |first| Builder::before(first).copy(old));
                new.take_source_position(call);
                new.set_name(&old.name());
                copies.insert(old, new);
                made.push((old, new));
            }
        }
    }
    let copy_of = |value| copies.get(&value).copied().unwrap_or(value);
    for &(old, new) in &made {
        if old.is(Opcode::LLVMPHI) {
            old.incoming().into_iter().for_each(|(value, from)| new.add_incoming(copy_of(value), places[&from]));
        } else {
            (0..).zip(old.operands()).for_each(|(index, operand)| new.set_operand(index, copy_of(operand)));
        }
    }
    match results[..] {
        [] => call.erase(),
        [(value, _)] => replace(call, copy_of(value)),
        _ => {
            let phi = Builder::before(call).phi(call.ty());
            results.into_iter().for_each(|(value, from)| phi.add_incoming(copy_of(value), from));
            replace(call, phi);
        }
    }
    made.into_iter().map(|(_, new)| new).collect()
}

/// Replaces an indirect call by direct calls of `targets`, chosen by comparing. The last is called without a test.
pub fn promote<'c>(call: Value<'c>, targets: &[Value<'c>]) {
    let (pointer, mut test) = (call.callee(), call.block());
    let edges = call.is(Opcode::LLVMInvoke).then(|| test.successors());
    let rest = split_before(call);
    let phi = (!call.ty().is_void() && !call.is_must_tail()).then(|| Builder::before(call).phi(call.ty()));
    for (index, &target) in targets.iter().enumerate() {
        let (target, mut block) = (target.cast_pointer(pointer.ty()), test);
        if index + 1 < targets.len() {
            block = test.add_after();
            let builder = Builder::at_end(test).at_line_of(call);
            test = block.add_after();
            builder.branch(builder.equal(pointer, target), block, test);
        }
        let builder = Builder::at_end(block).at_line_of(call);
        let direct = builder.call_like(call, &[], edges.as_ref().map(|edges| [rest, edges[1]]));
        direct.set_callee(target);
        ["callees", "prof"].into_iter().for_each(|kind| direct.set_metadata(kind, None));
        if call.is_must_tail() {
            builder.ret((!call.ty().is_void()).then_some(direct));
        } else if edges.is_none() {
            builder.jump(rest);
        }
        phi.inspect(|phi| phi.add_incoming(direct, block));
    }
    edges.map(|edges| Builder::before(call).jump(edges[0]));
    match phi {
        Some(phi) => replace(call, phi),
        None => call.erase(),
    }
}

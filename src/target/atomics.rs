//! Builds the atomic operations that OpenCL lacks from those that it has, which are on integers of 32 and 64 bits.

use crate::ir::atomic::{Operation, Ordering};
use crate::ir::spir::SPIR_FUNC;
use crate::ir::{Builder, Module, Opcode, Type, Value, edit};
use crate::llvm;
use crate::release::Feature;

/// The bytes of the narrowest atomic operation.
const WORD: u64 = 4;

/// Replaces each atomic access of 8 or 16 bits, and each `atomicrmw` that SPIR-V has no instruction for.
pub(super) fn expand(module: &Module) {
    let mut has_narrow = false;
    for access in module.instructions().collect::<Vec<_>>() {
        let Some(ty) = access.atomic_type() else { continue };
        let is_narrow = module.size_of(ty) < WORD;
        if is_narrow || access.atomic_operation().is_some_and(|operation| !is_in_spirv(operation)) {
            expand_one(module, access, ty);
        }
        has_narrow |= is_narrow;
    }
    if has_narrow {
        for variable in module.variables() {
            pad_to_words(module, variable);
        }
    }
}

fn is_in_spirv(operation: Operation) -> bool {
    use Operation::*;
    matches!(
        operation,
        LLVMAtomicRMWBinOpXchg
            | LLVMAtomicRMWBinOpAdd
            | LLVMAtomicRMWBinOpSub
            | LLVMAtomicRMWBinOpAnd
            | LLVMAtomicRMWBinOpOr
            | LLVMAtomicRMWBinOpXor
            | LLVMAtomicRMWBinOpMax
            | LLVMAtomicRMWBinOpMin
            | LLVMAtomicRMWBinOpUMax
            | LLVMAtomicRMWBinOpUMin
    )
}

/// Where a value lies in the aligned word that holds it. Devices are little-endian.
struct Field<'c> {
    ty: Type<'c>,
    /// The integer that is as wide as `ty`.
    bits: Type<'c>,
    word: Type<'c>,
    word_address: Value<'c>,
    shift: Value<'c>,
}

impl<'c> Field<'c> {
    fn new(module: &Module<'c>, builder: &Builder<'c>, address: Value<'c>, ty: Type<'c>) -> Self {
        let size = module.size_of(ty);
        let (bits, word) = (module.integer(size as u32 * 8), module.integer(size.max(WORD) as u32 * 8));
        if size >= WORD {
            return Self { ty, bits, word, word_address: address, shift: word.null() };
        }
        let long = module.integer(64);
        let number = builder.cast(Opcode::LLVMPtrToInt, address, long);
        let offset = builder.binary(Opcode::LLVMAnd, number, long.constant((WORD - 1).into()));
        let back = builder.binary(Opcode::LLVMSub, long.null(), offset);
        let shift = builder.binary(Opcode::LLVMMul, builder.cast(Opcode::LLVMTrunc, offset, word), word.constant(8));
        Self { ty, bits, word, word_address: builder.gep(module.integer(8), address, &[back]), shift }
    }

    fn extract(&self, builder: &Builder<'c>, word: Value<'c>) -> Value<'c> {
        let bits = builder.cast(Opcode::LLVMTrunc, builder.binary(Opcode::LLVMLShr, word, self.shift), self.bits);
        builder.cast(Opcode::LLVMBitCast, bits, self.ty)
    }

    /// `word` with `value` in this field.
    fn insert(&self, builder: &Builder<'c>, word: Value<'c>, value: Value<'c>) -> Value<'c> {
        let placed =
            |bits| builder.binary(Opcode::LLVMShl, builder.cast(Opcode::LLVMZExt, bits, self.word), self.shift);
        let others = builder.binary(Opcode::LLVMXor, placed(self.bits.constant(-1)), self.word.constant(-1));
        let kept = builder.binary(Opcode::LLVMAnd, word, others);
        builder.binary(Opcode::LLVMOr, kept, placed(builder.cast(Opcode::LLVMBitCast, value, self.bits)))
    }
}

/// ```text
/// do { seen = *word; own = field of seen; result = ACCESS(&own); } while (!cmpxchg(word, seen, seen with own));
/// ```
fn expand_one<'c>(module: &Module<'c>, access: Value<'c>, ty: Type<'c>) {
    let Some(address) = access.address() else { return };
    let builder = Builder::before(access);
    let field = Field::new(module, &builder, address, ty);
    if access.is(Opcode::LLVMLoad) {
        let word = builder.atomic_load(field.word, field.word_address, access.ordering(), access);
        edit::replace(access, field.extract(&builder, word));
        return;
    }
    let first = builder.atomic_load(field.word, field.word_address, Ordering::LLVMAtomicOrderingMonotonic, access);
    let own = Builder::before(access.function().entry().start()).alloca(ty);
    let head = access.block();
    let tail = edit::split_before(access);
    let retry = head.add_after();
    Builder::at_end(head).at_line_of(access).jump(retry);

    let builder = Builder::at_end(retry).at_line_of(access);
    let seen = builder.phi(field.word);
    builder.store(field.extract(&builder, seen), own);
    let plain = without_atomicity(module, access, own.ty());
    let operands: Vec<_> = access.operands().into_iter().map(|one| if one == address { own } else { one }).collect();
    let result = builder.call(plain, &operands);
    let changed = field.insert(&builder, seen, builder.load(ty, own));
    let found = builder.extract(builder.compare_exchange(field.word_address, seen, changed, access), 0);
    builder.branch(builder.equal(found, seen), tail, retry);
    seen.add_incoming(first, head);
    seen.add_incoming(found, retry);

    edit::replace(access, result);
    edit::inline(result);
    plain.erase_global();
}

/// A function of the operands of `access` that does the same without being atomic, at an address of the type `private`.
fn without_atomicity<'c>(module: &Module<'c>, access: Value<'c>, private: Type<'c>) -> Value<'c> {
    const NAME: &str = "umlaut.not_atomic";
    let ty = |operand: Value<'c>| if Some(operand) == access.address() { private } else { operand.ty() };
    let types: Vec<_> = access.operands().into_iter().map(ty).collect();
    // The pass cannot be kept to one function before LLVM 20, so that gets a module of its own.
    let scratch = module.parse_beside("").expect("the text is valid");
    let function = scratch.declare(NAME, access.ty().function(&types));
    let builder = Builder::at_end(function.add_block());
    let copy = builder.copy(access);
    copy.forget_source_position();
    for (index, parameter) in (0..).zip(function.parameters()) {
        copy.set_operand(index, parameter);
    }
    builder.ret(Some(copy).filter(|copy| !copy.ty().is_void()));
    scratch.lower_atomics();
    module.link(scratch).ok().and_then(|()| module.function(NAME)).expect("nothing else has this name")
}

/// Makes a variable start and end with a word, so that the word around any of its bytes is inside it.
fn pad_to_words<'c>(module: &Module<'c>, variable: Value<'c>) {
    let name = variable.name();
    let Some(initialiser) = variable.initialiser() else { return };
    if variable.is_read_only() || name.starts_with("llvm.") {
        return;
    }
    let (ty, size) = (variable.value_type(), module.size_of(variable.value_type()));
    if variable.alignment() > 0 || size % WORD != 0 {
        variable.set_alignment(variable.alignment().max(WORD as u32));
    }
    if size % WORD == 0 {
        return;
    }
    let padding = module.integer(8).array(WORD - size % WORD);
    let padded_type = module.void().with_fields(&[ty, padding]);
    let padded = module.add_variable("", padded_type, variable.ty().address_space());
    if initialiser == ty.undefined() {
        padded.set_initialiser(padded_type.undefined());
    } else {
        padded.set_initialiser(padded_type.constant_struct(&[initialiser, padding.null()]));
    }
    padded.set_linkage(variable.linkage());
    padded.set_alignment(variable.alignment());
    padded.take_metadata(variable);
    variable.replace_uses(padded);
    variable.erase_global();
    padded.set_name(&name);
}

/// Turns atomic loads and stores into calls of SPIR-V's built-ins. LLVM's back end would write plain ones.
pub(super) fn call_built_ins(module: &Module) {
    let int = module.integer(32);
    for access in module.instructions().collect::<Vec<_>>() {
        let (Some(ty), Some(address)) = (access.atomic_type(), access.address()) else { continue };
        let is_load = access.is(Opcode::LLVMLoad);
        if !is_load && !access.is(Opcode::LLVMStore) {
            if !llvm::release().has(Feature::SpirvCastsForAtomics) {
                access.set_operand(0, Builder::before(access).gep(ty, address, &[module.integer(64).null()]));
            }
            continue;
        }
        let (word, code) = if module.size_of(ty) == WORD { (int, 'i') } else { (module.integer(64), 'l') };
        let space = address.ty().address_space();
        let pointer = if space == 0 { format!("P{code}") } else { format!("PU3AS{space}{code}") };
        let mut arguments = vec![address, int.constant(scope(access)), int.constant(semantics(access.ordering()))];
        let builder = Builder::before(access);
        let (name, result) = if is_load {
            (format!("_Z18__spirv_AtomicLoad{pointer}ii"), word)
        } else {
            let opcode = if ty.is_pointer() { Opcode::LLVMPtrToInt } else { Opcode::LLVMBitCast };
            arguments.push(builder.cast(opcode, access.operand(0), word));
            (format!("_Z19__spirv_AtomicStore{pointer}ii{code}"), module.void())
        };
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
        let built_in = module.declare(&name, result.function(&types));
        built_in.set_convention(SPIR_FUNC);
        let mut value = builder.call(built_in, &arguments);
        if is_load {
            value = builder.cast(if ty.is_pointer() { Opcode::LLVMIntToPtr } else { Opcode::LLVMBitCast }, value, ty);
        }
        edit::replace(access, value);
    }
}

/// SPIR-V's `CrossDevice`, or else `Device`, which covers all narrower scopes.
fn scope(access: Value) -> i128 {
    if access.has_system_scope() { 0 } else { 1 }
}

/// SPIR-V's memory semantics.
fn semantics(ordering: Ordering) -> i128 {
    const WORK_GROUP_AND_GLOBAL_MEMORY: i128 = 0x100 | 0x200;
    match ordering {
        Ordering::LLVMAtomicOrderingAcquire => 0x2 | WORK_GROUP_AND_GLOBAL_MEMORY,
        Ordering::LLVMAtomicOrderingRelease => 0x4 | WORK_GROUP_AND_GLOBAL_MEMORY,
        Ordering::LLVMAtomicOrderingSequentiallyConsistent => 0x10 | WORK_GROUP_AND_GLOBAL_MEMORY,
        _ => 0,
    }
}

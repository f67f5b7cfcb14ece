//! What only some architectures have.

use super::Outcome;
use crate::ir::{Module, Opcode, Slot, TypeKind, Value};

/// The attribute by which `device.hpp` asks for an entry point.
pub const KERNEL: &str = "kernel";

/// The calling conventions of kernels: `ptx_kernel`, `spir_kernel` and `amdgpu_kernel`.
const KERNEL_CONVENTIONS: [u32; 3] = [71, 76, 91];

/// The starts of its triples.
const X86: &[&str] = &["x86_64", "i386", "i486", "i586", "i686"];

/// The prefixes of names that only some architectures know, each with the starts of those architectures' triples.
#[rustfmt::skip]
const ARCHITECTURES: &[(&[&str], &[&str])] = &[
    (&["llvm.x86.", "x86_", "intel_ocl"], X86),
    (&["llvm.nvvm.", "ptx_"], &["nvptx"]),
    (&["llvm.amdgcn.", "llvm.r600.", "amdgpu_"], &["amdgcn", "r600", "spirv64-amd"]),
    (&["llvm.spv."], &["spir"]),
    (&["llvm.aarch64.", "aarch64_"], &["aarch64", "arm64"]),
    (&["llvm.arm.", "arm_"], &["arm", "thumb"]),
    (&["llvm.riscv.", "riscv_"], &["riscv"]),
    (&["llvm.ppc."], &["powerpc", "ppc"]),
    (&["llvm.wasm."], &["wasm"]),
    (&["llvm.s390."], &["s390x", "systemz"]),
    (&["llvm.mips."], &["mips"]),
    (&["llvm.hexagon."], &["hexagon"]),
    (&["llvm.loongarch."], &["loongarch"]),
    (&["llvm.bpf."], &["bpf"]),
    (&["avr_"], &["avr"]),
    (&["msp430_"], &["msp430"]),
    (&["m68k_"], &["m68k"]),
];

/// The starts of triples, each with the address spaces whose pointers it cannot turn into ordinary ones. They are
/// WebAssembly's globals and tables, AVR's program memory, x86's segments, and AMD's region memory and buffers.
const WITHOUT_CASTS: &[(&[&str], &[u32])] =
    &[(&["wasm"], &[1]), (&["avr"], &[1, 2, 3, 4, 5, 6]), (X86, &[256, 257, 258]), (&["amdgcn"], &[2, 7, 8, 9])];

fn starts(text: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| text.starts_with(prefix))
}

pub fn is_kernel(function: Value) -> bool {
    KERNEL_CONVENTIONS.contains(&function.convention()) || function.text_attribute(Slot::Function, KERNEL).is_some()
}

/// Whether all code is run by groups of work-items.
pub fn is_device(module: &Module) -> bool {
    starts(&module.triple(), &["nvptx", "amdgcn", "r600", "spir", "dxil"])
}

/// A back end would die of another's intrinsic or convention.
pub fn check(module: &Module, name: &str) -> Outcome {
    let triple = module.triple();
    match ARCHITECTURES.iter().find(|(names, triples)| starts(name, names) && !starts(&triple, triples)) {
        Some(_) => Err(format!("names '{name}', which the target '{triple}' does not have")),
        None => Ok(()),
    }
}

/// Whether an `addrspacecast` out of this address space gives a pointer to the same object.
pub fn has_cast(module: &Module, space: u32) -> bool {
    let triple = module.triple();
    !WITHOUT_CASTS.iter().any(|(triples, spaces)| starts(&triple, triples) && spaces.contains(&space))
}

/// Whether inline assembly can be compiled, if it is empty and takes a pointer into this address space. Those to AMD's
/// buffers are wider than a register.
pub fn has_assembly(module: &Module, space: u32) -> bool {
    let triple = module.triple();
    let is_buffer = triple.starts_with("amdgcn") && matches!(space, 7..=9);
    !is_buffer && !starts(&triple, &["spir", "dxil", "r600"])
}

/// Whether an access may be marked `nontemporal`. For a load, x86's `useNonTemporalLoad` has no case for other sizes.
pub fn can_stream<'c>(module: &Module<'c>, access: Value<'c>) -> bool {
    // `long double` has 10 bytes, and room for more.
    let is_odd = || {
        module.fixed_size_of(access.ty()).is_some_and(|size| size < 4)
            || access.ty().kind() == TypeKind::LLVMX86_FP80TypeKind
    };
    !(access.is(Opcode::LLVMLoad) && is_odd() && starts(&module.triple(), X86))
}

/// Whether a `nontemporal` access may become an instruction that bypasses the cache. Of scalars, x86 has that for the
/// stores of integers, and with SSE4a of any. One that is aligned like a vector may become a part of one.
pub fn bypasses_cache<'c>(module: &Module<'c>, access: Value<'c>) -> bool {
    let is_store = access.is(Opcode::LLVMStore);
    let ty = if is_store { access.operand(0).ty() } else { access.ty() };
    let has = |feature| {
        access.function().text_attribute(Slot::Function, "target-features").is_some_and(|all| all.contains(feature))
    };
    let is_word = module.fixed_size_of(ty).is_some_and(|size| size >= 4) && (!ty.is_real() || has("+sse4a"));
    !starts(&module.triple(), X86)
        || if is_store { is_word || access.alignment() >= 16 } else { access.alignment() >= 16 && has("+sse4.1") }
}

/// Whether the objects in an address space have no addresses, and can only be read and set as a whole.
pub fn holds_registers(module: &Module, space: u32) -> bool {
    space == 1 && module.triple().starts_with("wasm")
}

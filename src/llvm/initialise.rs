//! The functions that `llvm-c/Target.h` defines inline, for the targets that LLVM was built with.

use super::library;
use std::ffi::{CString, c_int, c_void};
use std::ptr::NonNull;

#[rustfmt::skip]
const TARGETS: &[&str] = &[
    "AArch64", "AMDGPU", "ARC", "ARM", "AVR", "BPF", "CSKY", "DirectX", "Hexagon", "Lanai", "LoongArch", "M68k", "Mips",
    "MSP430", "NVPTX", "PowerPC", "RISCV", "Sparc", "SPIRV", "SystemZ", "VE", "WebAssembly", "X86", "XCore", "Xtensa",
];

const NATIVE: &[&str] = if cfg!(target_arch = "x86_64") { &["X86"] } else { &["AArch64"] };

/// Gives 1 if the library lacks any of the parts.
fn initialise(targets: &[&str], parts: &[&str]) -> c_int {
    let mut lacks = false;
    for name in targets.iter().flat_map(|target| parts.iter().map(move |part| format!("LLVMInitialize{target}{part}")))
    {
        match library::symbol(&CString::new(name).expect("the name has no NUL")) {
            // SAFETY: each of these takes nothing and gives nothing.
            Some(address) => unsafe { std::mem::transmute::<NonNull<c_void>, extern "C" fn()>(address)() },
            None => lacks = true,
        }
    }
    lacks.into()
}

macro_rules! initialisers {
    ($($name:ident: $targets:ident, $parts:expr;)*) => {$(
        // SAFETY: no other definition has this name. A caller that expects no result ignores it.
        #[unsafe(no_mangle)]
        extern "C" fn $name() -> c_int {
            initialise($targets, &$parts)
        }
    )*};
}

initialisers! {
    LLVM_InitializeAllTargetInfos: TARGETS, ["TargetInfo"];
    LLVM_InitializeAllTargets: TARGETS, ["Target"];
    LLVM_InitializeAllTargetMCs: TARGETS, ["TargetMC"];
    LLVM_InitializeAllAsmPrinters: TARGETS, ["AsmPrinter"];
    LLVM_InitializeAllAsmParsers: TARGETS, ["AsmParser"];
    LLVM_InitializeAllDisassemblers: TARGETS, ["Disassembler"];
    LLVM_InitializeNativeTarget: NATIVE, ["TargetInfo", "Target", "TargetMC"];
    LLVM_InitializeNativeAsmParser: NATIVE, ["AsmParser"];
    LLVM_InitializeNativeAsmPrinter: NATIVE, ["AsmPrinter"];
    LLVM_InitializeNativeDisassembler: NATIVE, ["Disassembler"];
}

//! Forwards a function of any signature, as the dynamic linker's lazy binding does.
//!
//! Each function is a jump through a [`Slot`]. That leads first to [`resolve`], which looks the real function up, and
//! from then on straight there. The arguments stay where the caller put them.

use super::{library, stand_ins};
use std::arch::naked_asm;
use std::ffi::{CStr, c_void};
use std::sync::atomic::{AtomicPtr, Ordering};

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
compile_error!("umlaut runs on x86-64 and AArch64");

#[repr(C)]
pub struct Slot {
    /// The assembly reads this, so it comes first.
    target: AtomicPtr<c_void>,
    name: &'static CStr,
}

impl Slot {
    pub const fn new(name: &'static CStr) -> Self {
        Self { target: AtomicPtr::new(resolve as *mut c_void), name }
    }
}

extern "C" fn bind(slot: &Slot) -> *mut c_void {
    let own = || library::symbol(slot.name).map(|address| address.as_ptr());
    let target = stand_ins::find(slot.name).or_else(own).unwrap_or_else(|| library::lacks(slot.name));
    slot.target.store(target, Ordering::Release);
    target
}

/// Takes the slot in `r11`, which no call passes anything in. No function of the C API takes more than one `double`.
// SAFETY: it restores the registers of the arguments, and seven words with the return address keep the stack aligned.
#[cfg(target_arch = "x86_64")]
#[unsafe(naked)]
unsafe extern "C" fn resolve() {
    naked_asm!(
        "push rdi; push rsi; push rdx; push rcx; push r8; push r9",
        "movq rax, xmm0; push rax",
        "mov rdi, r11",
        "call {bind}",
        "mov r11, rax",
        "pop rax; movq xmm0, rax",
        "pop r9; pop r8; pop rcx; pop rdx; pop rsi; pop rdi",
        "jmp r11",
        bind = sym bind,
    )
}

/// Takes the slot in `x16`, which no call passes anything in. No function of the C API takes more than one `double`.
// SAFETY: it restores the registers of the arguments, of the result's address and of the return address.
#[cfg(target_arch = "aarch64")]
#[unsafe(naked)]
unsafe extern "C" fn resolve() {
    naked_asm!(
        "stp x29, x30, [sp, #-96]!",
        "stp x0, x1, [sp, #16]; stp x2, x3, [sp, #32]; stp x4, x5, [sp, #48]; stp x6, x7, [sp, #64]",
        "str x8, [sp, #80]; str d0, [sp, #88]",
        "mov x0, x16",
        "bl {bind}",
        "mov x17, x0",
        "ldp x0, x1, [sp, #16]; ldp x2, x3, [sp, #32]; ldp x4, x5, [sp, #48]; ldp x6, x7, [sp, #64]",
        "ldr x8, [sp, #80]; ldr d0, [sp, #88]",
        "ldp x29, x30, [sp], #96",
        "br x17",
        bind = sym bind,
    )
}

/// Defines functions of the C API by their names.
macro_rules! forward {
    ($($name:ident)*) => {$(
        const _: () = {
            static SLOT: $crate::llvm::forward::Slot = $crate::llvm::forward::Slot::new($crate::llvm::library::c_name!($name));

            // SAFETY: no other definition has this name, as nothing links LLVM. The jump touches only scratch registers.
            #[unsafe(naked)]
            #[unsafe(no_mangle)]
            unsafe extern "C" fn $name() {
                #[cfg(target_arch = "x86_64")]
                std::arch::naked_asm!("lea r11, [rip + {slot}]", "jmp [r11]", slot = sym SLOT);
                #[cfg(target_arch = "aarch64")]
                std::arch::naked_asm!("adrp x16, {slot}", "add x16, x16, :lo12:{slot}", "ldar x17, [x16]", "br x17", slot = sym SLOT);
            }
        };
    )*};
}

pub(super) use forward;

//! The adapter: opens the wrapped compiler's own libLLVM, and shows it as the C API of LLVM 22.
//!
//! Nothing is linked against LLVM. Instead this crate defines each function of the C API, so inkwell and its users call
//! the adapter without knowing.
//!
//! | A function | Is |
//! |---|---|
//! | Most | A jump to the library's own, which is looked up at its first call: [`forward`] |
//! | One that gives an enumerator | A call, whose result is translated and checked: [`enums`] |
//! | One that an older release lacks | Built from those that it has: [`stand_ins`] |
//!
//! The functions have one name each in a process, so a process has one LLVM.
#![allow(unsafe_code, non_snake_case)]

mod enums;
mod exports;
mod forward;
mod initialise;
mod library;
mod stand_ins;

pub use library::{load, release};
pub use stand_ins::with_debug_calls;

/// Where the number of a `memory(…)` has its two bits for all other memory, as in LLVM's `IRMemLocation`.
pub fn other_memory() -> u32 {
    if release().has(crate::release::Feature::ErrnoMemory) { 6 } else { 4 }
}

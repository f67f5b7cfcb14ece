//! The numbers that SPIR gives its calling conventions and address spaces.

pub const SPIR_FUNC: u32 = 75;
pub const SPIR_KERNEL: u32 = 76;

pub const GLOBAL: u32 = 1;
pub const CONSTANT: u32 = 2;
pub const LOCAL: u32 = 3;
pub const GENERIC: u32 = 4;

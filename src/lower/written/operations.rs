//! The arithmetic that the user wrote, and so may take a flag.

use super::{Access, LeftOff, Verdict, Written, abi, is_named};
use crate::catalog::Flag;
use crate::catalog::promises::FINITE;
use crate::ir::{Opcode, Value};

/// The narrowest `int` of a target that has a use for these flags.
const INT_BITS: u32 = 32;

/// Whether an instruction is `+`, `-` or `*` as a sanitizer or `-ftrapv` has it.
fn is_checked_arithmetic(instruction: Value) -> bool {
    let operations = ["llvm.sadd.", "llvm.ssub.", "llvm.smul.", "llvm.uadd.", "llvm.usub.", "llvm.umul."];
    operations.iter().any(|name| instruction.calls(name)) && instruction.ty().is_struct()
}

fn is_integer_operator(instruction: Value) -> bool {
    use Opcode::*;
    let names: &[&str] = match instruction.opcode() {
        Some(LLVMAdd) => &["add", "inc", "dec"],
        Some(LLVMSub) => &["sub"],
        Some(LLVMMul) => &["mul"],
        Some(LLVMShl) => &["shl"],
        Some(LLVMUDiv | LLVMSDiv) => &["div"],
        Some(LLVMLShr | LLVMAShr) => &["shr"],
        Some(LLVMOr) => &["or"],
        Some(LLVMZExt | LLVMUIToFP) => &["conv"],
        Some(LLVMICmp) if instruction.operand(0).ty().scalar().bits().is_some() => &["cmp", "cmp.lt", "cmp.eq"],
        _ => &[],
    };
    is_named(instruction, names)
}

fn is_float_operator(instruction: Value) -> bool {
    use Opcode::*;
    let names: &[&str] = match instruction.opcode() {
        // The parts of a complex sum are the user's values. Those of a product are not.
        Some(LLVMFAdd) => &["add", "inc", "dec", "add.r", "add.i"],
        Some(LLVMFSub) => &["sub", "sub.r", "sub.i"],
        Some(LLVMFMul) => &["mul"],
        Some(LLVMFDiv) => &["div"],
        // `a * b - c` is `fmuladd(a, b, neg)`.
        Some(LLVMFNeg) => &["fneg", "neg"],
        Some(LLVMFPExt | LLVMFPTrunc) => &["conv", "ext", "unpromotion"],
        Some(LLVMPHI | LLVMSelect) => &["cond"],
        // `fpclassify` and `isunordered` also name their tests `cmp`.
        Some(LLVMFCmp) if !instruction.tests_for_nan() => &["cmp", "tobool"],
        _ => &[],
    };
    is_named(instruction, names)
}

impl<'c> Written<'c> {
    /// Whether a flag may land on an instruction. `None` if it is no operation of the flag's kind.
    pub fn flag(&self, instruction: Value<'c>, flag: Flag) -> Option<Verdict> {
        if matches!(flag, Flag::NoSignedWrap | Flag::NoUnsignedWrap) && is_checked_arithmetic(instruction) {
            return Some(Err(LeftOff::Sanitized));
        }
        if !instruction.takes(flag) {
            return None;
        }
        Some(match flag {
            // The other fast-math flags allow a result to differ, and make none poison.
            Flag::FastMath(bits) if bits & FINITE == 0 => Ok(()),
            _ if self.body(instruction.function()).openmp.contains(&instruction) => Err(LeftOff::OpenMp),
            Flag::FastMath(_) => self.float_operation(instruction),
            _ => self.integer_operation(instruction),
        })
    }

    fn integer_operation(&self, instruction: Value<'c>) -> Verdict {
        if !is_integer_operator(instruction) || self.expansions.contains(&instruction) {
            return Err(LeftOff::Invented);
        }
        // `c++` on a `char` is `c = (char)((int)c + 1)`, and clang writes `add i8 %c, 1`.
        if is_named(instruction, &["inc", "dec"]) && instruction.ty().bits().is_some_and(|bits| bits < INT_BITS) {
            return Err(LeftOff::Narrowed);
        }
        Ok(())
    }

    fn float_operation(&self, instruction: Value<'c>) -> Verdict {
        if self.expansions.contains(&instruction) || is_float_operator(instruction) {
            return Ok(());
        }
        if instruction.calls("llvm.") {
            // `isinf` and its kin take the `fabs` of what may well be infinite, in order to compare it.
            let is_test = |user: Value| user.is(Opcode::LLVMFCmp) && !is_float_operator(user);
            return if instruction.each_user().any(is_test) { Err(LeftOff::Invented) } else { Ok(()) };
        }
        if !instruction.is_call() {
            return Err(LeftOff::Invented);
        }
        // The flags of a call speak of its arguments too.
        self.call(instruction)?;
        abi::result(instruction)?;
        for argument in instruction.arguments() {
            let is_loaded_float = argument.is(Opcode::LLVMLoad) && argument.ty().scalar().is_real();
            if is_loaded_float && self.access(argument) == Access::Bytes {
                return Err(LeftOff::Packed);
            }
        }
        Ok(())
    }
}

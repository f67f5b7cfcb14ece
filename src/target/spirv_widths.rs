//! Computes integers of odd widths in 64 bits.
//!
//! Bit-fields and the optimiser make types such as `i24`. LLVM's SPIR-V back end takes the next wider type for one and
//! never clears the extra bits, so it would read and write the neighbouring byte.

use crate::ir::{Builder, Module, Opcode, Type, Value};
use Opcode::*;

const WIDE: u32 = 64;

fn odd_bits(ty: Type) -> Option<u32> {
    ty.bits().filter(|bits| *bits < WIDE && ![1, 8, 16, 32].contains(bits))
}

struct Widener<'c> {
    builder: Builder<'c>,
    wide: Type<'c>,
    byte: Type<'c>,
}

impl<'c> Widener<'c> {
    fn before(module: &Module<'c>, instruction: Value<'c>) -> Self {
        Self { builder: Builder::before(instruction), wide: module.integer(WIDE), byte: module.integer(8) }
    }

    fn by(&self, opcode: Opcode, value: Value<'c>, number: impl Into<i128>) -> Value<'c> {
        self.builder.binary(opcode, value, self.wide.constant(number.into()))
    }

    fn unsigned(&self, value: Value<'c>) -> Value<'c> {
        self.builder.cast(LLVMZExt, value, self.wide)
    }

    fn signed(&self, value: Value<'c>) -> Value<'c> {
        let extra = WIDE - value.ty().bits().unwrap_or(WIDE);
        self.by(LLVMAShr, self.by(LLVMShl, self.unsigned(value), extra), extra)
    }

    fn low_bits(&self, value: Value<'c>, bits: u32) -> Value<'c> {
        self.by(LLVMAnd, value, (1i128 << bits) - 1)
    }

    fn narrowed(&self, value: Value<'c>, ty: Type<'c>) -> Value<'c> {
        self.builder.cast(LLVMTrunc, odd_bits(ty).map_or(value, |bits| self.low_bits(value, bits)), ty)
    }

    /// The address of each byte of an integer, after the place of that byte in the integer.
    fn bytes(&self, address: Value<'c>, bits: u32) -> Vec<(u32, Value<'c>)> {
        let byte = |index: u32| self.builder.gep(self.byte, address, &[self.wide.constant(index.into())]);
        (0..bits.div_ceil(8)).map(|index| (8 * index, byte(index))).collect()
    }

    /// The value of an instruction in 64 bits, or `None` if it stays.
    fn widen(&self, instruction: Value<'c>) -> Option<Value<'c>> {
        let (builder, operands, opcode) = (&self.builder, instruction.operands(), instruction.opcode()?);
        Some(match opcode {
            LLVMAdd | LLVMSub | LLVMMul | LLVMUDiv | LLVMURem | LLVMShl | LLVMLShr | LLVMAnd | LLVMOr | LLVMXor => {
                builder.binary(opcode, self.unsigned(operands[0]), self.unsigned(operands[1]))
            }
            LLVMSDiv | LLVMSRem => builder.binary(opcode, self.signed(operands[0]), self.signed(operands[1])),
            LLVMAShr => builder.binary(opcode, self.signed(operands[0]), self.unsigned(operands[1])),
            LLVMZExt | LLVMTrunc if operands[0].ty().bits()? <= WIDE && instruction.ty().bits()? <= WIDE => {
                self.unsigned(operands[0])
            }
            LLVMSExt if instruction.ty().bits()? <= WIDE => self.signed(operands[0]),
            LLVMLoad if !instruction.is_atomic() => {
                let bytes = self.bytes(operands[0], odd_bits(instruction.ty())?).into_iter();
                let parts =
                    bytes.map(|(at, address)| self.by(LLVMShl, self.unsigned(builder.load(self.byte, address)), at));
                parts.reduce(|low, high| builder.binary(LLVMOr, low, high))?
            }
            LLVMStore if !instruction.is_atomic() => {
                let value = self.unsigned(operands[0]);
                for (at, address) in self.bytes(operands[1], odd_bits(operands[0].ty())?) {
                    builder.store(self.narrowed(self.by(LLVMLShr, value, at), self.byte), address);
                }
                instruction.erase();
                return None;
            }
            // Extending the sign keeps the outcome of an unsigned comparison too.
            LLVMICmp | LLVMUIToFP | LLVMSIToFP => {
                for (index, &operand) in (0..).zip(&operands) {
                    let extend = if opcode == LLVMUIToFP { Self::unsigned } else { Self::signed };
                    instruction.set_operand(index, extend(self, operand));
                }
                return None;
            }
            // What is left, such as a phi, only passes on values whose extra bits are clear.
            _ => return None,
        })
    }
}

pub(super) fn widen(module: &Module) {
    let is_odd = |one: &Value| one.operands().into_iter().chain([*one]).any(|value| odd_bits(value.ty()).is_some());
    for instruction in module.instructions().filter(is_odd).collect::<Vec<_>>() {
        let widener = Widener::before(module, instruction);
        if let Some(value) = widener.widen(instruction) {
            instruction.replace_uses(widener.narrowed(value, instruction.ty()));
            instruction.erase();
        }
    }
    // Each value was cut to its width for its users, and those have extended it again.
    let is_extension = |one: &Value| one.is(LLVMZExt) && one.ty().bits() == Some(WIDE) && is_odd(one);
    for extension in module.instructions().filter(is_extension).collect::<Vec<_>>() {
        let cut = extension.operand(0);
        if cut.is(LLVMTrunc) && cut.operand(0).ty() == extension.ty() {
            extension.replace_uses(cut.operand(0));
            extension.erase();
            if cut.each_user().next().is_none() {
                cut.erase();
            }
        }
    }
}

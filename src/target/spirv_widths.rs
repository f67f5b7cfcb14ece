//! Computes integers of odd widths in 64 bits.
//!
//! Bit-fields and the optimiser make types such as `i24`. LLVM's SPIR-V back end takes the next wider type for one and
//! never clears the extra bits, so it would read and write the neighbouring byte. What cannot be widened is refused.

use super::Described;
use crate::diagnostic::{Diagnostic, Origin};
use crate::ir::{Builder, Module, Opcode, Type, Value};
use Opcode::*;

const WIDE: u32 = 64;

fn odd_bits(ty: Type) -> Option<u32> {
    ty.bits().filter(|bits| *bits < WIDE && ![1, 8, 16, 32].contains(bits))
}

/// The types of an instruction's operands and of its result.
fn types(instruction: Value) -> impl Iterator<Item = Type> {
    instruction.operands().into_iter().chain([instruction]).map(Value::ty)
}

/// The width of the lanes, if an instruction has a vector of integers that SPIR-V lacks.
fn odd_lanes(instruction: Value) -> Option<u32> {
    types(instruction).filter(|ty| ty.lanes().is_some()).find_map(|ty| odd_bits(ty.scalar()))
}

/// Finds the vectors of odd integers in the source. The back end would compute with wider lanes, and never wrap.
pub(super) fn refuse_vectors(module: &Module, described: &Described) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for function in module.functions() {
        let Some(bits) = function.instructions().into_iter().find_map(odd_lanes) else { continue };
        let first = described.lines(function, |one| odd_lanes(one) == Some(bits)).swap_remove(0);
        let message = format!("SPIR-V has no vectors of integers with {bits} bits; use lanes of 8, 16, 32 or 64");
        errors.push(Origin { location: first, notes: Vec::new() }.error(message));
    }
    errors
}

/// Refuses an instruction that is neither SPIR-V's nor widened. The optimiser removes many such, so this comes last.
pub(super) fn check(instruction: Value) -> Result<(), String> {
    let wide = types(instruction).filter_map(|ty| ty.scalar().bits()).find(|&bits| bits > WIDE);
    let is_odd = || types(instruction).any(|ty| odd_bits(ty).is_some());
    let fault = match (wide, odd_lanes(instruction)) {
        (Some(bits), _) => format!(
            "computes with an integer of {bits} bits, and SPIR-V has none over 64; a run of packed bit-fields or a \
            test for overflow with mixed signs may need one"
        ),
        (_, Some(bits)) => format!("has a vector of integers with {bits} bits, which SPIR-V lacks"),
        _ if instruction.calls("llvm.") && is_odd() => {
            format!("needs '{}', and SPIR-V has no integers of that width", instruction.callee().name())
        }
        _ => return Ok(()),
    };
    Err(format!("'{}' {fault}", instruction.function().name()))
}

struct Widener<'m, 'c> {
    module: &'m Module<'c>,
    builder: Builder<'c>,
    wide: Type<'c>,
    byte: Type<'c>,
}

impl<'m, 'c> Widener<'m, 'c> {
    fn before(module: &'m Module<'c>, instruction: Value<'c>) -> Self {
        Self { module, builder: Builder::before(instruction), wide: module.integer(WIDE), byte: module.integer(8) }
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

    fn call(&self, intrinsic: &str, operands: &[Value<'c>]) -> Value<'c> {
        self.builder.call(self.module.intrinsic(&format!("llvm.{intrinsic}"), &[self.wide]), operands)
    }

    /// The value of a call in 64 bits, if it is of an intrinsic that the optimiser makes out of plain arithmetic.
    fn intrinsic(&self, call: Value<'c>) -> Option<Value<'c>> {
        let (name, bits) = (call.callee().name(), odd_bits(call.ty())?);
        let name = name.strip_prefix("llvm.")?.rsplit_once('.')?.0;
        let is_signed = name.starts_with('s');
        let operand =
            |index| if is_signed { self.signed(call.operand(index)) } else { self.unsigned(call.operand(index)) };
        Some(match name {
            "smin" | "smax" | "umin" | "umax" => self.call(name, &[operand(0), operand(1)]),
            "ctpop" => self.call(name, &[operand(0)]),
            "sadd.sat" | "ssub.sat" | "uadd.sat" | "usub.sat" => {
                let exact =
                    self.builder.binary(if name.contains("add") { LLVMAdd } else { LLVMSub }, operand(0), operand(1));
                let lowest = if is_signed { -(1i128 << (bits - 1)) } else { 0 };
                let [lowest, highest] = [lowest, lowest + (1 << bits) - 1].map(|bound| self.wide.constant(bound));
                match name {
                    // The sum of two integers of 63 bits may have the top bit set.
                    "uadd.sat" => self.call("umin", &[exact, highest]),
                    _ => self.call("smax", &[self.call("smin", &[exact, highest]), lowest]),
                }
            }
            _ => return None,
        })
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
            LLVMFPToSI | LLVMFPToUI => builder.cast(opcode, operands[0], self.wide),
            LLVMCall => self.intrinsic(instruction)?,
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
    let is_odd = |one: &Value| types(*one).any(|ty| odd_bits(ty).is_some());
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

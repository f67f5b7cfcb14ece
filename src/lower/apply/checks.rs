//! `--umlaut-check`: the test for each promise, which [`crate::lower::finish`] makes a function of.
//!
//! A checked promise is not also made, or the optimiser would take it for granted and remove the test.

use super::flags::is_decrement;
use crate::catalog::promises::FINITE;
use crate::catalog::{Flag, Spec};
use crate::ir::{Opcode, Slot, Type, Value, pointer};
use crate::lower::argument::{bounds, class_mask};
use crate::lower::task::Task;

/// IR that sets `%bad` from `%0`, `%1` and so on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Test<'c> {
    pub code: String,
    pub types: Vec<Type<'c>>,
    /// How many of the operands the message shows.
    pub shown: usize,
    pub signed: bool,
}

pub struct Check<'c> {
    pub test: Test<'c>,
    pub operands: Vec<Value<'c>>,
    pub before: Value<'c>,
    pub message: String,
}

#[derive(Default)]
pub struct Checks<'c> {
    is_on: bool,
    pub all: Vec<Check<'c>>,
}

/// The constant that has `value` in each lane.
fn splat(ty: Type, value: impl std::fmt::Display) -> String {
    if ty.lanes().is_some() { format!("splat ({} {value})", ty.scalar()) } else { value.to_string() }
}

/// The type of the result of comparing two values of this type.
pub fn flags_of(ty: Type) -> String {
    ty.lanes().map_or("i1".into(), |lanes| format!("<{lanes} x i1>"))
}

fn class_test(ty: Type, mask: u32) -> String {
    format!("%bad = call {} @llvm.is.fpclass({ty} %0, i32 {mask})\n", flags_of(ty))
}

/// The test of a promise about one value. `None` where the type does not suit it, which the verifier will say.
fn value_test(task: &Task, ty: Type) -> Option<(String, bool)> {
    let flags = flags_of(ty);
    let code = match task.spec?.name {
        "nonnull" if ty.is_pointer() => format!("%bad = icmp eq {ty} %0, null\n"),
        "align" if ty.is_pointer() => {
            let mask = task.arguments[0].integer()? - 1;
            format!("%address = ptrtoint {ty} %0 to i64\n%low = and i64 %address, {mask}\n%bad = icmp ne i64 %low, 0\n")
        }
        "nofpclass" if ty.scalar().is_real() => class_test(ty, class_mask(&task.arguments)),
        "range" => {
            let mut code =
                format!("%out0 = or {flags} {}, zeroinitializer\n", ty.lanes().map_or("true", |_| "splat (i1 true)"));
            let pairs = bounds(&task.arguments, ty.scalar().bits()?).ok()??;
            for (index, (low, high)) in pairs.iter().enumerate() {
                let (low, high, next) = (splat(ty, low), splat(ty, high), index + 1);
                code += &format!("%from{index} = sub {ty} %0, {low}\n%size{index} = sub {ty} {high}, {low}\n");
                code += &format!(
                    "%past{index} = icmp uge {ty} %from{index}, %size{index}\n%out{next} = and {flags} %out{index}, %past{index}\n"
                );
            }
            code + &format!("%bad = or {flags} %out{}, zeroinitializer\n", pairs.len())
        }
        _ => return None,
    };
    // The IR has no signs. A value is shown as unsigned only where the bounds show that it must be.
    let top = 1i128 << (ty.scalar().bits().unwrap_or(1).min(127) - 1);
    Some((code, task.arguments.iter().all(|bound| bound.integer().is_none_or(|bound| bound <= top))))
}

fn flag_test(opcode: Opcode, flag: Flag, ty: Type) -> String {
    let (sign, flags) = (if flag == Flag::NoSignedWrap { "s" } else { "u" }, flags_of(ty));
    let overflow = |operation: &str| {
        format!(
            "%both = call {{ {ty}, {flags} }} @llvm.{sign}{operation}.with.overflow({ty} %0, {ty} %1)\n%bad = extractvalue {{ {ty}, {flags} }} %both, 1\n"
        )
    };
    let and_back = |there: &str, back: &str| {
        format!("%there = {there} {ty} %0, %1\n%back = {back} {ty} %there, %1\n%bad = icmp ne {ty} %back, %0\n")
    };
    match opcode {
        Opcode::LLVMAdd => overflow("add"),
        Opcode::LLVMSub => overflow("sub"),
        Opcode::LLVMMul => overflow("mul"),
        Opcode::LLVMShl => and_back("shl", if sign == "s" { "ashr" } else { "lshr" }),
        Opcode::LLVMUDiv => and_back("udiv", "mul"),
        Opcode::LLVMSDiv => and_back("sdiv", "mul"),
        _ => and_back("lshr", "shl"),
    }
}

impl<'c> Checks<'c> {
    pub fn new(is_on: bool) -> Self {
        Self { is_on, all: Vec::new() }
    }

    fn is_checking(&self, task: &Task) -> bool {
        self.is_on && task.spec.is_some_and(Spec::is_checked)
    }

    fn add_check(
        &mut self,
        task: &Task,
        (code, signed): (String, bool),
        operands: Vec<Value<'c>>,
        shown: usize,
        before: Value<'c>,
    ) {
        // Nothing may stand between a guaranteed tail call and its return.
        if !before.previous().is_some_and(Value::is_must_tail) {
            let test = Test { code, types: operands.iter().map(|operand| operand.ty()).collect(), shown, signed };
            let message = format!("{}: error: '{}' does not hold", task.origin.location, task.directive.text);
            self.all.push(Check { test, operands, before, message });
        }
    }

    fn check_value(&mut self, task: &Task, value: Value<'c>, before: Value<'c>) -> bool {
        value_test(task, value.ty()).map(|test| self.add_check(task, test, vec![value], 1, before)).is_some()
    }

    /// Whether checks take the place of an attribute of a function or a call.
    pub fn replace_attribute(&mut self, task: &Task, owner: Value<'c>, slot: Slot) -> bool {
        if !self.is_checking(task) {
            return false;
        }
        let has_body = owner.is_function() && !owner.is_declaration();
        let sites = match owner.is_call() {
            true => vec![owner],
            false if !has_body => pointer::calls(owner),
            false if matches!(slot, Slot::Parameter(_)) => vec![owner.after_allocas()],
            false => owner.instructions().into_iter().filter(|one| one.is(Opcode::LLVMRet)).collect(),
        };
        sites.into_iter().all(|site| match slot {
            Slot::Parameter(index) => {
                let values = if has_body { owner.parameters() } else { site.arguments() };
                values.get(index as usize).is_some_and(|&value| self.check_value(task, value, site))
            }
            Slot::Result if has_body => self.check_value(task, site.operand(0), site),
            Slot::Result => self.check_value(task, site, site.following()),
            Slot::Function => {
                let before = if has_body { site } else { site.following() };
                self.add_check(task, ("%bad = or i1 true, true\n".into(), false), Vec::new(), 0, before);
                true
            }
        })
    }

    /// Whether a check takes the place of an instruction's metadata.
    pub fn replace_metadata(&mut self, task: &Task<'c>, instruction: Value<'c>) -> bool {
        if !self.is_checking(task) || task.name().0 != "callees" {
            return self.is_checking(task) && self.check_value(task, instruction, instruction.following());
        }
        let (callee, ty) = (instruction.callee(), instruction.callee().ty());
        let targets = task.arguments.iter().filter_map(|target| Some(pointer::plain(target.value()?).cast_pointer(ty)));
        let mut code = "%none0 = or i1 true, true\n".to_owned();
        for index in 1..=task.arguments.len() {
            code += &format!(
                "%other{index} = icmp ne {ty} %0, %{index}\n%none{index} = and i1 %none{}, %other{index}\n",
                index - 1
            );
        }
        code += &format!("%bad = or i1 %none{}, false\n", task.arguments.len());
        self.add_check(task, (code, false), std::iter::once(callee).chain(targets).collect(), 1, instruction);
        true
    }

    /// What is left of a flag to set, after checks have taken the place of the rest.
    pub fn replace_flag(&mut self, task: &Task, instruction: Value<'c>, flag: Flag) -> Option<Flag> {
        let opcode = instruction.opcode().filter(|_| self.is_checking(task));
        match (opcode, flag) {
            (None, _) => Some(flag),
            (_, Flag::FastMath(bits)) if bits & FINITE == 0 => Some(flag),
            (_, Flag::FastMath(bits)) => {
                let mask = Flag::excluded_classes(bits);
                // A phi or a select promises nothing of the value that it does not choose.
                let chooses = instruction.is(Opcode::LLVMPHI) || instruction.is(Opcode::LLVMSelect);
                let operands =
                    instruction.operands().into_iter().filter(|_| !chooses).map(|operand| (operand, instruction));
                for (value, before) in
                    operands.chain([(instruction, instruction.following())]).filter(|one| one.0.ty().scalar().is_real())
                {
                    self.add_check(task, (class_test(value.ty(), mask), true), vec![value], 1, before);
                }
                Some(Flag::FastMath(bits & !FINITE))
            }
            (Some(opcode), _) => {
                let (opcode, operands) = match is_decrement(instruction) {
                    true => (Opcode::LLVMSub, vec![instruction.operand(0), instruction.ty().one()]),
                    false => (opcode, instruction.operands()),
                };
                let signed = flag == Flag::NoSignedWrap || matches!(opcode, Opcode::LLVMSDiv | Opcode::LLVMAShr);
                self.add_check(task, (flag_test(opcode, flag, instruction.ty()), signed), operands, 2, instruction);
                None
            }
        }
    }
}

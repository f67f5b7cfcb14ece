//! `--umlaut-check`: the test for each promise, which [`crate::lower::finish`] makes a function of.
//!
//! A checked promise is not also made, or the optimiser would take it for granted and remove the test.

use super::flags::is_decrement;
use super::scopes::Scope;
use crate::catalog::promises::FINITE;
use crate::catalog::{Flag, Spec};
use crate::diagnostic::Location;
use crate::ir::{Attribute, Module, Opcode, Slot, Type, Value, pointer};
use crate::lower::Options;
use crate::lower::argument::{bounds, class_mask};
use crate::lower::effects::{Region, Regions, Touch, touches};
use crate::lower::task::Task;
use crate::lower::trace::locations_of;
use indexmap::IndexMap;
use std::path::{Path, PathBuf};

/// IR that sets `%bad` from `%0`, `%1` and so on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Test<'c> {
    pub code: String,
    pub types: Vec<Type<'c>>,
    /// How many of the operands the message shows.
    pub shown: usize,
    pub signed: bool,
    /// What stands before the operands that are shown.
    pub label: &'static str,
}

pub struct Check<'c> {
    pub test: Test<'c>,
    pub operands: Vec<Value<'c>>,
    pub before: Value<'c>,
    pub message: String,
    /// The directive, if it stands in a bundled header. Then `text` comes to stand for the message.
    pub of_header: Option<Task<'c>>,
    pub text: Option<Value<'c>>,
}

/// A promise about all the accesses of one call of a function.
#[derive(Clone, Copy, PartialEq)]
pub enum Watch {
    /// What is accessed through a parameter is accessed through no other pointer, unless both only read.
    Alone,
    /// A parameter is not read or not written through.
    Uses,
    /// The bits of `memory(…)`.
    Effects(u64),
}

/// The invariant loads of a function, each with its message, and the stores that may change what they read.
#[derive(Default)]
pub struct Invariants<'c> {
    pub loads: Vec<(Touch<'c>, String)>,
    pub stores: Vec<Touch<'c>>,
}

#[derive(Default)]
pub struct Checks<'c> {
    is_on: bool,
    /// Whether the target has a C library to print with. On any other, no access is watched.
    pub is_host: bool,
    bundled_headers: PathBuf,
    pub all: Vec<Check<'c>>,
    /// Each with its function or parameter.
    pub watched: Vec<(Watch, Task<'c>, Value<'c>)>,
    pub apart: Vec<Scope<'c>>,
    pub invariants: IndexMap<Value<'c>, Invariants<'c>>,
}

pub fn message(task: &Task, place: &Location) -> String {
    format!("{place}: error: '{}' does not hold", task.directive.text)
}

/// The line of its own function at which an instruction stands, or has been inlined.
pub fn place_of(instruction: Value) -> String {
    locations_of(instruction).last().map_or_else(|| "an unknown line".into(), Location::to_string)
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
        name @ ("dereferenceable" | "dereferenceable_or_null") if ty.is_pointer() && ty.address_space() == 0 => {
            let (bytes, may_be_null) = (task.arguments[0].integer()?, name.ends_with("null"));
            format!(
                "%size = call i64 @llvm.objectsize.i64.p0(ptr %0, i1 false, i1 true, i1 true)\n%short = icmp ult i64 %size, {bytes}\n\
                 %null = icmp eq ptr %0, null\n%bad = select i1 %null, i1 {}, i1 %short\n",
                !may_be_null
            )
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
    pub fn new(module: &Module, options: &Options) -> Self {
        let is_host = ["linux", "darwin", "apple", "bsd"].iter().any(|system| module.triple().contains(system));
        Self { is_on: options.check, is_host, bundled_headers: options.bundled_headers.clone(), ..Self::default() }
    }

    pub fn watches_memory(&self) -> bool {
        self.is_on && self.is_host
    }

    pub fn keep_apart(&mut self, scope: Scope<'c>) {
        let writes = |touches: &[Touch]| touches.iter().any(|touch| touch.writes);
        if !scope.own.is_empty() && !scope.others.is_empty() && (writes(&scope.own) || writes(&scope.others)) {
            self.apart.push(scope);
        }
    }

    /// A check that fails if an access touches any byte.
    pub fn forbid(&mut self, task: &Task<'c>, touch: Touch<'c>) {
        let code = format!("%bad = icmp ne {} %1, 0\n", touch.size.ty());
        self.add_check(task, (code, false), vec![touch.address, touch.size], 1, touch.instruction);
        if let Some(check) = self.all.last_mut().filter(|check| check.before == touch.instruction) {
            check.message += &format!(": the {} at {}", touch.noun(), place_of(touch.instruction));
            check.test.label = " accesses ";
        }
    }

    /// Whether checks take the place of `invariant.load`. They can for a number in a global or behind a parameter, which
    /// is one object for as long as the function runs.
    pub fn replace_invariant(&mut self, module: &Module<'c>, task: &Task<'c>, load: Value<'c>) -> bool {
        let regions = Regions::new(&[]);
        let watched = |access: Value<'c>, ty: Type<'c>| {
            let touch = touches(module, access).pop().filter(|touch| touch.address.ty().address_space() == 0)?;
            let is_number = (ty.bits().is_some() || ty.is_real() || ty.is_pointer()) && module.size_of(ty) <= 8;
            let is_fixed =
                pointer::base(touch.address).is_variable() || matches!(regions.of(touch.address), Region::Argument(_));
            (is_number && is_fixed && !access.is_atomic() && !access.is_volatile()).then_some(touch)
        };
        let Some(touch) =
            (self.watches_memory() && !load.function().is_coroutine()).then(|| watched(load, load.ty())).flatten()
        else {
            return false;
        };
        let own = self.invariants.entry(load.function()).or_insert_with(|| {
            let stores = load.function().instructions().into_iter().filter(|one| one.is(Opcode::LLVMStore));
            Invariants {
                loads: Vec::new(),
                stores: stores.filter_map(|store| watched(store, store.operand(0).ty())).collect(),
            }
        });
        own.loads.push((touch, message(task, &task.origin.location)));
        true
    }

    fn is_checking(&self, task: &Task) -> bool {
        self.is_on && task.spec.is_some_and(Spec::is_checked)
    }

    fn add_check(
        &mut self,
        task: &Task<'c>,
        (code, signed): (String, bool),
        operands: Vec<Value<'c>>,
        shown: usize,
        before: Value<'c>,
    ) {
        // Nothing may stand between a guaranteed tail call and its return.
        if !before.previous().is_some_and(Value::is_must_tail) && !operands.iter().any(|one| one.ty().may_be_scalable())
        {
            let label = ["", ": the value is ", ": the operands are "][shown];
            let test =
                Test { code, types: operands.iter().map(|operand| operand.ty()).collect(), shown, signed, label };
            let place = &task.origin.location;
            let of_header =
                (self.is_host && Path::new(&place.file).starts_with(&self.bundled_headers)).then(|| task.clone());
            self.all.push(Check { test, operands, before, message: message(task, place), of_header, text: None });
        }
    }

    fn check_value(&mut self, task: &Task<'c>, value: Value<'c>, before: Value<'c>) -> bool {
        value_test(task, value.ty()).map(|test| self.add_check(task, test, vec![value], 1, before)).is_some()
    }

    /// Whether checks take the place of an attribute of a function or a call.
    pub fn replace_attribute(
        &mut self,
        task: &Task<'c>,
        owner: Value<'c>,
        slot: Slot,
        attribute: Attribute<'c>,
    ) -> bool {
        if !self.is_checking(task) {
            return false;
        }
        let has_body = owner.is_function() && !owner.is_declaration();
        let watch = match task.known_name() {
            _ if attribute.is("memory") => attribute.number().map(Watch::Effects),
            "noalias" | "restrict" => Some(Watch::Alone),
            "readonly" | "writeonly" | "readnone" => Some(Watch::Uses),
            _ => None,
        };
        if let Some(watch) = watch {
            let subject = match slot {
                Slot::Parameter(index) if has_body => owner.parameter(index).filter(|one| one.ty().is_pointer()),
                _ => Some(owner).filter(|_| has_body && slot == Slot::Function),
            };
            let subject = subject.filter(|_| self.is_host && owner.attribute(Slot::Function, "naked").is_none());
            self.watched.extend(subject.map(|subject| (watch, task.clone(), subject)));
            return subject.is_some();
        }
        if let (Slot::Parameter(index), true) = (slot, has_body && task.known_name().starts_with("dereferenceable")) {
            // Only a caller may know the size of the object.
            for call in pointer::calls(owner).into_iter().filter(|call| call.call_type() == owner.value_type()) {
                self.check_value(task, call.operand(index), call);
            }
        }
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
    pub fn replace_flag(&mut self, task: &Task<'c>, instruction: Value<'c>, flag: Flag) -> Option<Flag> {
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

//! A directive on a subject. Where it sits and what it does are apart: subjects are a closed set, and operations open.

use super::Outcome;
use super::argument::{Argument, Constant};
use super::trace::location_of;
use crate::carrier::Directive;
use crate::catalog::{Kind, Operation, Spec};
use crate::diagnostic::{Note, Origin};
use crate::ir::Value;
use std::ops::Range;
use std::rc::Rc;

pub type Code<'c> = Rc<[Value<'c>]>;

/// The code of a statement. It is kept as positions, since a statement holds all those inside it.
#[derive(Clone)]
pub struct Extent<'c> {
    /// The mark at its start.
    pub start: Value<'c>,
    /// In the function's [`crate::ir::flow::Flow::instructions`], in order and apart.
    pub ranges: Rc<[Range<usize>]>,
    /// How many instructions the whole statement has, also where `ranges` leaves some out.
    pub size: usize,
}

impl<'c> Extent<'c> {
    pub fn new(start: Value<'c>, mut parts: Vec<Range<usize>>) -> Self {
        parts.sort_by_key(|part| part.start);
        let mut ranges: Vec<Range<usize>> = Vec::new();
        for part in parts.into_iter().filter(|part| !part.is_empty()) {
            match ranges.last_mut() {
                Some(last) if last.end >= part.start => last.end = last.end.max(part.end),
                _ => ranges.push(part),
            }
        }
        Self { start, size: ranges.iter().map(Range::len).sum(), ranges: ranges.into() }
    }
}

#[derive(Clone)]
pub struct Object<'c> {
    pub address: Value<'c>,
    /// Where it is declared, in a function.
    pub mark: Option<Value<'c>>,
    pub initialiser: Code<'c>,
    /// Whether the address holds a pointer to what the user means.
    pub reference: bool,
    /// Whether it may be a reference only in that a lambda captures it so.
    pub is_capture: bool,
    /// Whether it is a pointer that no object holds, and `address` is its value.
    pub is_value: bool,
}

impl<'c> Object<'c> {
    pub fn at(address: Value<'c>) -> Self {
        Self { address, mark: None, initialiser: Code::default(), reference: false, is_capture: false, is_value: false }
    }
}

/// Why no one parameter of the IR carries a parameter of the source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoParameter {
    Dropped,
    /// With the piece that is a pointer, if only one is.
    Split(Option<u32>),
    Unknown,
}

impl NoParameter {
    pub fn split(function: Value, pieces: impl IntoIterator<Item = u32>) -> Self {
        let is_pointer = |&index: &u32| function.parameter(index).is_some_and(|one| one.ty().is_pointer());
        let mut pointers = pieces.into_iter().filter(is_pointer);
        Self::Split(pointers.next().filter(|_| pointers.next().is_none()))
    }
}

impl std::fmt::Display for NoParameter {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(match self {
            Self::Dropped => "the ABI drops this parameter",
            Self::Split(_) => "the ABI splits this parameter into several",
            Self::Unknown => {
                "the ABI splits or drops a parameter, and this prototype does not show which; put it on the definition"
            }
        })
    }
}

/// What a directive stands on, as the IR has it.
#[derive(Clone)]
pub enum IrSubject<'c> {
    Module,
    Function(Value<'c>),
    Statement(Extent<'c>),
    /// A function, and an index into its loops.
    Loop(Value<'c>, usize),
    /// `index` is that of the IR parameter, or why there is none. A prototype has no `slot`.
    Parameter {
        function: Value<'c>,
        index: Result<u32, NoParameter>,
        slot: Option<Object<'c>>,
    },
    Variable(Object<'c>),
    /// At one access.
    Field(Object<'c>),
    /// What a call of a pseudo-intrinsic became, or one `operand` of that.
    Expansion {
        code: Code<'c>,
        operand: Option<u32>,
    },
}

impl<'c> IrSubject<'c> {
    pub fn object(&self) -> Option<&Object<'c>> {
        match self {
            Self::Variable(object) | Self::Field(object) | Self::Parameter { slot: Some(object), .. } => Some(object),
            _ => None,
        }
    }

    /// The function that it is, or is in.
    pub fn function(&self) -> Option<Value<'c>> {
        match self {
            Self::Module => None,
            Self::Function(function) | Self::Loop(function, _) | Self::Parameter { function, .. } => Some(*function),
            Self::Statement(extent) => Some(extent.start.function()),
            Self::Expansion { code, .. } => code.first().map(|first| first.function()),
            Self::Variable(object) | Self::Field(object) => {
                (!object.address.is_constant()).then(|| object.address.function())
            }
        }
    }

    /// Equal for the same subject.
    pub fn identity(&self) -> (Option<Value<'c>>, Option<usize>) {
        match self {
            Self::Module => (None, None),
            Self::Function(function) => (Some(*function), None),
            Self::Loop(function, index) => (Some(*function), Some(!index)),
            Self::Parameter { function, index: Ok(index), .. } => (Some(*function), Some(*index as usize)),
            Self::Parameter { function, slot, .. } => {
                (Some(slot.as_ref().map_or(*function, |slot| slot.address)), Some(u32::MAX as usize))
            }
            Self::Statement(extent) => (Some(extent.start), Some(extent.size)),
            Self::Expansion { code, .. } => (code.first().copied(), Some(code.len())),
            Self::Variable(object) | Self::Field(object) => (Some(object.address), None),
        }
    }
}

/// A directive on a subject.
#[derive(Clone)]
pub struct Task<'c> {
    pub directive: Rc<Directive>,
    /// `None` for an extension's.
    pub spec: Option<&'static Spec>,
    pub arguments: Vec<Argument<'c>>,
    pub subject: IrSubject<'c>,
    /// The function that the directive was written on or in.
    pub home: Option<Value<'c>>,
    /// The directive's, or that of the call that brought it here.
    pub origin: Rc<Origin>,
    /// The origin should be a call, which there is no line table to find.
    pub is_misplaced: bool,
    pub from_type: bool,
    /// It comes from a function that the subject only wraps, so it yields to the subject's own.
    pub is_copy: bool,
    /// It has `umlaut::region::inlined` beside it.
    pub follows: bool,
    pub clause: Clause<'c>,
}

/// The values of a [`crate::carrier::Clause`], and where it acts.
#[derive(Clone, Default)]
pub struct Clause<'c> {
    /// Empty once they have been found to hold.
    pub conditions: Vec<Argument<'c>>,
    /// What follows `on object`.
    pub object: Option<Argument<'c>>,
    /// The instruction at which the directive stands: its mark, or the call that brought it.
    pub point: Option<Value<'c>>,
    /// The function that holds that. Unlike the mark, it lasts to the end.
    pub host: Option<Value<'c>>,
    pub is_at_call: bool,
    /// Which element of its `umlaut::each` it is for.
    pub element: usize,
}

impl<'c> Task<'c> {
    pub fn operation(&self) -> Option<Operation> {
        self.spec.map(|spec| spec.operation)
    }

    pub fn is_about_code(&self) -> bool {
        self.spec.is_some_and(Spec::is_about_code)
    }

    /// Whether it is a switch that is given `false`.
    pub fn is_switched_off(&self) -> bool {
        let takes_bool = self.spec.and_then(|spec| spec.parameter(0)).is_some_and(|first| first.kind == Kind::Bool);
        takes_bool && self.arguments.first().and_then(Argument::integer) == Some(0)
    }

    /// The `bool` that says whether it is put on or taken off, if it is given one.
    pub fn switch(&self) -> Option<bool> {
        let (Some(spec), [only]) = (self.spec.filter(|spec| spec.can_be_removed()), &self.arguments[..]) else {
            return None;
        };
        let is_on = only.value().filter(|value| value.ty().bits() == Some(1))?.integer(false)? != 0;
        (!is_on || spec.parameters.is_empty()).then_some(is_on)
    }

    /// Whether it would do nothing on a call that is inlined. LLVM passes scopes and groups on to the callee's accesses, and
    /// may use a range first.
    pub fn is_lost_to_inlining(&self) -> bool {
        let is_passed_on = matches!(self.known_name(), "alias.scope" | "noalias" | "llvm.access.group" | "range");
        let is_on_instructions = matches!(self.operation(), Some(Operation::Metadata(_) | Operation::Flag(_)));
        is_on_instructions && !is_passed_on && !self.follows && !self.from_type && !self.directive.clause.is_default
    }

    /// Whether it is `restrict(per_object)`.
    pub fn is_per_object(&self) -> bool {
        self.operation() == Some(Operation::Restrict) && !self.arguments.is_empty()
    }

    /// What LLVM calls it, if the catalog knows. Empty for `named`.
    pub fn known_name(&self) -> &'static str {
        self.spec.map_or("", |spec| spec.name)
    }

    /// What LLVM calls it, and the arguments after any name.
    pub fn name(&self) -> (String, &[Argument<'c>]) {
        match self.arguments.split_first() {
            Some((name, rest)) if self.spec.is_some_and(|spec| spec.name.is_empty()) => (name.string(), rest),
            _ => (self.known_name().into(), &self.arguments),
        }
    }

    /// Whether an instruction is a call, and not one that clang makes of an operator, a hint or a block copy.
    pub fn counts_as_call(&self, instruction: Value<'c>) -> bool {
        let is_block_copy =
            instruction.calls("llvm.mem") && instruction.arguments().get(2).is_some_and(|size| size.is_constant());
        let is_implied = is_block_copy || instruction.calls("llvm.fmuladd.") || instruction.calls("llvm.expect.");
        instruction.is_call() && (!is_implied || matches!(self.subject, IrSubject::Expansion { .. }))
    }

    /// Whether, on a pseudo-intrinsic, it acts at each call rather than once.
    pub fn is_for_calls(&self) -> bool {
        let is_warning = self.operation() == Some(Operation::Check) && self.known_name() == "warning";
        self.directive.names_call() || is_warning || !self.operation().is_some_and(Operation::is_standalone)
    }

    pub fn all_arguments(&self) -> impl Iterator<Item = &Argument<'c>> {
        self.arguments.iter().chain(&self.clause.conditions).chain(&self.clause.object)
    }

    pub fn all_arguments_mut(&mut self) -> impl Iterator<Item = &mut Argument<'c>> {
        self.arguments.iter_mut().chain(&mut self.clause.conditions).chain(&mut self.clause.object)
    }

    /// The same directive, with the arguments of a call filled in.
    pub fn with_call(&self, call: &[Option<Constant<'c>>]) -> Outcome<Self> {
        let clause = Clause {
            conditions: Argument::fill(&self.clause.conditions, call)?,
            object: Argument::fill(self.clause.object.as_slice(), call)?.pop(),
            ..self.clause.clone()
        };
        Ok(Self { arguments: Argument::fill(&self.arguments, call)?, clause, ..self.clone() })
    }

    /// Whether it is another's directive, or the same line of a definition on another declaration.
    pub fn repeats(&self, other: &Self) -> bool {
        let (own, others) = (&self.directive, &other.directive);
        let is_same_line =
            own.path == others.path && own.text == others.text && own.origin.notes == others.origin.notes;
        own.id == others.id
            || is_same_line
                && own.origin.location != others.origin.location
                && self.all_arguments().eq(other.all_arguments())
    }

    pub fn breadth(&self) -> usize {
        let of_subject = match &self.subject {
            IrSubject::Function(_) => usize::MAX / 2 - usize::from(!self.is_copy),
            IrSubject::Statement(extent) => extent.size + 1,
            IrSubject::Expansion { .. } => usize::MAX / 4,
            _ => 0,
        };
        2 * of_subject + usize::from(self.directive.clause.is_default)
    }

    /// The same directive, as one that a call brings.
    pub fn at_call(&self, call: Value<'c>) -> Self {
        let point = Some(call).filter(|call| call.is_instruction());
        let clause = Clause { point, host: point.map(Value::function), is_at_call: true, ..self.clause.clone() };
        let Some(location) = location_of(call) else {
            return Self { is_misplaced: call.is_instruction(), clause, ..self.clone() };
        };
        let note = Note { location: Some(self.origin.location.clone()), message: "the directive is here".into() };
        let notes = std::iter::once(note).chain(self.origin.notes.iter().cloned()).collect();
        Self { origin: Rc::new(Origin { location, notes }), clause, ..self.clone() }
    }
}

//! What each directive means. One row gives the checks, the hints, `umlaut list` and the reference page.

mod attributes;
mod general;
mod loops;
mod metadata;
mod parameter;
pub mod promises;
mod releases;

pub use attributes::Form;
pub use metadata::{Instructions, UNSPELLED};
pub use parameter::{Arity, Kind, Parameter, find_word, integer_problem};
pub use releases::translate;

use crate::diagnostic::nearest;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// The names that can follow `llvm::`. LLVM's own C++ has no namespace by any of them.
pub const LLVM_GROUPS: [&str; 10] =
    ["function", "parameter", "result", "variable", "metadata", "pointee", "call", "instruction", "module", "type"];

/// The names that follow `umlaut::` in a directive.
pub const UMLAUT_GROUPS: [&str; 6] = ["pointee", "function", "region", "check", "marker", "sycl"];

/// What a specifier stands on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Subject {
    Loop,
    Statement,
    Function,
    Parameter,
    Variable,
    Field,
    Type,
    /// Only in a definition: the type between which and a `*` the attribute stands.
    Pointee,
    /// A lone `;`, a namespace, an enumerator: a place with nothing in the IR.
    Other,
}

impl Subject {
    /// The subjects that can follow `on` in a definition.
    pub const NAMED: [Self; 8] = [
        Self::Loop,
        Self::Statement,
        Self::Function,
        Self::Parameter,
        Self::Variable,
        Self::Field,
        Self::Type,
        Self::Pointee,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Loop => "loop",
            Self::Statement => "statement",
            Self::Function => "function",
            Self::Parameter => "parameter",
            Self::Variable => "variable",
            Self::Field => "field",
            Self::Type => "type",
            Self::Pointee => "pointee",
            Self::Other => "declaration of this kind",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Function,
    Parameter,
    Result,
    Call,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flag {
    NoUnsignedWrap,
    NoSignedWrap,
    Exact,
    Disjoint,
    NonNegative,
    SameSign,
    /// Bits of `LLVMFastMathFlags`.
    FastMath(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    Loop,
    Function,
    Scope,
    Argument,
    Decorator,
    /// No marker itself: it lets one climb out of helpers that are not marked as decorators.
    ThroughHelpers,
}

/// The part that a function or a class has in SYCL's kernel ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyclRole {
    Launcher,
    External,
    SpecialClass,
    Type,
}

/// What a directive does. Where it does so is the subject's business.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Attribute(Position, Form),
    FunctionMetadata,
    Convention(u32),
    Linkage(Subject),
    Visibility(Subject),
    Collector,
    VectorVariant,
    TargetType,
    /// `allocsize`, by the position of a parameter in the source.
    AllocationSize,
    VariableAttribute(Form),
    VariableMetadata,
    AddressSpace,
    Annotation,
    /// On a pseudo-intrinsic, for the pointer that each call gives.
    ResultAnnotation,
    Metadata(Instructions),
    PointeeMetadata(Instructions),
    Restrict,
    /// Takes the other directives of its subject into inline functions.
    Inlined,
    LoopProperty,
    Bundle,
    MustTail,
    Flag(Flag),
    ModuleFlag,
    ModuleMetadata,
    Check,
    Intrinsic,
    InlineIr,
    Marker(Marker),
    Sycl(SyclRole),
}

impl Marker {
    /// What the other directives of a marker stand on.
    pub fn subjects(self) -> &'static [Subject] {
        match self {
            Self::Loop => &[Subject::Loop],
            Self::Scope => &[Subject::Loop, Subject::Function],
            Self::Argument => &[Subject::Variable, Subject::Parameter],
            Self::Function | Self::Decorator | Self::ThroughHelpers => &[Subject::Function],
        }
    }
}

impl Operation {
    pub fn subjects(self) -> &'static [Subject] {
        use Subject::*;
        match self {
            Self::Attribute(Position::Function, _) => &[Function, Statement, Loop],
            Self::Attribute(Position::Parameter, _) => &[Parameter, Type],
            Self::Attribute(Position::Result, _) => &[Function, Type],
            Self::Linkage(Variable) | Self::Visibility(Variable) => &[Variable, Type],
            Self::VariableAttribute(_) | Self::VariableMetadata | Self::AddressSpace => &[Variable, Type],
            Self::Convention(_) => &[Function, Variable, Field, Type],
            Self::TargetType => &[Type],
            Self::FunctionMetadata | Self::VectorVariant | Self::Linkage(_) | Self::Visibility(_) => &[Function],
            Self::Collector | Self::AllocationSize | Self::Intrinsic | Self::InlineIr | Self::Marker(_) => &[Function],
            Self::Annotation => &[Variable, Field, Type],
            Self::ResultAnnotation | Self::Sycl(SyclRole::Launcher | SyclRole::External) => &[Function],
            Self::Sycl(SyclRole::SpecialClass | SyclRole::Type) => &[Type],
            Self::Metadata(_) | Self::Flag(_) | Self::Inlined => {
                &[Function, Statement, Loop, Variable, Parameter, Field, Type]
            }
            Self::PointeeMetadata(_) => &[Variable, Parameter, Field, Type, Function],
            Self::Restrict => &[Variable, Parameter, Field, Type],
            Self::LoopProperty | Self::Attribute(Position::Call, _) | Self::Bundle => {
                &[Function, Statement, Loop, Variable]
            }
            Self::MustTail => &[Function, Statement, Loop],
            Self::ModuleFlag | Self::ModuleMetadata | Self::Check => {
                &[Function, Statement, Loop, Variable, Parameter, Field, Type, Other]
            }
        }
    }

    /// Whether it acts on the instructions of its subject's region.
    pub fn takes_region(self) -> bool {
        matches!(
            self,
            Self::Metadata(_) | Self::Flag(_) | Self::LoopProperty | Self::Bundle | Self::Attribute(Position::Call, _)
        )
    }

    /// Whether it means the same wherever it stands.
    pub fn is_standalone(self) -> bool {
        matches!(self, Self::ModuleFlag | Self::ModuleMetadata | Self::Check)
    }

    /// Whether the function that bears it stops being one.
    pub fn makes_pseudo_intrinsic(self) -> bool {
        matches!(
            self,
            Self::Intrinsic
                | Self::InlineIr
                | Self::Marker(Marker::Loop | Marker::Function | Marker::Scope | Marker::Argument)
        )
    }

    /// Whether, written on a type, it reaches a `subject` of that type. A function stands for its result.
    pub fn reaches_from_type(self, subject: Subject) -> bool {
        match self {
            Self::Attribute(Position::Result, _) => subject == Subject::Function,
            Self::PointeeMetadata(_) | Self::Inlined if subject == Subject::Function => true,
            _ => subject != Subject::Function && !self.is_standalone() && self.subjects().contains(&subject),
        }
    }
}

#[derive(Debug)]
pub struct Spec {
    pub path: String,
    /// What LLVM calls it. Empty for `named`, whose first argument is the name.
    pub name: &'static str,
    pub operation: Operation,
    pub parameters: &'static [Parameter],
    pub doc: &'static str,
}

impl Spec {
    fn new(
        prefix: &str,
        name: &'static str,
        operation: Operation,
        parameters: &'static [Parameter],
        doc: &'static str,
    ) -> Self {
        let last = if name.is_empty() { "named".into() } else { name.replace('.', "::").replace('-', "_") };
        Self { path: format!("{prefix}::{last}"), name, operation, parameters, doc }
    }

    /// The path with its parameters, as `list` shows it.
    pub fn signature(&self) -> String {
        let parameters: Vec<_> = self.parameters.iter().map(Parameter::to_string).collect();
        if parameters.is_empty() { self.path.clone() } else { format!("{}({})", self.path, parameters.join(", ")) }
    }

    /// Whether the rewriter must tell clang of it, and so must know for certain that it holds, and for what.
    pub fn changes_source(&self) -> bool {
        use Operation::*;
        self.operation.makes_pseudo_intrinsic()
            || matches!(self.operation, Linkage(_) | Visibility(_) | TargetType | MustTail | AllocationSize | Marker(_))
            || self.name == "naked"
    }

    /// The parameter that takes argument `index`.
    pub fn parameter(&self, index: usize) -> Option<&'static Parameter> {
        self.parameters.get(index).or(self.parameters.last().filter(|last| last.arity.repeats()))
    }

    /// The word of its first parameter that a text spells.
    fn word(&self, text: &str) -> Option<&'static str> {
        let Kind::Words(words) = self.parameter(0)?.kind else { return None };
        find_word(words, text)
    }

    /// Whether the argument `false` takes it off, in the place of any arguments of its own.
    pub fn can_be_removed(&self) -> bool {
        let has_meaning =
            |first: &Parameter| matches!(first.kind, Kind::Bool | Kind::Any) || first.kind == parameter::INDEX;
        let is_kind = match self.operation {
            Operation::Attribute(_, form) => !matches!(form, Form::Text | Form::Refused(_)) && self.name != "naked",
            Operation::Metadata(_) => !self.name.is_empty(),
            operation => matches!(operation, Operation::Flag(_)),
        };
        is_kind && !self.parameter(0).is_some_and(has_meaning)
    }

    /// Why `given` arguments are the wrong number, if they are.
    pub fn check_count(&self, given: usize) -> Result<(), String> {
        let least =
            self.parameters.iter().filter(|parameter| matches!(parameter.arity, Arity::One | Arity::Some)).count();
        match given {
            _ if given < least => Err(format!("too few arguments; expected '{}'", self.signature())),
            _ if given > 0 && self.parameters.is_empty() => Err(format!("'{}' takes no arguments", self.path)),
            1.. if self.parameter(given - 1).is_none() => {
                Err(format!("too many arguments; expected '{}'", self.signature()))
            }
            _ => Ok(()),
        }
    }
}

static CATALOG: LazyLock<IndexMap<String, Spec>> = LazyLock::new(|| {
    let specs = [attributes::specs(), metadata::specs(), loops::specs(), general::specs()];
    specs.into_iter().flatten().map(|spec| (spec.path.clone(), spec)).collect()
});

pub fn all() -> impl Iterator<Item = &'static Spec> {
    CATALOG.values()
}

pub fn find(path: &str) -> Option<&'static Spec> {
    CATALOG.get(path)
}

/// `cold` for `llvm::function::attribute::cold`.
pub fn last_name(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}

/// The directive that an unknown path most likely meant: a near spelling, or else the same name in another group.
/// Those that can stand on `subject` come first, and of these the ones in the group that is named after it.
pub fn suggest(path: &str, subject: Option<Subject>) -> Option<&'static str> {
    let own = last_name(path);
    let among = |is_wanted: &dyn Fn(&Spec) -> bool| {
        let paths = || all().filter(|spec| is_wanted(spec)).map(|spec| spec.path.as_str());
        let named = |name: &str| {
            let same = || paths().filter(|known| last_name(known) == name);
            let is_its =
                |group| subject.is_some_and(|one| group == one.name() || (one, group) == (Subject::Function, "result"));
            let is_for_it = |known: &&'static str| known.split("::").any(is_its);
            nearest(path, same().filter(is_for_it), 100).or_else(|| nearest(path, same(), 100))
        };
        nearest(path, paths(), 2)
            .or_else(|| named(own))
            .or_else(|| nearest(path, paths(), 2 + own.len() / 3))
            .or_else(|| named(nearest(own, paths().map(last_name), own.len() / 4)?))
    };
    among(&|spec| subject.is_none_or(|subject| spec.operation.subjects().contains(&subject)))
        .or_else(|| among(&|_| true))
}

/// The attributes or loop properties that cannot hold beside this one.
pub fn rivals(name: &str) -> impl Iterator<Item = &str> {
    let pairs = attributes::RIVALS.iter().chain(loops::RIVALS).flat_map(|&(one, other)| [(one, other), (other, one)]);
    pairs.filter(move |pair| pair.0 == name).map(|pair| pair.1)
}

/// The directive for what LLVM calls `name`, in the group of the `named` directive `beside`.
pub fn known_as(name: &str, beside: &Spec) -> Option<&'static Spec> {
    let short = name.strip_prefix("llvm.loop.").unwrap_or(name).replace('.', "::");
    find(&format!("{}{short}", beside.path.strip_suffix("named")?)).filter(|spec| spec.name == name)
}

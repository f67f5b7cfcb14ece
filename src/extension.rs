//! Handlers for a vendor's own directives and pseudo-intrinsics.
//!
//! A program passes its handlers to [`crate::cli::main`] and is then a wrapper like `umlaut`;
//! `examples/vendor_wrapper.rs` is one. Handlers work on the module through [`inkwell`]. They may add to it, but must
//! erase nothing: the lowering still refers to the instructions that are there.

use crate::diagnostic::Location;
use crate::ir;
pub use inkwell;
use inkwell::builder::{Builder, BuilderError};
use inkwell::module::Module;
use inkwell::types::BasicTypeEnum;
use inkwell::values::{
    BasicMetadataValueEnum, BasicValueEnum, FunctionValue, InstructionValue, MetadataValue, PointerValue,
};

/// Handles the directives and pseudo-intrinsics of one namespace.
///
/// For each function that has a body, it gets [`begin_function`](Self::begin_function), then what stands on and in
/// that function, then [`end_function`](Self::end_function). What stands elsewhere comes first, and a unit without any
/// directive is not lowered at all. If LLVM's verifier rejects the result, the module is lowered several times more to
/// find the directive at fault.
pub trait Extension {
    /// The start of the paths that it handles, such as `acme` or `acme::op`.
    fn namespace(&self) -> &str;

    /// Applies a directive of the namespace to what it stands on.
    fn directive<'c>(&mut self, _directive: &Directive<'c>, _site: &mut Site<'_, 'c>) -> Result<(), Refusal> {
        Err(Refusal::Unknown)
    }

    /// Builds the code for a call of a function with `llvm::function::intrinsic("NAMESPACE::name")`, and gives its
    /// result unless that is `void`.
    fn pseudo_intrinsic<'c>(&mut self, _call: &Call<'_, 'c>) -> Result<Option<BasicValueEnum<'c>>, Refusal> {
        Err(Refusal::Unknown)
    }

    /// Comes before a function's directives.
    fn begin_function(&mut self, _function: FunctionValue) {}

    /// Comes after them.
    fn end_function(&mut self, _function: FunctionValue) {}
}

/// Whether a path, or an intrinsic's name with dots, is in an extension's namespace.
pub(crate) fn is_for(extension: &dyn Extension, name: &str) -> bool {
    name.replace('.', "::").strip_prefix(extension.namespace()).is_some_and(|rest| rest.starts_with("::"))
}

/// Why a handler did not do what it was asked. It is reported at the user's line.
#[derive(Debug)]
#[non_exhaustive]
pub enum Refusal {
    /// The name is not this handler's. If no other takes it, that is an error.
    Unknown,
    /// An error, with this message.
    Invalid(String),
    /// Nothing here could take it, for this reason. If that is so everywhere, it is `-Wumlaut-unapplied`.
    Unapplied(String),
}

impl From<BuilderError> for Refusal {
    fn from(error: BuilderError) -> Self {
        Self::Invalid(error.to_string())
    }
}

/// A directive, with its arguments as clang evaluated them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Directive<'c> {
    /// The whole path, such as `acme::op::latency`.
    pub path: String,
    /// With packs expanded.
    pub arguments: Vec<Argument<'c>>,
    /// Where it was written.
    pub location: Location,
}

impl Directive<'_> {
    /// The last name of the path.
    pub fn name(&self) -> &str {
        crate::catalog::last_name(&self.path)
    }
}

/// An argument of a directive.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Argument<'c> {
    /// An integer, an enumerator or a `bool`.
    Integer(i128),
    /// A floating-point number.
    Float(f64),
    /// A string.
    Text(String),
    /// `{a, b}`.
    Tuple(Vec<Self>),
    /// `umlaut::distinct("name")`.
    Node(MetadataValue<'c>),
    /// Any other constant, the address of an `umlaut::operand`, or a marker's argument.
    Value(BasicValueEnum<'c>),
}

/// What a directive stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Subject<'c> {
    /// A function or a lambda. It may have no body here.
    Function(FunctionValue<'c>),
    /// A function, and the index of an IR parameter.
    Parameter(FunctionValue<'c>, u32),
    /// The address of a local or a global.
    Variable(PointerValue<'c>),
    /// The address of a field, at one access.
    Field(PointerValue<'c>),
    /// A loop.
    Loop,
    /// Any other statement, or the call of a pseudo-intrinsic.
    Statement,
    /// Nothing in particular.
    Module,
}

/// What a handler has asked for, which the lowering does once it returns.
#[derive(Default)]
pub(crate) struct Requests<'c> {
    pub annotations: Vec<String>,
    pub loop_properties: Vec<ir::Metadata<'c>>,
    /// The kinds and nodes for the subject, if it is a function.
    pub attachments: Vec<(String, ir::Metadata<'c>)>,
}

/// The place of a directive in the module.
pub struct Site<'s, 'c> {
    pub(crate) module: &'s ir::Module<'c>,
    pub(crate) subject: Subject<'c>,
    pub(crate) directives: &'s [Directive<'c>],
    pub(crate) region: &'s [ir::Value<'c>],
    pub(crate) object_type: Option<ir::Type<'c>>,
    pub(crate) requests: Requests<'c>,
}

impl<'s, 'c> Site<'s, 'c> {
    /// The whole module.
    pub fn module(&self) -> &'s Module<'c> {
        self.module.inkwell()
    }

    /// What the directive stands on.
    pub fn subject(&self) -> Subject<'c> {
        self.subject
    }

    /// Every extension's directives on this subject, in order, for those that depend on each other.
    pub fn directives(&self) -> &'s [Directive<'c>] {
        self.directives
    }

    /// The instructions that the user wrote in the subject's region. For an object, its loads and stores.
    pub fn region(&self) -> Vec<InstructionValue<'c>> {
        self.region.iter().map(|instruction| instruction.to_instruction()).collect()
    }

    /// The type of a variable or a field, where the IR shows it. An array is one even if clang splits its initialiser.
    pub fn object_type(&self) -> Option<BasicTypeEnum<'c>> {
        self.object_type.and_then(ir::Type::to_inkwell)
    }

    /// A new `distinct !{}`.
    pub fn distinct(&self) -> MetadataValue<'c> {
        self.module.distinct().to_inkwell()
    }

    /// Does what `llvm::variable::annotation` does.
    pub fn annotate(&mut self, text: impl Into<String>) {
        self.requests.annotations.push(text.into());
    }

    /// Does what `llvm::function::metadata::named` does.
    pub fn attach(&mut self, kind: &str, operands: &[BasicMetadataValueEnum<'c>]) {
        self.requests.attachments.push((kind.into(), self.node(None, operands)));
    }

    /// Adds a property to the loop, or to each loop of the region.
    pub fn add_loop_property(&mut self, name: &str, operands: &[BasicMetadataValueEnum<'c>]) {
        self.requests.loop_properties.push(self.node(Some(name), operands));
    }

    fn node(&self, name: Option<&str>, operands: &[BasicMetadataValueEnum<'c>]) -> ir::Metadata<'c> {
        let operands = operands.iter().map(|&operand| ir::Value::from_inkwell(operand).to_metadata());
        self.module.node(&name.map(|name| self.module.string(name)).into_iter().chain(operands).collect::<Vec<_>>())
    }
}

/// A call of a pseudo-intrinsic.
#[non_exhaustive]
pub struct Call<'s, 'c> {
    /// As given to `llvm::function::intrinsic`.
    pub name: &'s str,
    /// With the types that the source gives them, not those of the ABI.
    pub operands: Vec<BasicValueEnum<'c>>,
    /// `None` is `void`.
    pub result: Option<BasicTypeEnum<'c>>,
    /// Stands just before the call. New code must stay in this block.
    pub builder: &'s Builder<'c>,
    /// The whole module.
    pub module: &'s Module<'c>,
    /// The instruction that the builder stands before.
    pub(crate) place: ir::Value<'c>,
}

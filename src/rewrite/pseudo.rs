//! Gives a pseudo-intrinsic a body that shows its parameters and result as the source has them.
//!
//! Clang then writes the code that undoes the ABI, and a call with a lambda's type in it is no undefined function.

use super::carriers::{Writer, if_class, silent};
use super::encoded::{Encoded, Value};
use super::parameters::name_of;
use crate::carrier::Payload;
use crate::release::Feature;
use crate::source::Subjects;
use crate::source::model::{Definition, Function, Scope, Spot};
use std::collections::HashSet;

/// Memory shows `bool` (class 4), enumerations (3) of that, `_BitInt` (18) and vectors (19) as other types than they are.
const DIFFERS_IN_MEMORY: &str = "(CLASS == 3) + (CLASS == 4) + (CLASS >= 18)";

/// A constant of an expression's type, where memory does not show that type. An integer's (class 1) shows its sign.
fn constant_like(writer: &Writer, expression: &str) -> String {
    let integer = format!("(__typeof__({}))-1", if_class(expression, "CLASS == 1"));
    // In OpenCL a parameter's type has an address space, which a literal cannot have. In C++ clang takes
    // `__typeof_unqual__` for a type only after another keyword.
    let (value, dialect) = (if_class(expression, DIFFERS_IN_MEMORY), writer.dialect);
    let ty = match dialect.release.has(Feature::TypeofUnqual) {
        true => format!("__typeof_unqual__({value})"),
        false if dialect.language.cxx => format!("__decay(__typeof__({value}))"),
        // In C a comma takes the qualifiers off.
        false => format!("__typeof__(((void)0, {value}))"),
    };
    let keeps_space = dialect.language.opencl && !dialect.release.has(Feature::TypeofUnqual);
    let other = if keeps_space { format!("({ty})0") } else { format!("__extension__(const {ty}){{}}") };
    format!("__builtin_choose_expr(__builtin_classify_type({expression}) == 1, {integer}, {other})")
}

/// Whether nothing can call a function, so that it may stay as it is. A vendor's header declares many such, and their
/// bodies would cost clang more than the rest of it.
pub fn is_never_called(writer: &Writer, subjects: &Subjects, function: &Function) -> bool {
    let (declaration, name) = (&function.declaration, &function.name);
    // Clang would warn of an unused one that is internal, and emit one that is not inline.
    let is_quiet = !declaration.has("static") && !declaration.is_in_unnamed_namespace;
    let is_emitted =
        function.definition != Definition::None && !declaration.is_template() && !declaration.has("inline");
    writer.dialect.is_alone
        && declaration.place.scope == Scope::Namespace
        && (is_quiet && !is_emitted && declaration.is_sole)
        // The language calls these without naming them.
        && !matches!(name.identifier.as_str(), "" | "begin" | "end" | "get")
        && !subjects.is_mentioned(name.token)
}

/// Functions, by the tokens of their names.
#[derive(Default)]
pub struct Supplied {
    /// The declarations of those that are pseudo-intrinsics now.
    done: HashSet<usize>,
    /// The definitions that have the marks of their signatures.
    shown: HashSet<usize>,
}

impl Supplied {
    /// Puts the marks in the function's own body, if the unit has that.
    pub fn show_signature(&mut self, writer: &mut Writer, subjects: &Subjects, function: &Function, cause: &Encoded) {
        let others = subjects.redeclarations(function);
        let mut all = others.iter().map(|other| &**other).chain([function]);
        if let Some((definition, body)) = all.find_map(|one| Some((one, one.signature.body.as_ref()?)))
            && self.shown.insert(definition.name.token)
        {
            let marks = signature_marks(writer, definition, cause);
            writer.plan.edits.insert(body.entry, &marks);
        }
    }

    pub fn supply_body(
        &mut self,
        writer: &mut Writer,
        subjects: &Subjects,
        function: &Function,
        cause: &Encoded,
    ) -> Result<(), &'static str> {
        let declaration = &function.declaration;
        if function.is_special
            || function.is_virtual
            || !matches!(function.definition, Definition::None | Definition::Body)
        {
            return Err("cannot stand on a constructor, a destructor, or a virtual or deleted function");
        }
        if declaration.place.scope == Scope::Block || !declaration.is_sole {
            return Err("needs a declaration of its own, outside any function");
        }
        if self.done.contains(&function.name.token) {
            return Ok(());
        }
        let others = subjects.redeclarations(function);
        let all = || others.iter().map(|other| &**other).chain([function]);
        self.done.extend(all().map(|one| one.name.token));
        if let Some(target) = target_of_callers(subjects, function) {
            all().for_each(|one| writer.add_gnu_attributes(one.anchor, &[format!("__target__(\"{target}\")")]));
        }
        if all().any(|one| one.signature.body.is_some()) {
            self.show_signature(writer, subjects, function, cause);
            return Ok(());
        }
        let marks = signature_marks(writer, function, cause);
        if !declaration.has_semicolon {
            return Err("needs a declaration that ends in ';' or a body");
        }
        let is_first = others.iter().all(|other| other.name.token > function.name.token);
        define(writer, function, is_first && !subjects.is_module(), &marks);
        Ok(())
    }
}

/// Makes a definition of a prototype.
fn define(writer: &mut Writer, function: &Function, may_be_internal: bool, marks: &str) {
    let declaration = &function.declaration;
    // Internal linkage ends the warning about wide vectors changing the ABI, which is moot for a call that vanishes.
    let is_internal = may_be_internal
        && declaration.place.scope == Scope::Namespace
        && !declaration.has_attribute(&["sycl_external", "sycl_device", "weak"]);
    let linkage = if is_internal { ", __internal_linkage__" } else { "" };
    let bare = Writer::bare(writer.dialect.cuda && !declaration.has_attribute(&["host", "device"]));
    let inline = if writer.dialect.language.cxx && !declaration.has("inline") { "inline" } else { "" };
    // The GNU spelling would draw a warning at each use.
    let (unused, specifiers) = (writer.quiet("[[__maybe_unused__]]".into()), Spot::Before(declaration.specifiers));
    let edits = &mut writer.plan.edits;
    if !declaration.has("friend") {
        edits.insert(function.after_name.map_or(specifiers, Spot::After), &unused);
    }
    edits.insert(specifiers, &format!("__attribute__(({bare}{linkage})) {inline}"));
    // On a definition, GCC would not take an attribute after the parameters, such as `__THROW`, and clang says so.
    for (tokens, text) in &function.trailing_attributes {
        edits.replace(tokens.clone(), &silent(text));
    }
    let body = writer.quiet(format!("{{ {marks} __builtin_trap(); }}"));
    writer.plan.edits.replace(declaration.last..declaration.last + 1, &body);
}

/// The `target` that a pseudo-intrinsic needs, if all its callers have one. Clang refuses to pass a wide vector between
/// two functions of which only one has AVX.
fn target_of_callers(subjects: &Subjects, function: &Function) -> Option<&'static str> {
    let callers =
        subjects.targets_of_callers(&function.name).filter(|_| !function.declaration.has_attribute(&["target"]))?;
    let has =
        |width: &str| callers.iter().flat_map(|list| list.split(',')).any(|feature| feature.trim().starts_with(width));
    [("avx512", "avx512f"), ("avx", "avx")].into_iter().find(|(width, _)| has(width)).map(|(_, target)| target)
}

/// Annotates the parameters, naming those without a name, and gives the statement that lists the types.
fn signature_marks(writer: &mut Writer, function: &Function, cause: &Encoded) -> String {
    let language = writer.dialect.language;
    let result = match function.result.as_ref().filter(|result| !function.returns_pointer && *result != "void") {
        None => "0".into(),
        // A call has a type even if that is `void` or a reference. OpenCL has no pointers to functions, nor templates.
        Some(result) if language.cxx && !language.opencl => if_class(&format!("(({result} (*)())0)()"), "CLASS != 0"),
        Some(result) => format!("(*({result} *)0)"),
    };
    let mut constants = vec![Value::One(constant_like(writer, &result))];
    for (index, parameter) in function.signature.parameters.iter().enumerate() {
        let name = name_of(writer, parameter, index);
        let constant = constant_like(writer, &name);
        constants.push(if parameter.is_pack { Value::Pack(constant) } else { Value::One(constant) });
        let signal = writer.signal(cause, Payload::Operand);
        writer.annotate(parameter.anchor, &signal);
    }
    let id = writer.id_for(cause);
    let annotation = writer.annotation(id, Payload::Signature, &constants);
    // A scalable vector is of no class, and there is no arithmetic on a pointer to one.
    let mark = writer.pointer_to(&annotation, &format!("__typeof__({})", if_class(&result, "CLASS >= 0")));
    if writer.dialect.declarations_first {
        return format!(
            "__attribute__((__nodebug__, __unused__)) char __umlaut_signature = __extension__({{ {mark} 0; }});"
        );
    }
    mark
}

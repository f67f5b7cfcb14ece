//! Carriers for functions.
//!
//! A directive on a definition goes both ways. An annotation arrives also where clang only declares the function. A mark
//! in the body arrives also where clang emits the function from an earlier declaration, and leaves the annotation out.

use super::carriers::{Load, Writer};
use super::declarations::{emit_referenced, refuse_abi_changes, refuse_if_alias, symbol};
use super::encoded::{Encoded, take};
use super::statements::force_tail_calls;
use super::{Evidence, allocation, linkage, pseudo, standalone, sycl};
use crate::carrier::Site;
use crate::catalog::Operation;
use crate::source::Subjects;
use crate::source::model::{Block, Definition, Function, Scope};

/// Library functions whose calls clang turns into instructions, so that they may never be declared in the IR.
#[rustfmt::skip]
const OPEN_CODED: &[&str] = &[
    "memcpy", "memmove", "memset", "mempcpy", "bzero", "alloca", "abs", "labs", "llabs", "fabs", "ceil", "floor", "trunc",
    "round", "rint", "nearbyint", "copysign", "fmax", "fmin", "fma", "sqrt", "sin", "cos", "tan", "exp", "exp2", "log",
    "log2", "log10", "pow", "fmod",
];

/// No place before a lambda's body takes `annotate` in every version of C++.
pub fn carry_on_closure(writer: &mut Writer, subjects: &Subjects, body: &Block, mut directives: Vec<Encoded>) {
    force_tail_calls(writer, subjects, body.tokens.clone(), &mut directives);
    let pseudo = take(&mut directives, |one| one.makes_pseudo_intrinsic() || matches!(one, Operation::Sycl(_)));
    writer.refuse(&pseudo, "cannot stand on a lambda; declare a function");
    writer.account(&directives, &Evidence::Code(body.tokens.clone()));
    let load = writer.load(&directives, &Site::Function);
    writer.enter(body.entry, load);
}

pub fn carry(
    writer: &mut Writer,
    subjects: &Subjects,
    supplied: &mut pseudo::Supplied,
    function: &Function,
    mut directives: Vec<Encoded>,
) {
    let (declaration, body) = (&*function.declaration, function.signature.body.as_ref());
    standalone::detach(writer, declaration, function.name.is_qualified, true, &mut directives);
    if function.definition == Definition::Pure {
        directives.retain(|encoded| !encoded.is_from_type());
        return writer
            .refuse(&directives, "cannot stand on a pure virtual function: calls through the table do not see it");
    }
    allocation::carry(writer, subjects, function, &mut directives);
    sycl::prepare_function(writer, subjects, function, &mut directives);
    if directives
        .iter()
        .any(|one| one.is(|op| matches!(op, Operation::Convention(_))) && one.last_name().ends_with("tailcc"))
    {
        let others = subjects.redeclarations(function);
        let bodies = others.iter().filter_map(|other| other.signature.body.as_ref()).chain(body);
        writer.free_tails.extend(bodies.map(|body| body.tokens.clone()));
    }
    force_tail_calls(writer, subjects, body.map_or(0..0, |body| body.tokens.clone()), &mut directives);
    if directives.is_empty() || refuse_if_alias(writer, declaration, &directives) {
        return;
    }
    if let Some(cause) = directives.iter().find(|encoded| encoded.is(Operation::makes_pseudo_intrinsic)) {
        if pseudo::is_never_called(writer, subjects, function) {
            return;
        }
        if let Err(reason) = supplied.supply_body(writer, subjects, function, cause) {
            return writer.refuse(std::slice::from_ref(cause), reason);
        }
    } else if let Some(cause) = directives.iter().find(|encoded| encoded.checks_call()) {
        supplied.show_signature(writer, subjects, function, cause);
    }
    refuse_abi_changes(writer, subjects, function, &mut directives);
    account(writer, subjects, function, &directives);
    let is_external = linkage::may_be_external(declaration) && !function.name.is_of_class_template;
    let symbol = linkage::Symbol { is_external, is_definition: body.is_some(), is_mutable: false };
    linkage::tell_clang(writer, declaration, function.anchor, symbol, &directives);
    let is_naked = prepare_for(writer, function, &directives) || declaration.has_attribute(&["naked"]);

    let Some(body) = body.filter(|body| !is_naked && takes_marks(writer, function, body)) else {
        writer.carry_at(function.anchor, &directives, &Site::Function);
        return emit_referenced(writer, function, &directives);
    };
    // In the body, a parameter would hide what an argument names.
    let parameters = &function.signature.parameters;
    let is_hidden = |encoded: &Encoded| parameters.iter().any(|parameter| encoded.mentions(&parameter.name.identifier));
    let (outside, inside): (Vec<_>, Vec<_>) = directives.into_iter().partition(is_hidden);
    // Clang takes no annotation on a function that has several versions.
    let has_versions = declaration.has_attribute(&["target", "target_clones", "target_version", "cpu_specific"]);
    let needs_annotation = !has_versions && may_be_only_declared(writer, function);
    let in_both = inside.iter().filter(|encoded| needs_annotation && !encoded.is(Operation::takes_region));
    let annotations = writer.annotations(outside.iter().chain(in_both), &Site::Function);
    writer.annotate(function.anchor, &annotations);
    let load = writer.load(&inside, &Site::Function);
    writer.enter(body.entry, load);
    writer.enter(body.entry, Load::expecting(&outside));
}

/// Whether clang may leave a definition's body to another unit, or to the other side of an offloading compile.
fn may_be_only_declared(writer: &Writer, function: &Function) -> bool {
    let (declaration, dialect) = (&function.declaration, writer.dialect);
    let is_ordinary = declaration.place.scope == Scope::Namespace
        && !function.name.is_qualified
        && !declaration.is_in_template()
        && !function.may_follow_declaration
        && !["inline", "__inline", "__inline__", "__forceinline", "constexpr"].iter().any(|word| declaration.has(word));
    !is_ordinary || !dialect.is_alone || dialect.cuda || dialect.is_device
}

/// A mark would change what clang infers of some bodies. CUDA allows only empty constructors in places.
///
/// Elsewhere an empty destructor needs its mark: without it, clang would use the base's destructor in its place.
fn takes_marks(writer: &Writer, function: &Function, body: &Block) -> bool {
    !(body.is_lone_throw || (body.is_empty && function.is_special && writer.dialect.cuda))
}

/// Tells clang of the directives that change what it must emit. Returns whether the function becomes `naked`.
fn prepare_for(writer: &mut Writer, function: &Function, directives: &[Encoded]) -> bool {
    let declaration = &function.declaration;
    let has = |path: &str| directives.iter().any(|encoded| encoded.directive.path == path);
    // SYCL device code emits only what kernels reach, and clang does not know that this is one.
    if has("llvm::function::convention::spir_kernel")
        && declaration.place.scope == Scope::Namespace
        && !declaration.has("static")
    {
        sycl::emit(writer, function);
    }
    // Else clang stores the arguments in a frame that is not there.
    let becomes_naked = has("llvm::function::attribute::naked");
    if becomes_naked && matches!(function.definition, Definition::Body | Definition::None) {
        writer.add_gnu_attributes(function.anchor, &["__naked__".into()]);
    }
    becomes_naked
}

fn account(writer: &mut Writer, subjects: &Subjects, function: &Function, directives: &[Encoded]) {
    let (declaration, name) = (&function.declaration, &function.name);
    let class = declaration.place.class.as_ref();
    let is_open_coded =
        [&name.identifier, name.identifier.trim_end_matches(['f', 'l'])].iter().any(|name| OPEN_CODED.contains(name));
    let evidence = match (&function.signature.body, function.definition, class.and_then(|class| class.name.as_ref())) {
        (Some(body), ..) if takes_marks(writer, function, body) => Evidence::Code(body.tokens.clone()),
        (_, Definition::Defaulted, Some(class))
            if subjects.is_used_outside(class, name.token) && !declaration.is_in_template() =>
        {
            Evidence::InUse("clang emits no function for this one, as it is trivial or unused")
        }
        (_, Definition::None, None) if is_open_coded && subjects.is_mentioned_in_code(name, true) => {
            Evidence::InUse("clang turns the calls of this library function into instructions")
        }
        _ => symbol(declaration, name, true),
    };
    writer.account(directives, &evidence);
}

//! Tells clang the linkage and the visibility that directives ask for, where its front end relies on them.
//!
//! It folds `&hook != 0` to true unless `hook` is weak, infers `nounwind` from a body unless another may replace it, and
//! reaches a hidden variable without the global offset table.

use super::carriers::Writer;
use super::encoded::Encoded;
use crate::carrier::Payload;
use crate::catalog::Operation;
use crate::source::model::{Anchor, Declaration, Scope};

/// What is certain of a function or a global.
pub struct Symbol {
    /// Whether it has external linkage, which clang's attributes need.
    pub is_external: bool,
    pub is_definition: bool,
    /// Whether it is a variable that is no constant. Only a weak one gets a guard, so that one unit initialises it.
    pub is_mutable: bool,
}

pub fn tell_clang(
    writer: &mut Writer,
    declaration: &Declaration,
    anchor: Anchor,
    symbol: Symbol,
    directives: &[Encoded],
) {
    let Symbol { is_external, is_definition, is_mutable } = symbol;
    let is_linkage = |encoded: &&Encoded| encoded.is(|operation| matches!(operation, Operation::Linkage(_)));
    let linkage = directives.iter().find(is_linkage);
    let visibility =
        directives.iter().find(|encoded| encoded.is(|operation| matches!(operation, Operation::Visibility(_))));
    if declaration.is_template() && declaration.place.scope == Scope::Namespace && !may_be_external(declaration) {
        let is_for_others = |encoded: &&Encoded| !matches!(encoded.last_name(), "internal" | "private" | "default");
        for encoded in linkage.into_iter().chain(visibility).filter(is_for_others).filter(|one| !one.is_from_type()) {
            let reason =
                "needs a symbol that other units can see, and all instantiations of this template are internal";
            writer.refuse(std::slice::from_ref(encoded), reason);
        }
    }
    let mut attributes = Vec::new();
    match linkage.map(Encoded::last_name) {
        Some("weak" | "linkonce") if is_external => attributes.push("__weak__".into()),
        Some("weak_odr" | "linkonce_odr")
            if is_external && is_definition && is_mutable && !declaration.has("inline") =>
        {
            attributes.push("__weak__".into());
        }
        Some("extern_weak") if is_external && !is_definition => attributes.push("__weak__".into()),
        _ => {}
    }
    if let Some(visibility) = visibility.filter(|_| is_external && !declaration.has_attribute(&["visibility"])) {
        attributes.push(format!("__visibility__(\"{}\")", visibility.last_name()));
    }
    // A `static` or `inline` definition that becomes visible to other units must be emitted.
    let exports = linkage.filter(|encoded| matches!(encoded.last_name(), "external" | "weak" | "weak_odr" | "common"));
    if let Some(cause) = exports
        && is_definition
        && declaration.place.scope == Scope::Namespace
        && !declaration.is_template()
        && !declaration.has_attribute(&["used"])
    {
        attributes.push("__used__".into());
        let signal = writer.signal(cause, Payload::Forced);
        writer.annotate(anchor, &signal);
    }
    writer.add_gnu_attributes(anchor, &attributes);
}

/// Whether nothing in a declaration gives it internal linkage, or none. A definition outside its class is as the
/// class's declaration says. Clang passes over the attributes in an instantiation that its arguments make internal.
pub fn may_be_external(declaration: &Declaration) -> bool {
    let place = &declaration.place;
    let outermost = place.classes().last().map_or(place, |class| &class.place);
    (place.scope == Scope::Class || !declaration.has("static"))
        && (outermost.scope == Scope::Namespace || declaration.has("extern"))
        && !declaration.is_in_unnamed_namespace
}

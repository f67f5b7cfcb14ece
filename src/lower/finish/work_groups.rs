//! Keeps what a kernel for AMD's GPUs says of its work-groups consistent.

use crate::ir::{Module, Slot};
use crate::llvm;
use crate::release::Feature;

const BOUNDS: &str = "amdgpu-flat-work-group-size";

/// Narrows the bounds of each kernel to the size that it requires, as clang does for its own attribute. Bounds that
/// exclude that size stay, for the verifier to refuse.
pub fn narrow_bounds(module: &Module) {
    if !llvm::release().has(Feature::ExactGroupBounds) || !module.triple().starts_with("amdg") {
        return;
    }
    for function in module.functions() {
        let Some(required) = function.metadata("reqd_work_group_size") else { continue };
        let sizes = required.operands().into_iter().filter_map(|size| size.constant()?.integer(false));
        let size = sizes.fold(1, i128::saturating_mul);
        let allows = |bounds: String| {
            let bounds: Vec<i128> = bounds.split(',').filter_map(|bound| bound.trim().parse().ok()).collect();
            matches!(bounds[..], [fewest, most] if (fewest..=most).contains(&size))
        };
        if function.text_attribute(Slot::Function, BOUNDS).is_none_or(allows) {
            let exact = module.text_attribute(BOUNDS.as_bytes(), format!("{size},{size}").as_bytes());
            function.add_attribute(Slot::Function, exact);
        }
    }
}

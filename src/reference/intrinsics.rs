//! The entries of LLVM's intrinsics.

use super::entry::Entry;
use crate::ir::intrinsics::Intrinsic;

pub fn entry(intrinsic: &Intrinsic) -> Entry {
    let signature = intrinsic.to_string();
    let notes = [
        (
            signature.contains("T0"),
            "Each T is the type that you declare there, if the intrinsic has an overload for it.",
        ),
        (signature.contains("immarg"), "An immarg must be a constant."),
    ];
    Entry {
        name: intrinsic.name.clone(),
        meaning: notes.iter().filter(|note| note.0).map(|note| note.1).collect::<Vec<_>>().join(" "),
        signature,
        header: None,
        example: declaration(intrinsic).unwrap_or_default(),
    }
}

/// A pseudo-intrinsic for it. `None` if it has a type that only inline IR can name.
fn declaration(Intrinsic { name, result, parameters, is_variadic }: &Intrinsic) -> Option<String> {
    let mut open = Vec::new();
    let mut in_cxx = |ty: &str| {
        if ty.contains("metadata") || ty.contains("token") {
            return None;
        }
        plain_type(ty).or_else(|| {
            if !open.iter().any(|known| known == ty) {
                open.push(ty.to_owned());
            }
            open.iter()
                .position(|known| known == ty)
                .map(|index| if ty.starts_with('T') { ty.into() } else { format!("U{index}") })
        })
    };
    let mut list = parameters.iter().map(|(ty, _)| in_cxx(ty)).collect::<Option<Vec<_>>>()?;
    let result = in_cxx(result)?;
    let mut classes: Vec<_> = [&result].into_iter().chain(&list).filter(|ty| ty.starts_with(['T', 'U'])).collect();
    let mut seen = std::collections::HashSet::new();
    classes.retain(|&ty| seen.insert(ty));
    let classes: Vec<_> = classes.into_iter().map(|ty| format!("class {ty}")).collect();
    let head = if classes.is_empty() { String::new() } else { format!("template <{}> ", classes.join(", ")) };
    list.extend(is_variadic.then(|| "...".into()));
    let own = name.replace('.', "_");
    Some(format!("{head}[[llvm::function::intrinsic(\"{name}\")]] {result} {own}({});", list.join(", ")))
}

fn plain_type(ty: &str) -> Option<String> {
    #[rustfmt::skip]
    const TYPES: &[(&str, &str)] = &[
        ("void", "void"), ("i1", "bool"), ("i8", "char"), ("i16", "short"), ("i32", "int"), ("i64", "long long"),
        ("i128", "__int128"), ("half", "_Float16"), ("bfloat", "__bf16"), ("float", "float"), ("double", "double"),
        ("ptr", "void *"),
    ];
    let scalar = |ty: &str| TYPES.iter().find(|known| known.0 == ty).map(|known| known.1);
    let Some((lanes, element)) = ty.strip_prefix('<').and_then(|ty| ty.strip_suffix('>')?.split_once(" x ")) else {
        return scalar(ty).map(Into::into);
    };
    Some(format!("umlaut::simd<{}, {}>", scalar(element).filter(|_| element != "ptr")?, lanes.parse::<u32>().ok()?))
}

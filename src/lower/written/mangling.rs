//! What the name of a symbol says, in the Itanium ABI and in Microsoft's.

/// Whether the source declares what has this name. Guard variables, tables of virtual functions, `operator new`, the
/// run-time libraries and LLVM's intrinsics all have reserved names.
pub fn is_users_symbol(name: &str) -> bool {
    if let Some(mangled) = name.strip_prefix("_Z") {
        return !["T", "G", "nw", "na", "dl", "da"].iter().any(|start| mangled.starts_with(start));
    }
    let reserved = ["__", ".", "llvm.", "objc_", "OBJC_", "?$", "??_", "??2", "??3"];
    let is_reserved = name.strip_prefix('_').is_some_and(|rest| rest.starts_with(char::is_uppercase));
    !is_reserved && !name.contains("omp_outlined") && !reserved.iter().any(|start| name.starts_with(start))
}

/// Whether a function may be a constructor or a destructor.
pub fn is_structor(name: &str) -> bool {
    let is_marked = |code: &[u8]| matches!(code, [b'C' | b'D', b'0'..=b'2', b'E' | b'I' | b'B'] | b"CI1" | b"CI2");
    let is_member = name.starts_with("_ZN") || name.starts_with("_ZZ");
    matches!(microsoft_code(name), Some('0' | '1')) || is_member && name.as_bytes().windows(3).any(is_marked)
}

/// The character that Microsoft's ABI gives an operator, a constructor or a destructor, also of a template.
pub fn microsoft_code(name: &str) -> Option<char> {
    let rest = name.strip_prefix("??")?;
    rest.strip_prefix('$').map_or(Some(rest), |template| template.strip_prefix('?'))?.chars().next()
}

/// Whether a function is a class's own `operator new` or `operator delete`.
pub fn is_new_or_delete(name: &str) -> bool {
    // `lambda` ends in `da` too.
    let is_spelled_so = || {
        let spelled = cpp_demangle::Symbol::new(name).ok().and_then(|symbol| symbol.demangle().ok());
        spelled.is_none_or(|spelled| spelled.contains("::operator new") || spelled.contains("::operator delete"))
    };
    let is_marked =
        |code: &[u8]| matches!(code, [b'n', b'w' | b'a', b'E' | b'I' | b'B'] | [b'd', b'l' | b'a', b'E' | b'I' | b'B']);
    matches!(microsoft_code(name), Some('2' | '3'))
        || name.starts_with("_Z") && name.as_bytes().windows(3).any(is_marked) && is_spelled_so()
}

/// Whether a function is a destructor that does not free its object.
pub fn is_destructor(name: &str) -> bool {
    let head = name.strip_prefix("_Z").and_then(|rest| rest.strip_suffix("Ev")).unwrap_or_default();
    // ABI tags may follow, as in `D1B5cxx11`.
    let ends_in = |code: &str| head.rsplit_once(code).is_some_and(|(_, tags)| tags.is_empty() || tags.starts_with('B'));
    ends_in("D1") || ends_in("D2") || name.starts_with("??1") || name.starts_with("??_D")
}

/// Whether a function is the destructor that `delete` calls, or a thunk to that.
pub fn is_deleting_destructor(name: &str) -> bool {
    name.starts_with("_Z") && name.ends_with("D0Ev") || name.starts_with("??_G") || name.starts_with("??_E")
}

/// Whether a symbol is an instantiation of a template, or a member or a static local of one.
pub fn is_instantiation(name: &str) -> bool {
    if name.starts_with('?') {
        return name.split("@@").next().is_some_and(|qualified| qualified.contains("?$"));
    }
    let spelled = demangled(name);
    let has_arguments = |spelled: String| spelled.replace("operator<<", "").replace("operator<", "").contains('<');
    // What the demangler lacks, such as constraints, comes with templates, whose arguments start with `I`.
    name.starts_with("_Z") && name.contains('I') && spelled.is_none_or(has_arguments)
}

/// A symbol as C++ names it, with the types of its parameters. One that is not mangled stays as it is.
pub fn signature(symbol: &str) -> String {
    let parsed = symbol.starts_with("_Z").then(|| cpp_demangle::Symbol::new(symbol).ok()).flatten();
    parsed.and_then(|parsed| parsed.demangle().ok()).unwrap_or_else(|| symbol.into())
}

/// The name of a symbol with its scopes and its template's arguments, on Itanium's ABI.
pub fn demangled(name: &str) -> Option<String> {
    let options = cpp_demangle::DemangleOptions::new().no_params().no_return_type();
    cpp_demangle::Symbol::new(name).ok().filter(|_| name.starts_with("_Z"))?.demangle_with_options(&options).ok()
}

/// The variable that says whether this one has been initialised.
pub fn guard_of(name: &str) -> String {
    name.strip_prefix("_Z").map_or_else(|| format!("_ZGV{}{name}", name.len()), |mangled| format!("_ZGV{mangled}"))
}

/// The function that a thunk stands for: `_ZThn8_N1B1fEv` gives `_ZN1B1fEv`.
pub fn thunk_target(name: &str) -> Option<String> {
    let rest = name.strip_prefix("_ZT")?;
    // A covariant thunk adjusts the result too.
    let (adjustments, mut rest) = rest.strip_prefix('c').map_or((1, rest), |rest| (2, rest));
    for _ in 0..adjustments {
        let offsets = match rest.bytes().next()? {
            b'h' => 1,
            b'v' => 2,
            _ => return None,
        };
        rest = rest.splitn(offsets + 1, '_').nth(offsets)?;
    }
    Some(format!("_Z{rest}"))
}

/// Whether a function is an `operator()`.
pub fn is_call_operator(name: &str) -> bool {
    let is_member = name.starts_with("_ZN") || name.starts_with("_ZZ");
    // The name of a local class's member starts with that of the function around it, and ends with parameters.
    let is_at = |at: usize| matches!(name.as_bytes().get(at + 2), Some(b'E' | b'I' | b'B'));
    microsoft_code(name) == Some('R') || is_member && name.match_indices("cl").any(|(at, _)| is_at(at))
}

/// Whether `invoker` is the function-pointer form of the lambda that has this `operator()`.
pub fn is_invoker_of(invoker: &str, operator: &str) -> bool {
    let Some((class, _)) = invoker.rsplit_once("8__invoke") else { return false };
    // Only the operator is `const`.
    operator.replace("NK", "N").starts_with(&(class.replace("NK", "N") + "cl"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thunk_names_its_function() {
        assert_eq!(thunk_target("_ZThn8_N1B1fEv").as_deref(), Some("_ZN1B1fEv"));
        assert_eq!(thunk_target("_ZTv0_n24_N3a_b1fEv").as_deref(), Some("_ZN3a_b1fEv"));
        assert_eq!(thunk_target("_ZTch0_v0_n24_N1B1fEiz").as_deref(), Some("_ZN1B1fEiz"));
        assert_eq!(thunk_target("_ZTV1B"), None);
    }

    #[test]
    fn a_template_among_the_parameters_makes_no_instantiation() {
        for name in ["_Z1fIiEvv", "_ZN1SIiE1mEv", "_ZZ1fIiEvvE1x", "_Z1vIiE", "_ZltIiEb1SS0_", "?m@?$S@H@@QEAAXXZ"] {
            assert!(is_instantiation(name), "{name}");
        }
        for name in ["Init", "_ZL4Initv", "_ZL1f1SIiE", "_Zls1SIiEi", "?f@@YAXU?$S@H@@@Z"] {
            assert!(!is_instantiation(name), "{name}");
        }
    }

    #[test]
    fn the_library_has_an_invoke_of_its_own() {
        assert!(is_invoker_of("_ZZ4mainEN3$_08__invokeEi", "_ZZ4mainENK3$_0clEi"));
        assert!(!is_invoker_of("_ZNSt3__18__invokeIRZ4mainE3$_0JEEEv", "_ZZ4mainENK3$_0clEi"));
    }
}

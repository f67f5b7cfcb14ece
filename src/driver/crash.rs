//! Turns a back end that gave up into one error, at the directive most likely to have caused it.

use crate::diagnostic::back_end::Messages;
use crate::diagnostic::clang_output::without_colour;
use crate::lower::Landing;

/// The names that follow `llvm.` in the intrinsics of one target.
#[rustfmt::skip]
const TARGETS: &[&str] = &[
    "x86", "aarch64", "arm", "riscv", "ppc", "wasm", "nvvm", "amdgcn", "r600", "spv", "loongarch", "mips", "hexagon", "s390",
    "bpf", "ve", "xcore",
];

pub fn is_target_intrinsic(name: &str) -> bool {
    name.strip_prefix("llvm.").and_then(|rest| rest.split('.').next()).is_some_and(|name| TARGETS.contains(&name))
}

pub fn explain(output: &str, landings: &[Landing]) -> Messages {
    let output = without_colour(output);
    let after = |label: &str| output.lines().rev().find_map(|line| Some(line.split_once(label)?.1));
    let function = after("' on function '@").map(|name| name.trim_end_matches('\''));
    let (intrinsic, reason) = (after("Cannot select: intrinsic %"), after("error in backend: "));
    let mut problem = match (intrinsic, reason) {
        (Some(intrinsic), _) => format!("the target cannot generate code for the intrinsic '{intrinsic}'"),
        (_, Some(reason)) => format!("the back end cannot compile the lowered code: {reason}"),
        _ => "the back end crashed on the lowered code".into(),
    };
    problem.extend(function.map(|name| format!(", in function '{name}'")));

    let is_in_function = |landing: &&Landing| Some(&*landing.symbol) == function;
    let candidates = || landings.iter().filter(is_in_function).chain(landings);
    let word = intrinsic.or(reason.and_then(|reason| reason.rsplit(' ').next())).unwrap_or_default().trim_matches('\'');
    let is_named = |landing: &&Landing| {
        landing.key == word
            || landing.key.starts_with(&format!("{word}."))
            || landing.text.contains(&format!("\"{word}\""))
    };
    let named = candidates().find(is_named);
    let suspect = candidates().find(|landing| named.is_none() && is_target_intrinsic(&landing.key));
    problem.extend(suspect.map(|landing| format!("; '{}' may need a target feature that is off", landing.key)));
    let blamed = named.or(suspect).or_else(|| landings.iter().find(is_in_function));
    Messages::error(blamed.map(|landing| landing.origin.location.clone()), problem)
}

//! The facts that are tried. One that promises less, or is easier to check, comes first and is preferred.

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Fact {
    /// On a loop. With `true` also for the inline functions that it calls, and then also on a function.
    Reassociate(bool),
    Ordered(bool),
    RestrictParameter,
    /// By its size and its alignment.
    Readable(u64, u64),
    RestrictField,
    RestrictView,
    RestrictGlobal,
    RestrictLocal,
    Constant,
    ReadsArguments,
    Speculatable,
    /// On a loop that calls functions of the maths library.
    NoErrno,
    Aligned,
}

impl Fact {
    pub fn directives(self) -> String {
        let function = |names: &[&str], group: &str| {
            names.iter().map(|name| format!("llvm::{group}::attribute::{name}")).collect::<Vec<_>>().join(", ")
        };
        let inlined = |is_inlined: bool| if is_inlined { ", umlaut::region::inlined" } else { "" };
        match self {
            Self::Reassociate(is_inlined) => format!("llvm::instruction::flag::reassoc{}", inlined(is_inlined)),
            Self::Ordered(is_inlined) => {
                format!("llvm::instruction::flag::nnan, llvm::instruction::flag::nsz{}", inlined(is_inlined))
            }
            Self::RestrictParameter | Self::RestrictField | Self::RestrictGlobal | Self::RestrictLocal => {
                "umlaut::pointee::restrict".into()
            }
            Self::RestrictView => "umlaut::pointee::restrict(per_object)".into(),
            Self::Readable(size, alignment) => {
                function(&[&format!("dereferenceable({size})"), &format!("align({alignment})")], "parameter")
            }
            Self::Constant => function(&["memory(none)", "nounwind", "willreturn"], "function"),
            Self::ReadsArguments => function(&["memory(argmem: read)", "nounwind", "willreturn"], "function"),
            Self::Speculatable => function(&["speculatable"], "function"),
            Self::NoErrno => function(&["memory(none)"], "call"),
            Self::Aligned => function(&["align(16)"], "parameter"),
        }
    }

    /// What the user vouches for by writing it on the subject of this name.
    pub fn promise(self, name: &str, is_on_loop: bool) -> String {
        let code = |is_inlined: bool| match is_inlined {
            true if is_on_loop => "in this loop and the inline functions that it calls".into(),
            true => format!("in '{name}' and the inline functions that it calls"),
            false => "in this loop".into(),
        };
        let alone = "memory that is written is accessed either only through it or only in other ways";
        match self {
            Self::Reassociate(is_inlined) => format!(
                "floating-point operations {} may be done in another order, which changes how the result is rounded",
                code(is_inlined)
            ),
            Self::Ordered(is_inlined) => {
                format!("no value {} is ever a NaN, and the sign of a zero does not matter", code(is_inlined))
            }
            Self::RestrictParameter => format!("'{name}' has no alias: in each call, {alone}"),
            Self::RestrictLocal => format!("'{name}' has no alias: while it lives, {alone}"),
            Self::RestrictGlobal => format!("'{name}' has no alias: for as long as it points to one place, {alone}"),
            Self::RestrictField => {
                format!(
                    "'{name}' has no alias, in any object of its type: while that lives and it points there, {alone}"
                )
            }
            Self::RestrictView => {
                format!(
                    "'{name}' has no alias, not even in another object of its type: while its object lives, {alone}"
                )
            }
            Self::Readable(size, alignment) => {
                format!(
                    "'{name}' is a multiple of {alignment}, and points to {size} bytes that can be read all through each call, also where the code does not read them"
                )
            }
            Self::Constant => {
                format!("'{name}' reads no memory, not even through a pointer in its arguments, has no side effect, and always returns")
            }
            Self::ReadsArguments => {
                format!("'{name}' reads only what its arguments point to, follows no pointer that it finds there, has no side effect, and always returns")
            }
            Self::Speculatable => {
                format!("'{name}' is safe to call with any arguments, also where the code does not call it")
            }
            Self::NoErrno => {
                "the functions that this loop calls read and write no memory but errno, and nothing relies on their setting that".into()
            }
            Self::Aligned => format!("'{name}' is a multiple of 16"),
        }
    }
}

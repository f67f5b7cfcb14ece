//! The directives that make the program undefined if they are false, and those of them that can be tested as it runs.

use super::{Flag, Operation, Spec};

/// Bits of [`Flag::FastMath`].
pub const NO_NANS: u32 = 2;
pub const NO_INFINITIES: u32 = 4;

const CHECKED: &[&str] = &["range", "nonnull", "align", "nofpclass", "callees", "noreturn"];

#[rustfmt::skip]
const UNCHECKED: &[&str] = &[
    "alias.scope", "allocalign", "allockind", "allocptr", "allocsize", "argmemonly", "captures", "dead_on_return",
    "dead_on_unwind", "dereferenceable", "dereferenceable_or_null", "inaccessiblemem_or_argmemonly", "inaccessiblememonly",
    "initializes", "invariant.group", "invariant.load", "llvm.access.group", "llvm.loop.mustprogress",
    "llvm.loop.parallel_accesses", "memory", "mustprogress", "no-infs-fp-math", "no-nans-fp-math", "noalias",
    "noalias.addrspace", "nocallback", "nocapture", "nocreateundeforpoison", "nofree", "norecurse", "nosync", "noundef",
    "nounwind", "readnone", "readonly", "returned", "speculatable", "vscale_range", "willreturn", "writable", "writeonly",
];

impl Spec {
    /// Whether `--umlaut-check` tests it.
    pub fn is_checked(&self) -> bool {
        match self.operation {
            Operation::Attribute(..) | Operation::Metadata(_) | Operation::PointeeMetadata(_) => {
                CHECKED.contains(&self.name)
            }
            Operation::Flag(Flag::FastMath(bits)) => bits & (NO_NANS | NO_INFINITIES) != 0,
            Operation::Flag(flag) => matches!(flag, Flag::NoUnsignedWrap | Flag::NoSignedWrap | Flag::Exact),
            _ => false,
        }
    }

    pub fn is_promise(&self) -> bool {
        let flags = [Flag::Disjoint, Flag::NonNegative, Flag::SameSign].map(Operation::Flag);
        self.is_checked()
            || UNCHECKED.contains(&self.name)
            || self.operation == Operation::Restrict
            || flags.contains(&self.operation)
    }
}

//! The directives that make the program undefined if they are false, and those of them that can be tested as it runs.

use super::{Flag, Operation, Position, Spec};

/// Bits of [`Flag::FastMath`].
pub const NO_NANS: u32 = 2;
pub const NO_INFINITIES: u32 = 4;
pub const CONTRACT: u32 = 32;
pub const FINITE: u32 = NO_NANS | NO_INFINITIES;

#[rustfmt::skip]
const CHECKED: &[&str] = &[
    "range", "nonnull", "align", "nofpclass", "callees", "noreturn", "dereferenceable", "dereferenceable_or_null",
    "invariant.load", "memory", "argmemonly", "inaccessiblemem_or_argmemonly", "inaccessiblememonly", "readnone",
    "readonly", "writeonly",
];

#[rustfmt::skip]
const UNCHECKED: &[&str] = &[
    "alias.scope", "allocalign", "allockind", "allocptr", "allocsize", "captures", "dead_on_return", "dead_on_unwind",
    "initializes", "invariant.group", "llvm.access.group", "llvm.loop.mustprogress", "llvm.loop.parallel_accesses",
    "mustprogress", "no-infs-fp-math", "no-nans-fp-math", "noalias", "noalias.addrspace", "nocallback", "nocapture",
    "nocreateundeforpoison", "nofree", "norecurse", "nosync", "noundef", "nounwind", "returned", "speculatable",
    "vscale_range", "willreturn", "writable",
];

/// Those that say nothing of a function's code or of how the ABI passes its values, so each lands as it is written.
#[rustfmt::skip]
const ABOUT_USES: &[&str] = &[
    "absolute_symbol", "callback", "coro_elide_safe", "coro_only_destroy_when_complete", "jumptable", "coro.outside.frame",
    "max_work_group_size", "nodivergencesource", "reqd_work_group_size", "unnamed_addr", "vcall_visibility",
];

/// The promises about one value, as against what is done with it.
const ABOUT_VALUES: &[&str] =
    &["range", "nonnull", "align", "nofpclass", "noundef", "dereferenceable", "dereferenceable_or_null"];

/// The promises that hold for a function which only moves its arguments and calls one for which they hold.
const OF_WRAPPERS: &[&str] = &["nounwind", "noreturn", "willreturn", "mustprogress", "nofree", "nosync", "norecurse"];

/// The switches that LLVM takes to be on if they are there at all.
#[rustfmt::skip]
const READ_BY_NAME: &[&str] = &[
    "llvm.loop.pipeline.disable", "allow_direct_access_in_hot_patch_function", "loader-replaceable",
    "marked_for_windows_hot_patching", "no-inline-line-tables", "profile-sample-accurate", "use-sample-profile",
];

/// The promises that a launch or a link relies on.
const RELIED_ON: &[&str] = &["absolute_symbol", "jumptable", "max_work_group_size", "reqd_work_group_size"];

impl Flag {
    /// Itself, or each fast-math flag that it has.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        let bits = if let Self::FastMath(bits) = self { bits } else { 0 };
        let each = (0..7).map(|bit| 1 << bit).filter(move |one| bits & one != 0).map(Self::FastMath);
        each.chain((bits == 0).then_some(self))
    }

    /// The fast-math flags of both.
    pub fn with(self, other: Self) -> Self {
        if let (Self::FastMath(own), Self::FastMath(more)) = (self, other) { Self::FastMath(own | more) } else { self }
    }

    /// The classes of `nofpclass` that some fast-math flags rule out.
    pub fn excluded_classes(bits: u32) -> u32 {
        [(NO_NANS, 3), (NO_INFINITIES, 516)].iter().filter(|class| bits & class.0 != 0).map(|class| class.1).sum()
    }
}

impl Spec {
    /// Whether `--umlaut-disable` turns it off.
    pub fn can_be_disabled(&self) -> bool {
        self.is_promise() && !RELIED_ON.contains(&self.name)
    }

    pub fn is_about_value(&self) -> bool {
        ABOUT_VALUES.contains(&self.name)
    }

    /// Whether it is a promise that only a pointer can bear.
    pub fn is_about_pointer(&self) -> bool {
        let is_of_parameter =
            matches!(self.operation, Operation::Attribute(Position::Parameter, _) | Operation::Restrict);
        is_of_parameter
            && self.is_about_code()
            && !["range", "nofpclass", "noundef", "returned", "allocalign"].contains(&self.name)
    }

    pub fn holds_for_wrappers(&self) -> bool {
        !self.is_about_code() || OF_WRAPPERS.contains(&self.name)
    }

    /// Whether `false` must be said by leaving it out.
    pub fn is_read_by_name(&self) -> bool {
        READ_BY_NAME.contains(&self.name)
    }

    /// Whether the lowering reads the names of clang's values, to tell where it may land.
    pub fn needs_value_names(&self) -> bool {
        match self.operation {
            Operation::PointeeMetadata(_) | Operation::Inlined => true,
            Operation::Metadata(_) if self.name == "prof" => true,
            Operation::LoopProperty => false,
            _ => self.is_about_code(),
        }
    }

    /// Whether `--umlaut-check` tests it.
    pub fn is_checked(&self) -> bool {
        match self.operation {
            Operation::Restrict => true,
            Operation::Attribute(Position::Parameter, _) if self.name == "noalias" => true,
            Operation::Attribute(..) | Operation::Metadata(_) | Operation::PointeeMetadata(_) => {
                CHECKED.contains(&self.name)
            }
            Operation::Flag(Flag::FastMath(bits)) => bits & FINITE != 0,
            Operation::Flag(flag) => matches!(flag, Flag::NoUnsignedWrap | Flag::NoSignedWrap | Flag::Exact),
            _ => false,
        }
    }

    pub fn is_promise(&self) -> bool {
        self.is_about_code() || ABOUT_USES.contains(&self.name)
    }

    /// Whether it is a promise that may be true of the source, and false of what clang emits for it.
    pub fn is_about_code(&self) -> bool {
        let flags = [Flag::Disjoint, Flag::NonNegative, Flag::SameSign].map(Operation::Flag);
        self.is_checked() || UNCHECKED.contains(&self.name) || flags.contains(&self.operation)
    }
}

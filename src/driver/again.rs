//! The ways back. An ordinary compile only goes forward, and each further run of a job has its reason here.
//!
//! Two more run no job of a session. [`super::direct`] discards a compile by plain clang if a file that only clang could
//! find mentions the language, and the lowering is repeated with fewer directives to trace a complaint of the verifier.

/// Why a job runs again.
#[derive(Clone, Copy)]
pub enum Again {
    /// The first run of the preprocessor protected the files that the source seemed to include.
    MoreFiles,
    /// The preprocessor leaves the macros in a pragma that it does not know.
    PragmaMacros,
    /// An error of clang's in the arguments of one directive leaves no IR in which to check the others.
    OtherErrors,
    /// A compile of preprocessed text reads no header.
    Dependencies,
    /// Without debug information, an instruction does not know where it was written.
    LineTable,
    Audit,
    /// `-verify` and `--serialize-diagnostics` see only what clang itself reports.
    Replay,
    /// A back end that starts from bitcode has not seen `#pragma clang diagnostic`.
    Pragmas,
    /// Nor can it turn a `!srcloc` or a function's name into a place in the source.
    Places,
    /// Nor does it say which call it gave up on.
    Probes,
}

impl Again {
    /// What `-v` says.
    pub fn reason(self) -> &'static str {
        match self {
            Self::MoreFiles => "preprocessed again, as further files use the language",
            Self::PragmaMacros => "preprocessed the pragmas that hold macros",
            Self::OtherErrors => "compiled again without the directives that clang refused, to check the others",
            Self::Dependencies => "preprocessed again, to list the dependencies",
            Self::LineTable => "compiled again with a line table, to place a message",
            Self::Audit => "compiled again without directives, for the audit",
            Self::Replay => "compiled again, so that clang reports umlaut's messages",
            Self::Pragmas => "preprocessed again, to find the pragmas that govern the back end's warnings",
            Self::Probes => "compiled each kind of call alone, to find those that the target refuses",
            Self::Places => "compiled again, to find the places of the back end's messages",
        }
    }
}

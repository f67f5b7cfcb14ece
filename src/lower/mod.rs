//! Turns carriers into attributes, metadata and instructions.

use crate::diagnostic::Diagnostic;
use crate::extension::Extension;
use std::collections::HashSet;

#[derive(Clone, Default)]
pub struct Options {
    /// Whether the optimiser will run: anything but `-O0`.
    pub optimising: bool,
    /// `--umlaut-check`: promises become run-time checks.
    pub check: bool,
    /// Whether to record where each directive landed.
    pub explain: bool,
}

#[derive(Default)]
pub struct Report {
    pub diagnostics: Vec<Diagnostic>,
    /// The ids of the directives that arrived in the IR.
    pub arrived: HashSet<String>,
    /// An error belongs at a call, and the module has no line table to find it by. Lowering the same source
    /// compiled with one gives the same diagnostics, better placed.
    pub wants_line_table: bool,
}

pub struct Lowered {
    /// `None` after an error.
    pub bitcode: Option<Vec<u8>>,
    pub report: Report,
}

/// Lowers a front end's unoptimised bitcode. The error is for bitcode that cannot be read.
pub fn lower(bitcode: &[u8], _options: &Options, _extensions: &mut [Box<dyn Extension>]) -> Result<Lowered, String> {
    Ok(Lowered { bitcode: Some(bitcode.into()), report: Report::default() })
}

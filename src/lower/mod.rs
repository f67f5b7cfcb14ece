//! Turns carriers into attributes, metadata and instructions.

use crate::diagnostic::{Diagnostic, Origin};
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
    pub landings: Vec<Landing>,
}

/// One directive's effect on one function or global.
#[derive(Clone, Debug)]
pub struct Landing {
    pub path: String,
    /// The directive as written.
    pub text: String,
    pub origin: Origin,
    /// The IR name of the function or global that it landed on or in. Empty for the module.
    pub symbol: String,
    pub place: Place,
    /// What the IR calls it: an attribute's key, a metadata kind, a loop property, a flag, a bundle's tag.
    pub key: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Function,
    Parameter,
    Result,
    Global,
    Local,
    Loop,
    Instruction,
    Module,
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

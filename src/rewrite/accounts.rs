//! The directives that were sent out, each with a way to tell whether clang emitted its subject.
//!
//! Most are accounted for by the marks that expect them. These are for a subject that no mark can stand beside, and for
//! an audit, which trusts no carrier at all.

use crate::carrier::Directive;
use std::ops::Range;
use std::rc::Rc;

pub struct Sent {
    pub directive: Rc<Directive>,
    pub evidence: Evidence,
}

/// What shows that a directive should have arrived.
#[derive(Clone)]
pub enum Evidence {
    /// The line table has code for some of these tokens.
    Code(Range<usize>),
    /// The line table has code for a use of the field whose name is this token.
    Field(usize),
    /// The module has the function or the variable whose name is this token.
    Symbol { token: usize, name: String, class: Option<String>, is_in_template: bool, is_function: bool },
    /// The subject is in use, and if the directive is missing, then for this reason.
    InUse(&'static str),
}

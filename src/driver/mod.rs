//! The pipeline: from a command of clang's to its output. What clang is like as a program is in [`crate::clang`].
//!
//! A command takes the cheapest way that is right for it. The files are in that order here, and each imports only those
//! above it.
//!
//! | File | Job |
//! |---|---|
//! | [`arguments`] | Parts umlaut's options from clang's |
//! | [`headers`] | Unpacks the bundled headers |
//! | [`scan`] | Looks for the language in a command's files |
//! | [`direct`] | Hands the command to clang whole. The drop-in binaries hold no more than this. |
//! | [`again`] | Lists the reasons to run a job a second time |
//! | [`session`] | Asks clang for the command's jobs, and holds what they share |
//! | [`preprocess`] | Runs the preprocessor |
//! | [`combined`] | Does those two in one start of clang |
//! | [`bitcode`] | Makes a job stop at unoptimised IR |
//! | [`accounts`] | Finds the directives that were lost on the way there |
//! | [`rewriting`] | Puts carriers in the source |
//! | [`front`] | Runs the front end and the lowering |
//! | [`crash`] | Explains a back end that gave up |
//! | [`probe`] | Finds the calls that it gave up on |
//! | [`back`] | Runs the back end |
//! | [`wrap`] | Runs all jobs of a command |
//! | [`mod@unit`] | Takes one compile step by step, for the tools that look at it |
//! | [`mod@expand`] | Stops after the rewriting, and shows it |

mod accounts;
mod again;
mod arguments;
mod back;
mod bitcode;
mod combined;
mod crash;
pub mod direct;
mod expand;
mod front;
pub mod headers;
mod preprocess;
mod probe;
mod rewriting;
pub mod scan;
mod session;
mod unit;
pub mod wrap;

pub use arguments::{Arguments, Query};
pub use back::back_end;
pub use expand::expand;
pub use front::front_end;
pub use session::{ANNOUNCEMENT, Request};
pub use unit::Unit;

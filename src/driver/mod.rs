//! Clang's command line, its jobs, child processes and temporary files. Knows nothing of IR.
//!
//! A command takes the cheapest route that is right for it. [`direct`] hands it to clang whole, and is all that the
//! drop-in binaries hold, so that they load no LLVM. [`wrap`] asks clang for the command's jobs and runs them itself,
//! each compile as [`preprocess`], [`rewriting`], [`front`] end, lowering and [`back`] end.

mod accounts;
mod annotations;
mod arguments;
mod back;
mod combined;
mod compiler;
mod crash;
pub mod direct;
mod expand;
mod front;
pub mod headers;
mod job;
mod language;
mod libclang;
mod options;
mod overlay;
mod precompiled;
mod preprocess;
pub mod process;
mod response;
mod rewriting;
pub mod scan;
mod session;
pub mod wrap;

pub use arguments::{Arguments, Query};
pub use back::back_end;
pub use compiler::{Compiler, Language};
pub use expand::expand;
pub use front::front_end;
pub use session::Request;

use std::fmt;

/// Why a command could not be run at all. Faults in the user's source are diagnostics instead.
#[derive(Debug)]
pub struct Error(String);

pub type Result<T> = std::result::Result<T, Error>;

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

impl From<String> for Error {
    fn from(message: String) -> Self {
        Self(message)
    }
}

trait Context<T> {
    /// Says what failed, as in `cannot write 'a.o': No space left on device`.
    fn cannot(self, action: &str, path: impl AsRef<std::path::Path>) -> Result<T>;
}

impl<T, E: fmt::Display> Context<T> for std::result::Result<T, E> {
    fn cannot(self, action: &str, path: impl AsRef<std::path::Path>) -> Result<T> {
        self.map_err(|error| Error(format!("cannot {action} '{}': {error}", path.as_ref().display())))
    }
}

fn contains(text: &[u8], part: &str) -> bool {
    memchr::memmem::find(text, part.as_bytes()).is_some()
}

//! What umlaut knows of clang as a program: where it is, its release and libraries, its options, its jobs, and how to
//! run it. Knows nothing of the pipeline, and loads no LLVM.

pub mod back_end;
mod compiler;
pub mod input;
mod installation;
pub mod job;
pub mod libclang;
pub mod options;
pub mod overlay;
pub mod precompiled;
pub mod process;
pub mod response;
pub mod upgrade;

pub use compiler::{Compiler, Language, find_clang_tool, is_umlaut, release_of_tool};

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

pub trait Context<T> {
    /// Says what failed, as in `cannot write 'a.o': No space left on device`.
    fn cannot(self, action: &str, path: impl AsRef<std::path::Path>) -> Result<T>;
}

impl<T, E: fmt::Display> Context<T> for std::result::Result<T, E> {
    fn cannot(self, action: &str, path: impl AsRef<std::path::Path>) -> Result<T> {
        self.map_err(|error| Error(format!("cannot {action} '{}': {error}", path.as_ref().display())))
    }
}

pub fn contains(text: &[u8], part: &str) -> bool {
    memchr::memmem::find(text, part.as_bytes()).is_some()
}

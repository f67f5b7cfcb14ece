//! Runs a program for the CPU inside this process.
//!
//! The system's loader does the work. Unlike LLVM's JIT it has thread-local storage, and gives an error for an
//! undefined symbol instead of ending the process.

use super::toolchain::captured;
use super::{Emit, Error, Messages, Program};
use crate::clang::process::Scratch;
use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};

/// A program's machine code in this process. Dropping it unloads the code.
pub struct Loaded(Library);

impl Program {
    /// Generates code for the CPU and loads it. `-l` and `-L` among the arguments name the libraries that it needs.
    ///
    /// # Safety
    ///
    /// The constructors of the source's globals run now, and their destructors on drop. They must be sound.
    #[allow(unsafe_code)]
    pub unsafe fn load(&self) -> Result<Loaded, Error> {
        if self.machine().target.device().is_some() {
            return Err(format!("a program for '{}' cannot be loaded; compile it for 'cpu'", self.machine()).into());
        }
        let scratch = Scratch::new()?;
        let (object, shared) = (scratch.write("o", &self.emit(Emit::Obj)?.bytes)?, scratch.name("so"));
        // Without -Bsymbolic, a function of this process by the same name would be called in place of the program's.
        let line = ["-shared".into(), "-Wl,-Bsymbolic".into(), object.into(), "-o".into(), shared.clone().into()];
        captured(self.toolchain.linker(&line)?, &mut Messages::default())?;
        // SAFETY: loading runs the program's constructors, for which the caller answers.
        let library = unsafe { Library::open(Some(&shared), RTLD_NOW | RTLD_LOCAL) };
        Ok(Loaded(library.map_err(|error| format!("cannot load the program: {error}"))?))
    }
}

impl Loaded {
    /// The function with this symbol, as a pointer of the type `F`.
    ///
    /// # Safety
    ///
    /// `F` must be the function's `extern "C" fn` type, and the pointer must not be used once `self` is dropped.
    #[allow(unsafe_code)]
    pub unsafe fn function<F: Copy>(&self, name: &str) -> Option<F> {
        const { assert!(size_of::<F>() == size_of::<fn()>(), "F must be a function pointer") };
        // SAFETY: the caller answers for the type.
        unsafe { self.0.get::<F>(name.as_bytes()) }.ok().map(|symbol| *symbol)
    }
}

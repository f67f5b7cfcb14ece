//! The one libLLVM of this process.

use crate::clang::{Compiler, Language};
use crate::release::Release;
use libloading::os::unix::{Library, RTLD_LAZY, RTLD_LOCAL};
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::ptr::NonNull;
use std::sync::{Mutex, OnceLock, PoisonError};

struct Loaded {
    library: Library,
    release: Release,
}

/// It is never closed, so the addresses of its functions stay valid.
static LOADED: OnceLock<Loaded> = OnceLock::new();

/// Opens the libLLVM that serves a compiler, unless this process has one that does.
pub fn load(compiler: &Compiler) -> Result<(), String> {
    static OPENING: Mutex<()> = Mutex::new(());
    let _alone = OPENING.lock().unwrap_or_else(PoisonError::into_inner);
    let suitable = compiler.library_releases().map_err(|error| error.to_string())?;
    if let Some(loaded) = LOADED.get() {
        if suitable.contains(&loaded.release) {
            return Ok(());
        }
        return Err(format!(
            "'{}' needs LLVM {}, and this process has already opened LLVM {}; use a process for each release",
            compiler.program.display(),
            suitable[0],
            loaded.release
        ));
    }
    let loaded = compiler.open_llvm(Loaded::open).map_err(|error| error.to_string())?;
    loaded.keep_order_of_uses();
    _ = LOADED.set(loaded);
    Ok(())
}

impl Loaded {
    fn open(path: &std::path::Path) -> Result<Self, libloading::Error> {
        // SAFETY: the initialisers of libLLVM only register its own options.
        let library = unsafe { Library::open(Some(path), RTLD_LAZY | RTLD_LOCAL) }?;
        let [mut major, mut minor, mut patch] = [0; 3];
        // SAFETY: the signature is that of `llvm-c/Core.h`, and the three numbers are there to be written.
        unsafe {
            type GetVersion = unsafe extern "C" fn(*mut c_uint, *mut c_uint, *mut c_uint);
            library.get::<GetVersion>(b"LLVMGetVersion\0")?(&mut major, &mut minor, &mut patch);
        }
        Ok(Self { library, release: Release(major) })
    }

    fn symbol(&self, name: &CStr) -> Option<NonNull<c_void>> {
        // SAFETY: this only takes the address. Whoever calls it answers for the type.
        let symbol = unsafe { self.library.get::<*mut c_void>(name.to_bytes_with_nul()) }.ok()?;
        NonNull::new(symbol.into_raw())
    }

    /// Makes the C API write bitcode with the order of its use lists, on which the optimiser's choices depend.
    fn keep_order_of_uses(&self) {
        let Some(parse) = self.symbol(c"LLVMParseCommandLineOptions").filter(|_| has_option_for_uses(self.release))
        else {
            return;
        };
        let options = [c"umlaut".as_ptr(), c"-preserve-bc-uselistorder".as_ptr()];
        // SAFETY: the signature is that of `llvm-c/Support.h`. No other thread can reach the library yet.
        unsafe {
            type Parse = unsafe extern "C" fn(c_int, *const *const c_char, *const c_char);
            std::mem::transmute::<NonNull<c_void>, Parse>(parse)(2, options.as_ptr(), c"".as_ptr());
        }
    }
}

pub(super) fn has_option_for_uses(release: Release) -> bool {
    release.0 >= 22
}

/// The library, which is that of the clang on `PATH` if a program uses inkwell before it has compiled anything.
fn loaded() -> &'static Loaded {
    if LOADED.get().is_none() {
        let default = Compiler::find(Language::C).map_err(|error| error.to_string());
        if let (Err(why), None) = (default.and_then(|compiler| load(&compiler)), LOADED.get()) {
            give_up(&why);
        }
    }
    LOADED.get().expect("it has just been loaded")
}

/// The release of the library.
pub fn release() -> Release {
    loaded().release
}

/// The library's own function of this name.
pub(super) fn symbol(name: &CStr) -> Option<NonNull<c_void>> {
    loaded().symbol(name)
}

/// Ends the process from inside a function of the C API, which has no way to fail and cannot unwind.
pub(super) fn give_up(why: &str) -> ! {
    eprintln!("umlaut: error: {why}");
    std::process::exit(1)
}

/// The library's own function with this name and this type, which the caller answers for.
macro_rules! own {
    ($name:expr, $ty:ty) => {{
        static FUNCTION: std::sync::LazyLock<Option<$ty>> = std::sync::LazyLock::new(|| {
            // SAFETY: the user of the macro gives the function's type, and the library is never closed.
            $crate::llvm::library::symbol($name).map(|address| unsafe { std::mem::transmute::<_, $ty>(address) })
        });
        *FUNCTION
    }};
}

/// An identifier as a C string.
macro_rules! c_name {
    ($name:ident) => {
        const {
            match std::ffi::CStr::from_bytes_with_nul(concat!(stringify!($name), "\0").as_bytes()) {
                Ok(name) => name,
                Err(_) => unreachable!(),
            }
        }
    };
}

pub(super) use {c_name, own};

pub(super) fn lacks(name: &CStr) -> ! {
    give_up(&format!("LLVM {} has no function '{}'", release(), name.to_string_lossy()))
}

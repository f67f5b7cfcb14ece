//! Strings that come from LLVM.

use inkwell::llvm_sys::core::LLVMDisposeMessage;
use std::ffi::{CStr, c_char};

/// Copies a string that LLVM lends. `get` gives its start, and writes its length.
///
/// # Safety
///
/// The start must be null, or that of so many bytes.
pub unsafe fn lent<Length: Default + TryInto<usize>>(
    get: impl FnOnce(&mut Length) -> *const c_char,
) -> Option<Vec<u8>> {
    let mut length = Length::default();
    let start = Some(get(&mut length)).filter(|start| !start.is_null())?;
    // SAFETY: the caller answers for the bytes.
    Some(unsafe { std::slice::from_raw_parts(start.cast::<u8>(), length.try_into().ok()?) }.into())
}

/// The same as text, which is empty if there is none.
///
/// # Safety
///
/// As for [`lent`].
pub unsafe fn lent_text<Length: Default + TryInto<usize>>(get: impl FnOnce(&mut Length) -> *const c_char) -> String {
    // SAFETY: the contract is the same.
    String::from_utf8_lossy(&unsafe { lent(get) }.unwrap_or_default()).into()
}

/// Takes a string that LLVM gives away.
///
/// # Safety
///
/// It must be null, or a message that nothing else will dispose of.
pub unsafe fn given(message: *mut c_char) -> String {
    if message.is_null() {
        return String::new();
    }
    // SAFETY: a message ends in a NUL, and is copied before it is freed.
    unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeMessage(message);
        text
    }
}

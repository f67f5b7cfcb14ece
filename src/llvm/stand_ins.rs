//! What the C API of LLVM 18 to 21 lacks, built from what it has.
//!
//! Some of these need a function of LLVM's C++ interface, or the place of a field. That is safe here as nowhere else: those releases are
//! finished, so their symbols, signatures and layouts no longer change.

use super::library::{self, own};
use llvm_sys::core::*;
use llvm_sys::error::LLVMErrorRef;
use llvm_sys::prelude::*;
use llvm_sys::target_machine::LLVMTargetMachineRef;
use llvm_sys::transforms::pass_builder::{LLVMPassBuilderOptionsRef, LLVMRunPasses};
use llvm_sys::{LLVMAtomicOrdering, LLVMAttributeFunctionIndex, LLVMOpcode};
use std::ffi::{CStr, CString, c_char, c_int, c_uint, c_void};
use std::io::{Read, Seek};
use std::os::fd::AsRawFd;
use std::ptr::{null, null_mut};

/// What to call in place of the library's function of this name. Each has the contract of the one that it stands for.
pub(super) fn find(name: &CStr) -> Option<*mut c_void> {
    let stand_in = match name.to_bytes() {
        b"LLVMWriteBitcodeToMemoryBuffer" if !library::has_option_for_uses(library::release()) => {
            return Some(write_bitcode as *mut c_void);
        }
        b"LLVMBuildAtomicCmpXchgSyncScope" => compare_exchange as *mut c_void,
        b"LLVMGetAtomicSyncScopeID" => sync_scope as *mut c_void,
        b"LLVMGetSyncScopeID" => named_sync_scope as *mut c_void,
        b"LLVMSetAtomicSyncScopeID" => set_sync_scope as *mut c_void,
        b"LLVMConstStringInContext2" => constant_string as *mut c_void,
        b"LLVMGetNamedFunctionWithLength" => named_function as *mut c_void,
        b"LLVMGetNamedGlobalWithLength" => named_global as *mut c_void,
        b"LLVMGetOrInsertFunction" => get_or_insert_function as *mut c_void,
        b"LLVMGetSwitchCaseValue" => switch_case_value as *mut c_void,
        b"LLVMGlobalAddMetadata" => add_metadata as *mut c_void,
        b"LLVMIsAtomic" => is_atomic as *mut c_void,
        b"LLVMParseIRInContext2" => parse as *mut c_void,
        b"LLVMRunPassesOnFunction" => run_passes_on_function as *mut c_void,
        _ => return None,
    };
    library::symbol(name).is_none().then_some(stand_in)
}

unsafe extern "C" fn constant_string(
    context: LLVMContextRef,
    text: *const c_char,
    length: usize,
    without_nul: LLVMBool,
) -> LLVMValueRef {
    let length = length.try_into().unwrap_or_else(|_| library::give_up("LLVM 18 takes no string of 4 GiB"));
    // SAFETY: it differs only in the type of the length.
    #[allow(deprecated)]
    unsafe {
        LLVMConstStringInContext(context, text, length, without_nul)
    }
}

/// `None` if the name has a NUL, which these releases cannot look up.
unsafe fn terminated(name: *const c_char, length: usize) -> Option<CString> {
    // SAFETY: the caller gives so many bytes.
    CString::new(unsafe { std::slice::from_raw_parts(name.cast::<u8>(), length) }).ok()
}

unsafe extern "C" fn named_function(module: LLVMModuleRef, name: *const c_char, length: usize) -> LLVMValueRef {
    // SAFETY: the name outlives the call.
    unsafe { terminated(name, length).map_or(null_mut(), |name| LLVMGetNamedFunction(module, name.as_ptr())) }
}

unsafe extern "C" fn named_global(module: LLVMModuleRef, name: *const c_char, length: usize) -> LLVMValueRef {
    // SAFETY: the name outlives the call.
    unsafe { terminated(name, length).map_or(null_mut(), |name| LLVMGetNamedGlobal(module, name.as_ptr())) }
}

unsafe extern "C" fn get_or_insert_function(
    module: LLVMModuleRef,
    name: *const c_char,
    length: usize,
    ty: LLVMTypeRef,
) -> LLVMValueRef {
    // SAFETY: the module, the name and the function's type are the caller's.
    unsafe {
        let known = LLVMGetNamedFunctionWithLength(module, name, length);
        if known.is_null() {
            LLVMAddFunction(module, terminated(name, length).unwrap_or_default().as_ptr(), ty)
        } else {
            known
        }
    }
}

unsafe extern "C" fn switch_case_value(switch: LLVMValueRef, successor: c_uint) -> LLVMValueRef {
    // SAFETY: in these releases the condition and the default are followed by a value and a block for each case.
    unsafe { LLVMGetOperand(switch, 2 * successor) }
}

unsafe extern "C" fn add_metadata(global: LLVMValueRef, kind: c_uint, node: LLVMMetadataRef) {
    // `void Value::addMetadata(unsigned, MDNode &)`
    const NAME: &CStr = c"_ZN4llvm5Value11addMetadataEjRNS_6MDNodeE";
    let add = own!(NAME, unsafe extern "C" fn(LLVMValueRef, c_uint, LLVMMetadataRef));
    // SAFETY: a handle of the C API is the address of its object.
    unsafe { add.unwrap_or_else(|| library::lacks(NAME))(global, kind, node) }
}

unsafe extern "C" fn is_atomic(instruction: LLVMValueRef) -> LLVMBool {
    use LLVMOpcode::*;
    // SAFETY: it is an instruction, and only a load or a store is asked for its ordering.
    let is_atomic = unsafe {
        match LLVMGetInstructionOpcode(instruction) {
            LLVMFence | LLVMAtomicCmpXchg | LLVMAtomicRMW => true,
            LLVMLoad | LLVMStore => LLVMGetOrdering(instruction) != LLVMAtomicOrdering::LLVMAtomicOrderingNotAtomic,
            _ => false,
        }
    };
    is_atomic.into()
}

/// In LLVM 18 and 19, each atomic instruction has its scope as its one field, after the 72 bytes of an `Instruction`.
unsafe fn scope_field(atomic: LLVMValueRef) -> *mut u8 {
    const SINGLE_THREAD: u8 = 0;
    // SAFETY: it is an atomic instruction, and a handle is the address of its object.
    unsafe {
        let field = atomic.cast::<u8>().add(72);
        if (*field == SINGLE_THREAD) != (LLVMIsAtomicSingleThread(atomic) != 0) {
            library::lacks(c"LLVMGetAtomicSyncScopeID");
        }
        field
    }
}

unsafe extern "C" fn sync_scope(atomic: LLVMValueRef) -> c_uint {
    // SAFETY: the caller gives an atomic instruction.
    unsafe { scope_field(atomic).read().into() }
}

unsafe extern "C" fn set_sync_scope(atomic: LLVMValueRef, scope: c_uint) {
    // SAFETY: the caller gives an atomic instruction. LLVM's own setter does no more than this.
    unsafe { scope_field(atomic).write(scope as u8) }
}

unsafe extern "C" fn named_sync_scope(context: LLVMContextRef, name: *const c_char, length: usize) -> c_uint {
    // `SyncScope::ID LLVMContext::getOrInsertSyncScopeID(StringRef)`
    const NAME: &CStr = c"_ZN4llvm11LLVMContext22getOrInsertSyncScopeIDENS_9StringRefE";
    let get = own!(NAME, unsafe extern "C" fn(LLVMContextRef, *const c_char, usize) -> u8);
    // SAFETY: a `StringRef` is passed as its start and its length.
    unsafe { get.unwrap_or_else(|| library::lacks(NAME))(context, name, length).into() }
}

unsafe extern "C" fn compare_exchange(
    builder: LLVMBuilderRef,
    address: LLVMValueRef,
    old: LLVMValueRef,
    new: LLVMValueRef,
    success: LLVMAtomicOrdering,
    failure: LLVMAtomicOrdering,
    scope: c_uint,
) -> LLVMValueRef {
    // SAFETY: the operands are the caller's, and the result is an atomic instruction.
    unsafe {
        let exchange = LLVMBuildAtomicCmpXchg(builder, address, old, new, success, failure, 0);
        set_sync_scope(exchange, scope);
        exchange
    }
}

unsafe extern "C" fn parse(
    context: LLVMContextRef,
    buffer: LLVMMemoryBufferRef,
    module: *mut LLVMModuleRef,
    message: *mut *mut c_char,
) -> LLVMBool {
    // SAFETY: the older function frees its buffer, so it gets a copy.
    #[allow(deprecated)]
    unsafe {
        let (start, size) = (LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
        let copy = LLVMCreateMemoryBufferWithMemoryRangeCopy(start, size, c"ir".as_ptr());
        llvm_sys::ir_reader::LLVMParseIRInContext(context, copy, module, message)
    }
}

/// Runs the passes over the module, while all other functions are `optnone`. A pass that LLVM requires would ignore that.
unsafe extern "C" fn run_passes_on_function(
    function: LLVMValueRef,
    passes: *const c_char,
    machine: LLVMTargetMachineRef,
    options: LLVMPassBuilderOptionsRef,
) -> LLVMErrorRef {
    // SAFETY: the functions are those of one module, and passes over functions erase none of them.
    unsafe {
        let module = LLVMGetGlobalParent(function);
        let kind = LLVMGetEnumAttributeKindForName(c"optnone".as_ptr(), c"optnone".count_bytes());
        let attribute = LLVMCreateEnumAttribute(LLVMGetModuleContext(module), kind, 0);
        let next = |&one: &LLVMValueRef| Some(LLVMGetNextFunction(one)).filter(|next| !next.is_null());
        let mut others: Vec<_> = std::iter::successors(Some(LLVMGetFirstFunction(module)), next).collect();
        others.retain(|&one| {
            one != function && LLVMGetEnumAttributeAtIndex(one, LLVMAttributeFunctionIndex, kind).is_null()
        });
        for &other in &others {
            LLVMAddAttributeAtIndex(other, LLVMAttributeFunctionIndex, attribute);
        }
        let pipeline = [b"function(", CStr::from_ptr(passes).to_bytes(), b")\0"].concat();
        let error = LLVMRunPasses(module, pipeline.as_ptr().cast(), machine, options);
        for other in others {
            LLVMRemoveEnumAttributeAtIndex(other, LLVMAttributeFunctionIndex, kind);
        }
        error
    }
}

/// Keeps the order of use lists, for which these releases have a parameter in C++ and no option.
unsafe extern "C" fn write_bitcode(module: LLVMModuleRef) -> LLVMMemoryBufferRef {
    // SAFETY: the module is the caller's, and the buffer is a copy of the bytes.
    unsafe {
        if let Some(bytes) = bitcode_in_order(module) {
            return LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes.as_ptr().cast(), bytes.len(), c"".as_ptr());
        }
        const NAME: &CStr = c"LLVMWriteBitcodeToMemoryBuffer";
        let write = own!(NAME, unsafe extern "C" fn(LLVMModuleRef) -> LLVMMemoryBufferRef);
        write.unwrap_or_else(|| library::lacks(NAME))(module)
    }
}

unsafe fn bitcode_in_order(module: LLVMModuleRef) -> Option<Vec<u8>> {
    /// Room for a `raw_fd_ostream`, which takes 96 bytes.
    type Stream = [u128; 32];
    // `raw_fd_ostream(int descriptor, bool closes, bool is_unbuffered, OStreamKind)`, and its destructor.
    let open = own!(
        c"_ZN4llvm14raw_fd_ostreamC1EibbNS_11raw_ostream11OStreamKindE",
        unsafe extern "C" fn(*mut Stream, c_int, bool, bool, c_int)
    )?;
    let close = own!(c"_ZN4llvm14raw_fd_ostreamD1Ev", unsafe extern "C" fn(*mut Stream))?;
    // `WriteBitcodeToFile(const Module &, raw_ostream &, bool keeps_order, const Index *, bool hashes, Hash *)`. The
    // type of the hash has one name in libstdc++ and another in libc++.
    type Write = unsafe extern "C" fn(LLVMModuleRef, *mut Stream, bool, *const c_void, bool, *const c_void);
    let write = own!(
        c"_ZN4llvm18WriteBitcodeToFileERKNS_6ModuleERNS_11raw_ostreamEbPKNS_18ModuleSummaryIndexEbPSt5arrayIjLm5EE",
        Write
    )
    .or(own!(
        c"_ZN4llvm18WriteBitcodeToFileERKNS_6ModuleERNS_11raw_ostreamEbPKNS_18ModuleSummaryIndexEbPNSt3__15arrayIjLm5EEE",
        Write
    ))?;
    let mut file = std::fs::File::from(rustix::fs::memfd_create("bitcode", rustix::fs::MemfdFlags::CLOEXEC).ok()?);
    let mut stream = Stream::default();
    // SAFETY: the stream is constructed before its use and destroyed after it, in one place, and leaves the file open.
    unsafe {
        open(&mut stream, file.as_raw_fd(), false, false, 0);
        write(module, &mut stream, true, null(), false, null());
        close(&mut stream);
    }
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes)).ok()?;
    Some(bytes)
}

/// Runs `read` while a function's debug records are calls of `llvm.dbg.…`. In LLVM 18 they always are.
///
/// # Safety
///
/// `function` must be a function, the release must have no C API for the records, and `read` must keep no such call.
pub unsafe fn with_debug_calls<T>(function: LLVMValueRef, read: impl FnOnce() -> T) -> T {
    type Convert = unsafe extern "C" fn(LLVMValueRef);
    let to_calls = own!(c"_ZN4llvm8Function23convertFromNewDbgValuesEv", Convert);
    let to_records = own!(c"_ZN4llvm8Function21convertToNewDbgValuesEv", Convert);
    let Some((to_calls, to_records)) = to_calls.zip(to_records).filter(|_| library::release().0 >= 19) else {
        return read();
    };
    // SAFETY: `Function::convertFromNewDbgValues()` only adds instructions.
    unsafe { to_calls(function) };
    let result = read();
    // SAFETY: its inverse erases just those, which `read` has not kept.
    unsafe { to_records(function) };
    result
}

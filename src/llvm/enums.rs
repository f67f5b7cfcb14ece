//! The functions that give an enumerator. Their callers read it as a Rust enum, for which any other number is undefined
//! behaviour. So each is taken as a number, translated to LLVM 22's, and checked.

use super::library::{self, c_name, own};
use llvm_sys::comdat::LLVMComdatSelectionKind;
use llvm_sys::debuginfo::LLVMMetadataKind;
use llvm_sys::object::LLVMBinaryType;
use llvm_sys::remarks::LLVMRemarkType;
use llvm_sys::target::LLVMByteOrdering;
use llvm_sys::*;
use std::ffi::{c_int, c_uint, c_void};

type Handle = *mut c_void;

/// The check for an enum that counts from 0 to this enumerator.
macro_rules! up_to {
    ($last:expr) => {
        |number: u32| (number <= $last as u32).then_some(number)
    };
}

/// LLVM 23 splits `br` in two. An instruction that is newer still is one that nothing here has a rule for.
fn opcode(number: u32) -> Option<u32> {
    const UNCONDITIONAL_BRANCH: u32 = 70;
    const CONDITIONAL_BRANCH: u32 = 71;
    const LAST: u32 = LLVMOpcode::LLVMPtrToAddr as u32;
    Some(match number {
        UNCONDITIONAL_BRANCH | CONDITIONAL_BRANCH => LLVMOpcode::LLVMBr as u32,
        1..=5 | 7..=LAST => number,
        _ => LLVMOpcode::LLVMUserOp1 as u32,
    })
}

/// LLVM 18's `x86_mmx` (15) and LLVM 23's bytes are as opaque as a target's own types.
fn type_kind(number: u32) -> Option<u32> {
    const OPAQUE: u32 = LLVMTypeKind::LLVMTargetExtTypeKind as u32;
    Some(if matches!(number, 0..=14 | 16..=OPAQUE) { number } else { OPAQUE })
}

/// LLVM 23 puts constant bytes in the middle of the list. Like any new kind of constant, they count as expressions.
fn value_kind(number: u32) -> Option<u32> {
    const BYTE: u32 = LLVMValueKind::LLVMConstantIntValueKind as u32 + 1;
    let known = match number {
        BYTE if library::release().0 >= 23 => None,
        BYTE.. if library::release().0 >= 23 => Some(number - 1),
        _ => Some(number),
    };
    let known = known.and_then(up_to!(LLVMValueKind::LLVMConstantPtrAuthValueKind));
    known.or(Some(LLVMValueKind::LLVMConstantExprValueKind as u32))
}

/// Each new kind so far has been a node of debug information.
fn metadata_kind(number: u32) -> Option<u32> {
    let known = up_to!(LLVMMetadataKind::LLVMDIFixedPointTypeMetadataKind);
    known(number).or(Some(LLVMMetadataKind::LLVMGenericDINodeMetadataKind as u32))
}

fn ordering(number: u32) -> Option<u32> {
    matches!(number, 0..=2 | 4..=7).then_some(number)
}

fn integer_predicate(number: u32) -> Option<u32> {
    (LLVMIntPredicate::LLVMIntEQ as u32..=LLVMIntPredicate::LLVMIntSLE as u32).contains(&number).then_some(number)
}

macro_rules! checked {
    ($($name:ident($($argument:ident: $ty:ty),*) => $check:expr;)*) => {$(
        // SAFETY: no other definition has this name, as nothing links LLVM.
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $ty),*) -> u32 {
            let name = c_name!($name);
            let function = own!(c_name!($name), unsafe extern "C" fn($($ty),*) -> u32);
            // SAFETY: the arguments are the caller's, who answers for them as if it had called LLVM.
            let number = unsafe { function.unwrap_or_else(|| library::lacks(name))($($argument),*) };
            $check(number).unwrap_or_else(|| {
                let release = library::release();
                library::give_up(&format!("'{}' of LLVM {release} gives {number}, which umlaut does not know", stringify!($name)))
            })
        }
    )*};
}

checked! {
    LLVMBinaryGetType(binary: Handle) => up_to!(LLVMBinaryType::LLVMBinaryTypeDXcontainer);
    LLVMByteOrder(layout: Handle) => up_to!(LLVMByteOrdering::LLVMLittleEndian);
    LLVMDbgRecordGetKind(record: Handle) => |number| up_to!(LLVMDbgRecordKind::LLVMDbgRecordAssign)(number).or(Some(LLVMDbgRecordKind::LLVMDbgRecordValue as u32));
    LLVMGetAtomicRMWBinOp(value: Handle) => up_to!(LLVMAtomicRMWBinOp::LLVMAtomicRMWBinOpFMinimum);
    LLVMGetCastOpcode(value: Handle, from_signed: c_int, ty: Handle, to_signed: c_int) => opcode;
    LLVMGetCmpXchgFailureOrdering(value: Handle) => ordering;
    LLVMGetCmpXchgSuccessOrdering(value: Handle) => ordering;
    LLVMGetComdatSelectionKind(comdat: Handle) => up_to!(LLVMComdatSelectionKind::LLVMSameSizeComdatSelectionKind);
    LLVMGetConstOpcode(value: Handle) => opcode;
    LLVMGetDLLStorageClass(value: Handle) => up_to!(LLVMDLLStorageClass::LLVMDLLExportStorageClass);
    LLVMGetDiagInfoSeverity(info: Handle) => up_to!(LLVMDiagnosticSeverity::LLVMDSNote);
    LLVMGetFCmpPredicate(value: Handle) => up_to!(LLVMRealPredicate::LLVMRealPredicateTrue);
    LLVMGetICmpPredicate(value: Handle) => integer_predicate;
    LLVMGetInlineAsmDialect(value: Handle) => up_to!(LLVMInlineAsmDialect::LLVMInlineAsmDialectIntel);
    LLVMGetInstructionOpcode(value: Handle) => opcode;
    LLVMGetLinkage(value: Handle) => up_to!(LLVMLinkage::LLVMLinkerPrivateWeakLinkage);
    LLVMGetMetadataKind(metadata: Handle) => metadata_kind;
    LLVMGetOrdering(value: Handle) => ordering;
    LLVMGetTailCallKind(value: Handle) => up_to!(LLVMTailCallKind::LLVMTailCallKindNoTail);
    LLVMGetThreadLocalMode(value: Handle) => up_to!(LLVMThreadLocalMode::LLVMLocalExecTLSModel);
    LLVMGetTypeKind(ty: Handle) => type_kind;
    LLVMGetUnnamedAddress(value: Handle) => up_to!(LLVMUnnamedAddr::LLVMGlobalUnnamedAddr);
    LLVMGetValueKind(value: Handle) => value_kind;
    LLVMGetVisibility(value: Handle) => up_to!(LLVMVisibility::LLVMProtectedVisibility);
    LLVMModuleFlagEntriesGetFlagBehavior(entries: Handle, index: c_uint) => up_to!(LLVMModuleFlagBehavior::LLVMModuleFlagBehaviorAppendUnique);
    LLVMRemarkEntryGetType(remark: Handle) => up_to!(LLVMRemarkType::LLVMRemarkTypeFailure);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_that_no_enumerator_has_is_translated_or_refused() {
        assert_eq!([70, 71].map(opcode), [Some(LLVMOpcode::LLVMBr as u32); 2]);
        assert_eq!([0, 6, 72].map(opcode), [Some(LLVMOpcode::LLVMUserOp1 as u32); 3]);
        assert_eq!([15, 21].map(type_kind), [Some(LLVMTypeKind::LLVMTargetExtTypeKind as u32); 2]);
        assert_eq!([3, 8].map(ordering), [None; 2]);
        assert_eq!(integer_predicate(0), None);
    }

    #[test]
    fn each_kind_of_constant_is_the_same_in_every_release() {
        let context = inkwell::context::Context::create();
        let kind = |value: &dyn inkwell::values::AsValueRef| {
            // SAFETY: the value is a constant of a context that is alive.
            unsafe { llvm_sys::core::LLVMGetValueKind(value.as_value_ref()) }
        };
        assert_eq!(kind(&context.i8_type().const_zero()), LLVMValueKind::LLVMConstantIntValueKind);
        assert_eq!(kind(&context.f64_type().const_float(0.5)), LLVMValueKind::LLVMConstantFPValueKind);
        assert_eq!(kind(&context.i8_type().get_poison()), LLVMValueKind::LLVMPoisonValueKind);
    }
}

//! Reads debug information, which keeps what the ABI and code generation have left out of the IR.

use super::strings::lent_text;
use super::{Block, Metadata, Value};
use crate::llvm;
use crate::release::Feature;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::*;
use inkwell::llvm_sys::prelude::*;
use std::ops::Range;
use std::path::PathBuf;

/// A node of debug information: a variable, a type or a member. Each method says which it is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DebugNode<'c>(pub(super) Metadata<'c>);

/// What kind of type a node is, once it is [plain](DebugNode::plain).
#[derive(Clone, Copy, PartialEq)]
pub enum TypeForm {
    /// A number, `nullptr_t` or a pointer to a member.
    Scalar,
    Enumeration,
    Pointer,
    Reference,
    Array,
    Vector,
    Struct,
    Class,
    Union,
}

#[derive(Clone, Copy)]
pub struct TemplateArgument<'c> {
    /// The argument, or the type of a value. `None` is `void`.
    pub ty: Option<DebugNode<'c>>,
    pub integer: Option<i128>,
}

// DWARF's tags.
const ARRAY: u16 = 0x01;
const CLASS: u16 = 0x02;
const ENUMERATION: u16 = 0x04;
const MEMBER: u16 = 0x0d;
const POINTER: u16 = 0x0f;
const REFERENCE: u16 = 0x10;
const TYPEDEF: u16 = 0x16;
const UNION: u16 = 0x17;
const INHERITANCE: u16 = 0x1c;
const MEMBER_POINTER: u16 = 0x1f;
const CONST: u16 = 0x26;
const VOLATILE: u16 = 0x35;
const RESTRICT: u16 = 0x37;
const RVALUE_REFERENCE: u16 = 0x42;
const ATOMIC: u16 = 0x47;

impl<'c> DebugNode<'c> {
    /// The address of a `DIType`.
    fn raw_type(self) -> LLVMMetadataRef {
        assert!(self.is_type());
        self.0.raw()
    }

    /// The operands, each in its place. One that is null or is no node is `None`.
    fn operands(self) -> Vec<Option<Self>> {
        self.0.slots().into_iter().map(|slot| slot.filter(|one| one.is_node()).map(Self)).collect()
    }

    fn operand(self, index: usize) -> Option<Self> {
        self.operands().get(index).copied().flatten()
    }

    fn is_composite(self) -> bool {
        matches!(self.0.kind(), LLVMMetadataKind::LLVMDICompositeTypeMetadataKind)
    }

    fn is_derived(self) -> bool {
        matches!(self.0.kind(), LLVMMetadataKind::LLVMDIDerivedTypeMetadataKind)
    }

    fn is_type(self) -> bool {
        use LLVMMetadataKind::*;
        self.is_composite()
            || self.is_derived()
            || matches!(self.0.kind(), LLVMDIBasicTypeMetadataKind | LLVMDISubroutineTypeMetadataKind)
    }

    fn tag(self) -> u16 {
        // SAFETY: a type is a `DINode`.
        unsafe { LLVMGetDINodeTag(self.raw_type()) }
    }

    fn has_flag(self, flag: LLVMDIFlags) -> bool {
        // SAFETY: it is a type. The flags are a plain number.
        unsafe { LLVMDITypeGetFlags(self.raw_type()) & flag != 0 }
    }

    /// The type of a variable, or the type that a member, a pointer, an array, an alias or a qualified type is of.
    pub fn base(self) -> Option<Self> {
        self.operand(if self.is_type() { after_common(BASE_TYPE) } else { VARIABLE_TYPE }).filter(|base| base.is_type())
    }

    /// A type without its aliases and qualifiers.
    pub fn plain(self) -> Self {
        match self.base() {
            Some(base) if matches!(self.tag(), TYPEDEF | CONST | VOLATILE | RESTRICT | ATOMIC) => base.plain(),
            _ => self,
        }
    }

    /// Whether a type is `const`, or an array of such.
    pub fn is_const(self) -> bool {
        let is_wrapper = matches!(self.tag(), TYPEDEF | VOLATILE | ARRAY);
        self.tag() == CONST || is_wrapper && self.base().is_some_and(Self::is_const)
    }

    /// Whether a type is a pointer of any kind, or a reference.
    pub fn is_pointer(self) -> bool {
        matches!(self.tag(), POINTER | REFERENCE | RVALUE_REFERENCE | MEMBER_POINTER)
    }

    pub fn form(self) -> TypeForm {
        match self.tag() {
            POINTER => TypeForm::Pointer,
            REFERENCE | RVALUE_REFERENCE => TypeForm::Reference,
            ARRAY if self.has_flag(LLVMDIFlagVector) => TypeForm::Vector,
            ARRAY => TypeForm::Array,
            ENUMERATION => TypeForm::Enumeration,
            UNION => TypeForm::Union,
            CLASS => TypeForm::Class,
            _ if self.is_composite() => TypeForm::Struct,
            _ => TypeForm::Scalar,
        }
    }

    /// Of a vector, whose size may hold one lane more.
    pub fn lanes(self) -> Option<u32> {
        let range = self.operand(after_common(ELEMENTS))?.operand(0)?;
        u32::try_from(range.0.slots().first().copied()??.constant()?.integer(false)?).ok()
    }

    /// The class or namespace that a type or a function is declared in.
    fn scope(self) -> Option<Self> {
        self.operand(SCOPE)
    }

    /// The class that a type or a function is a member of.
    pub fn outer_class(self) -> Option<Self> {
        self.scope().filter(|scope| scope.is_composite())
    }

    /// Of a type, a function or a namespace.
    fn own_name(self) -> String {
        self.0.slots().get(NAME).copied().flatten().and_then(Metadata::text).unwrap_or_default()
    }

    /// Of a variable, a member or a function: its name, and the file and line that declare it.
    pub fn declared_at(self) -> Option<(String, PathBuf, u32)> {
        use LLVMMetadataKind::*;
        let raw = self.0.raw();
        // SAFETY: each call gets the kind of node that it is for.
        let (name, file, line) = unsafe {
            match self.0.kind() {
                LLVMDILocalVariableMetadataKind | LLVMDIGlobalVariableMetadataKind => {
                    (VARIABLE_NAME, VARIABLE_FILE, LLVMDIVariableGetLine(raw))
                }
                LLVMDISubprogramMetadataKind => (NAME, FILE, LLVMDISubprogramGetLine(raw)),
                LLVMDIDerivedTypeMetadataKind => (NAME, FILE, LLVMDITypeGetLine(raw)),
                _ => return None,
            }
        };
        let text = |node: Self, index: usize| node.0.slots().get(index).copied().flatten().and_then(Metadata::text);
        let file = self.operand(file)?;
        Some((text(self, name)?, PathBuf::from(text(file, 1).unwrap_or_default()).join(text(file, 0)?), line))
    }

    /// Of a class: with its namespaces and classes, and without its template arguments.
    pub fn qualified_name(self) -> String {
        let is_scope =
            |one: &Self| one.is_type() || matches!(one.0.kind(), LLVMMetadataKind::LLVMDINamespaceMetadataKind);
        let scopes = std::iter::successors(Some(self), |one| one.scope().filter(is_scope));
        let mut names: Vec<_> = scopes.map(Self::own_name).collect();
        names[0] = names[0].split('<').next().filter(|name| !name.is_empty()).unwrap_or("anon").into();
        names.reverse();
        names.join("::")
    }

    /// Of a class. The elements of a pack stand in its place.
    pub fn template_arguments(self) -> Vec<TemplateArgument<'c>> {
        fn read<'c>(list: Option<DebugNode<'c>>) -> Vec<TemplateArgument<'c>> {
            let parameters = list.map_or_else(Vec::new, DebugNode::operands).into_iter().flatten();
            let arguments = |parameter: DebugNode<'c>| match parameter.0.slots().get(TEMPLATE_VALUE).copied().flatten()
            {
                Some(pack) if pack.is_node() => read(Some(DebugNode(pack))),
                value => vec![TemplateArgument {
                    ty: parameter.operand(TEMPLATE_TYPE).filter(|ty| ty.is_type()).map(DebugNode::plain),
                    integer: value.and_then(Metadata::constant).and_then(|value| value.integer(true)),
                }],
            };
            parameters.flat_map(arguments).collect()
        }
        read(self.operand(after_common(TEMPLATE_PARAMETERS)).filter(|_| self.is_composite()))
    }

    /// Of a bit-field: its bits, counted from the start of its class.
    pub fn bit_range(self) -> Range<u64> {
        // SAFETY: LLVM keeps a member as a type.
        let (start, width) =
            unsafe { (LLVMDITypeGetOffsetInBits(self.raw_type()), LLVMDITypeGetSizeInBits(self.raw_type())) };
        start..start + width
    }

    /// Whether a class derives from another, directly or not.
    pub fn has_base(self, other: Self) -> bool {
        let bases = self.members().unwrap_or_default().into_iter().filter(|member| member.tag() == INHERITANCE);
        bases.filter_map(Self::base).map(Self::plain).any(|base| base == other || base.has_base(other))
    }

    /// Of a base class.
    pub fn is_virtual(self) -> bool {
        self.has_flag(LLVMDIFlagVirtual)
    }

    /// Of a type or a member, in bytes. Debug information holds it only where the source states it. Nor does it mark a
    /// packed class, for which this may give too much.
    pub fn alignment(self) -> u64 {
        if let Some(members) = self.members() {
            let mut largest = members.iter().map(|member| member.alignment()).max().unwrap_or(1);
            // A packed class shows in its size, or in the offset of a member.
            let fits = |limit: u64| {
                let is_aligned = |one: &Self| one.offset().unwrap_or(0).is_multiple_of(one.alignment().min(limit));
                self.size().is_multiple_of(limit) && members.iter().all(is_aligned)
            };
            while !fits(largest) {
                largest /= 2;
            }
            return largest.max(self.stated_alignment().unwrap_or(1));
        }
        match (self.stated_alignment(), self.base()) {
            (Some(stated), _) => stated,
            (None, Some(base)) if self.is_laid_out_as_base() => base.alignment(),
            _ if self.is_pointer() || self.size() == 0 => 8,
            _ if self.name().starts_with("complex") => (self.size() / 2).next_power_of_two(),
            _ => self.size().next_power_of_two(),
        }
    }

    /// Whether a type or a member is aligned as its [`Self::base`] is. A vector is an array that is not.
    fn is_laid_out_as_base(self) -> bool {
        !self.is_pointer() && !self.has_flag(LLVMDIFlagVector)
    }

    /// Whether a class is one that the C++ ABI passes by address, since copying or destroying it is not trivial.
    pub fn is_passed_by_address(self) -> bool {
        self.has_flag(LLVMDIFlagTypePassByReference)
    }

    /// Of a type.
    pub fn name(self) -> String {
        // SAFETY: it is a type, and gives the length with the start.
        unsafe { lent_text(|length: &mut usize| LLVMDITypeGetName(self.raw_type(), length)) }
    }

    /// Of a type, in bytes.
    pub fn size(self) -> u64 {
        // SAFETY: it is a type.
        unsafe { LLVMDITypeGetSizeInBits(self.raw_type()) / 8 }
    }

    /// Of a member, in bytes. A bit-field has none.
    pub fn offset(self) -> Option<u64> {
        // SAFETY: LLVM keeps a member as a type.
        (!self.has_flag(LLVMDIFlagBitField)).then(|| unsafe { LLVMDITypeGetOffsetInBits(self.raw_type()) } / 8)
    }

    /// Of a type or a member, in bytes, if the source states it.
    pub fn stated_alignment(self) -> Option<u64> {
        // SAFETY: LLVM keeps a member as a type.
        Some(u64::from(unsafe { LLVMDITypeGetAlignInBits(self.raw_type()) }) / 8).filter(|&bytes| bytes > 0)
    }

    /// The bases and the non-static data members of a class. `None` for any other type.
    pub fn members(self) -> Option<Vec<Self>> {
        // An enumeration that is only declared has no base either.
        if !self.is_composite() || self.base().is_some() || self.form() == TypeForm::Enumeration {
            return None;
        }
        let is_member = |element: &Self| {
            element.is_derived()
                && matches!(element.tag(), MEMBER | INHERITANCE)
                && !element.has_flag(LLVMDIFlagStaticMember)
        };
        let elements = self.operand(after_common(ELEMENTS)).map_or_else(Vec::new, Self::operands);
        Some(elements.into_iter().flatten().filter(is_member).collect())
    }
}

// The places of operands, as in `llvm/IR/DebugInfoMetadata.h`.
const FILE: usize = 0;
const SCOPE: usize = 1;
const NAME: usize = 2;
const TEMPLATE_TYPE: usize = 1;
const TEMPLATE_VALUE: usize = 2;
const VARIABLE_NAME: usize = 1;
const VARIABLE_FILE: usize = 2;
const VARIABLE_TYPE: usize = 3;
const SUBPROGRAM_TYPE: usize = 4;
// These count from the end of the operands that all types have.
const BASE_TYPE: usize = 0;
const ELEMENTS: usize = 1;
const TEMPLATE_PARAMETERS: usize = 3;
const SUBROUTINE_TYPES: usize = 0;

fn after_common(index: usize) -> usize {
    index + if llvm::release().has(Feature::TypeSizeOperands) { 5 } else { 3 }
}

impl<'c> Value<'c> {
    fn debug_node(self) -> Option<DebugNode<'c>> {
        self.metadata("dbg").map(DebugNode)
    }

    /// What describes a function or a global variable.
    pub fn debug_declaration(self) -> Option<DebugNode<'c>> {
        if self.is_variable() {
            self.debug_node()?.operand(0)
        } else {
            self.debug_node().filter(|_| self.is_function())
        }
    }

    /// The source's type of a global variable.
    pub fn debug_type(self) -> Option<DebugNode<'c>> {
        self.debug_declaration().filter(|_| self.is_variable())?.base()
    }

    /// The class that a function is a member of, and its name there.
    pub fn debug_method(self) -> Option<(DebugNode<'c>, String)> {
        let subprogram = self.debug_node().filter(|_| self.is_function())?;
        Some((subprogram.outer_class()?, subprogram.own_name()))
    }

    /// The source's types of a function's parameters, with `this`.
    pub fn debug_parameters(self) -> Option<Vec<DebugNode<'c>>> {
        let subprogram = self.debug_node().filter(|_| self.is_function())?;
        let types = subprogram.operand(SUBPROGRAM_TYPE)?.operand(after_common(SUBROUTINE_TYPES))?.operands();
        // The first is the result's.
        types.get(1..)?.iter().map(|ty| ty.filter(|ty| ty.is_type())).collect()
    }

    /// The variables that a function's first block declares, in order.
    pub fn declarations(self) -> Vec<Declaration<'c>> {
        self.declarations_in(&[self.entry()])
    }

    /// The same for some of its blocks.
    pub fn declarations_in(self, blocks: &[Block<'c>]) -> Vec<Declaration<'c>> {
        let read = || {
            let mut found = Vec::new();
            let mut pending = Vec::new();
            for instruction in blocks.iter().flat_map(|block| block.instructions()) {
                if instruction.calls("llvm.dbg.") {
                    pending.extend(instruction.calls("llvm.dbg.declare").then(|| instruction.declared_by_call()));
                    continue;
                }
                pending.extend(instruction.declared_by_records());
                found.extend(pending.drain(..).map(|(address, variable)| Declaration {
                    before: instruction,
                    address,
                    variable,
                }));
            }
            found
        };
        if llvm::release().has(Feature::DebugRecordApi) {
            read()
        } else {
            // SAFETY: it is a function, this release has no C API for the records, and `read` keeps no call.
            unsafe { llvm::with_debug_calls(self.raw_if(Self::is_function), read) }
        }
    }

    fn declared_by_call(self) -> (Option<Self>, Metadata<'c>) {
        (self.operand(0).to_metadata().wrapped(), self.operand(1).to_metadata())
    }

    fn declared_by_records(self) -> Vec<(Option<Self>, Metadata<'c>)> {
        let mut declared = Vec::new();
        if !llvm::release().has(Feature::DebugRecordApi) {
            return declared;
        }
        // SAFETY: these walk the records before an instruction. Only a `#dbg_declare` is asked for its variable and
        // for its one address.
        unsafe {
            let mut record = LLVMGetFirstDbgRecord(self.raw_if(Self::is_instruction));
            while !record.is_null() {
                if matches!(LLVMDbgRecordGetKind(record), inkwell::llvm_sys::LLVMDbgRecordKind::LLVMDbgRecordDeclare) {
                    let variable = Metadata::new(LLVMDbgVariableRecordGetVariable(record), self.ty().context());
                    declared.push((Self::maybe(LLVMDbgVariableRecordGetValue(record, 0)), variable));
                }
                record = LLVMGetNextDbgRecord(record);
            }
        }
        declared
    }
}

/// A `#dbg_declare`.
pub struct Declaration<'c> {
    pub before: Value<'c>,
    /// `None` if it was erased.
    pub address: Option<Value<'c>>,
    pub variable: Metadata<'c>,
}

impl<'c> Declaration<'c> {
    pub fn node(&self) -> DebugNode<'c> {
        DebugNode(self.variable)
    }
}

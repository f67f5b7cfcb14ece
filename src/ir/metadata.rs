//! Metadata, and its attachment to instructions, globals and the module.

use super::strings::lent;
use super::{Module, TypeKind, Value};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::*;
use inkwell::llvm_sys::prelude::*;
use std::ffi::CString;
use std::ptr::null_mut;

/// Equal metadata is one object, unless it is distinct.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Metadata<'c>(Handle<'c>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Handle<'c> {
    /// A string or a finished node, which lives as long as the context.
    Lasting(LLVMMetadataRef, LLVMContextRef),
    /// LLVM frees the metadata that wraps a value with the value, so this is wrapped at each use.
    Wrapped(Value<'c>),
}

fn kind(context: LLVMContextRef, name: &str) -> u32 {
    // SAFETY: the name has at least that many bytes.
    unsafe { LLVMGetMDKindIDInContext(context, name.as_ptr().cast(), name.len() as u32) }
}

impl<'c> Metadata<'c> {
    /// Takes a string or a node that LLVM has just given.
    pub(super) fn new(raw: LLVMMetadataRef, context: LLVMContextRef) -> Self {
        Self(Handle::Lasting(raw, context))
    }

    pub(super) fn raw(self) -> LLVMMetadataRef {
        match self.0 {
            Handle::Lasting(raw, _) => raw,
            // SAFETY: any value can be wrapped.
            Handle::Wrapped(value) => unsafe { LLVMValueAsMetadata(value.raw()) },
        }
    }

    fn context(self) -> LLVMContextRef {
        match self.0 {
            Handle::Lasting(_, context) => context,
            Handle::Wrapped(value) => value.ty().context(),
        }
    }

    /// The C API hands out a node that holds one constant as that constant. This makes it a node again.
    fn node_of(value: Value<'c>) -> Self {
        let metadata = value.to_metadata();
        if value.wraps_value() { Self::node(metadata.context(), &[metadata]) } else { metadata }
    }

    fn node(context: LLVMContextRef, operands: &[Self]) -> Self {
        let mut list: Vec<_> = operands.iter().map(|operand| operand.raw()).collect();
        // SAFETY: there are that many operands.
        Self::new(unsafe { LLVMMDNodeInContext2(context, list.as_mut_ptr(), list.len()) }, context)
    }

    /// As the argument of an intrinsic.
    pub fn to_value(self) -> Value<'c> {
        // SAFETY: any metadata can be wrapped.
        Value::maybe_loose(unsafe { LLVMMetadataAsValue(self.context(), self.raw()) }).expect("it is never null")
    }

    pub fn to_inkwell(self) -> inkwell::values::MetadataValue<'c> {
        // SAFETY: the value is metadata.
        unsafe { inkwell::values::MetadataValue::new(self.to_value().raw()) }
    }

    pub(super) fn kind(self) -> LLVMMetadataKind {
        // SAFETY: any metadata can be asked, and the adapter checks the answer.
        unsafe { LLVMGetMetadataKind(self.raw()) }
    }

    pub(super) fn is_node(self) -> bool {
        use LLVMMetadataKind::*;
        matches!(self.0, Handle::Lasting(..))
            && !matches!(self.kind(), LLVMMDStringMetadataKind | LLVMDIArgListMetadataKind)
    }

    /// The operands of a node, each in its place. One that is null is `None`.
    pub(super) fn slots(self) -> Vec<Option<Self>> {
        if !self.is_node() {
            return Vec::new();
        }
        let node = self.to_value().raw();
        // SAFETY: both take a node, or the constant that stands for a node of one. The list has room for all.
        let list = unsafe {
            let mut list = vec![null_mut(); LLVMGetMDNodeNumOperands(node) as usize];
            LLVMGetMDNodeOperands(node, list.as_mut_ptr());
            list
        };
        let read = |value: Value<'c>| if value.is_constant() { value.to_metadata() } else { Self::node_of(value) };
        list.into_iter().map(|raw| Value::maybe(raw).map(read)).collect()
    }

    /// Empty for anything but a node.
    pub fn operands(self) -> Vec<Self> {
        self.slots().into_iter().flatten().collect()
    }

    /// The text of a string.
    pub fn text(self) -> Option<String> {
        // SAFETY: any value can be asked. A string gives its length with its start, and all else null.
        let bytes = unsafe { lent(|length: &mut u32| LLVMGetMDString(self.to_value().raw(), length)) };
        Some(String::from_utf8_lossy(&bytes?).into())
    }

    /// The value that it wraps.
    pub(super) fn wrapped(self) -> Option<Value<'c>> {
        if let Handle::Wrapped(value) = self.0 { Some(value) } else { None }
    }

    /// The constant that it wraps.
    pub fn constant(self) -> Option<Value<'c>> {
        self.wrapped().filter(|value| value.is_constant())
    }

    /// The string that a node starts with, as loop properties do.
    pub fn name(self) -> Option<String> {
        let is_tuple = matches!(self.kind(), LLVMMetadataKind::LLVMMDTupleMetadataKind);
        is_tuple.then(|| self.operands().first()?.text()).flatten()
    }

    /// On one line, with what is nested deeper than `depth` left out.
    pub fn spell(self, depth: usize) -> String {
        match (self.text(), self.constant()) {
            (Some(text), _) => format!("!{}", super::text::quote(text.as_bytes())),
            (_, Some(global)) if global.is_global() => format!("{} @{}", global.ty(), global.name()),
            (_, Some(constant)) => constant.to_string(),
            _ if depth == 0 => "!{...}".into(),
            _ => {
                let others = self.operands().into_iter().filter(|&operand| operand != self);
                format!("!{{{}}}", others.map(|operand| operand.spell(depth - 1)).collect::<Vec<_>>().join(", "))
            }
        }
    }

    /// Changes a node with several operands in place. `None` makes the operand null.
    pub fn set_operand(self, index: u32, new: Option<Self>) {
        assert!(self.slots().len() > (index as usize).max(1));
        // SAFETY: it is a node with that operand. If it becomes equal to another, LLVM makes it distinct and keeps it.
        unsafe { LLVMReplaceMDNodeOperandWith(self.to_value().raw(), index, new.map_or(null_mut(), Self::raw)) }
    }
}

impl<'c> Value<'c> {
    /// Wraps a constant, or unwraps metadata.
    pub fn to_metadata(self) -> Metadata<'c> {
        if self.wraps_value() {
            // SAFETY: the C API shows a wrapped value as the one operand of its wrapper.
            Metadata(Handle::Wrapped(Self::new(unsafe { LLVMGetOperand(self.raw(), 0) })))
        } else if self.ty().kind() == TypeKind::LLVMMetadataTypeKind && !self.is_argument() {
            // SAFETY: it is metadata, and is only unwrapped.
            Metadata::new(unsafe { LLVMValueAsMetadata(self.raw()) }, self.ty().context())
        } else {
            Metadata(Handle::Wrapped(self))
        }
    }

    fn can_have_metadata(self) -> bool {
        self.is_instruction() || self.is_global_object()
    }

    /// Of an instruction, without its debug location, or of a global.
    fn all_metadata(self) -> Vec<(u32, Metadata<'c>)> {
        let copy = if self.is_instruction() {
            LLVMInstructionGetAllMetadataOtherThanDebugLoc
        } else {
            LLVMGlobalCopyAllMetadata
        };
        let mut count = 0;
        // SAFETY: the function is that for its kind. The list is new, has that many entries, and is read before it is freed.
        unsafe {
            let entries = copy(self.raw_if(Self::can_have_metadata), &mut count);
            let entry = |index| {
                let node = Metadata::new(LLVMValueMetadataEntriesGetMetadata(entries, index), self.ty().context());
                (LLVMValueMetadataEntriesGetKind(entries, index), node)
            };
            let list = (0..count as u32).map(entry).collect();
            LLVMDisposeValueMetadataEntries(entries);
            list
        }
    }

    /// Whether an instruction has any, its debug location aside.
    pub fn has_metadata(self) -> bool {
        !self.all_metadata().is_empty()
    }

    pub fn metadata(self, name: &str) -> Option<Metadata<'c>> {
        let wanted = kind(self.ty().context(), name);
        self.all_metadata().into_iter().find(|&(kind, _)| kind == wanted).map(|(_, node)| node)
    }

    /// Replaces the node of this kind. `None` removes it.
    pub fn set_metadata(self, name: &str, node: Option<Metadata<'c>>) {
        let (owner, kind) = (self.raw_if(Self::can_have_metadata), kind(self.ty().context(), name));
        // SAFETY: each function is that for the owner's kind, and null stands for no node.
        unsafe {
            if self.is_instruction() {
                LLVMSetMetadata(owner, kind, null_mut())
            } else {
                LLVMGlobalEraseMetadata(owner, kind)
            }
        };
        node.into_iter().for_each(|node| self.add_metadata_of_kind(kind, node));
    }

    pub fn take_metadata(self, of: Self) {
        of.all_metadata().into_iter().for_each(|(kind, node)| self.add_metadata_of_kind(kind, node));
    }

    /// A global can have several nodes of one kind.
    pub fn add_metadata(self, name: &str, node: Metadata<'c>) {
        self.add_metadata_of_kind(kind(self.ty().context(), name), node);
    }

    fn add_metadata_of_kind(self, kind: u32, node: Metadata<'c>) {
        assert!(node.is_node());
        let owner = self.raw_if(Self::can_have_metadata);
        // SAFETY: each function is that for the owner's kind, and gets a node.
        unsafe {
            match self.is_instruction() {
                true => LLVMSetMetadata(owner, kind, node.to_value().raw()),
                false => LLVMGlobalAddMetadata(owner, kind, node.raw()),
            }
        }
    }
}

impl<'c> Module<'c> {
    pub fn string(&self, text: impl AsRef<[u8]>) -> Metadata<'c> {
        let text = text.as_ref();
        // SAFETY: the text has that many bytes.
        Metadata::new(
            unsafe { LLVMMDStringInContext2(self.context(), text.as_ptr().cast(), text.len()) },
            self.context(),
        )
    }

    pub fn node(&self, operands: &[Metadata<'c>]) -> Metadata<'c> {
        Metadata::node(self.context(), operands)
    }

    /// A distinct node that starts with itself, as loops and alias scopes have.
    pub fn identity(&self, rest: &[Metadata<'c>]) -> Metadata<'c> {
        let rest: Vec<_> = rest.iter().map(|operand| operand.raw()).collect();
        // SAFETY: the hole is a temporary node, which is freed as it is replaced. A node that names itself is made
        // distinct, and so is never freed for being equal to another.
        let node = unsafe {
            let hole = LLVMTemporaryMDNode(self.context(), null_mut(), 0);
            let mut list = [vec![hole], rest].concat();
            let node = LLVMMDNodeInContext2(self.context(), list.as_mut_ptr(), list.len());
            LLVMMetadataReplaceAllUsesWith(hole, node);
            node
        };
        Metadata::new(node, self.context())
    }

    /// A new `distinct !{}`, which only the parser can make.
    pub fn distinct(&self) -> Metadata<'c> {
        self.parse_beside("!all = !{!0}\n!0 = distinct !{}").expect("the text is valid").named_metadata("all")[0]
    }

    pub fn named_metadata(&self, name: &str) -> Vec<Metadata<'c>> {
        let name = CString::new(name).unwrap_or_default();
        // SAFETY: the name ends in a NUL, and the list has room for all.
        let list = unsafe {
            let mut list = vec![null_mut(); LLVMGetNamedMetadataNumOperands(self.raw(), name.as_ptr()) as usize];
            LLVMGetNamedMetadataOperands(self.raw(), name.as_ptr(), list.as_mut_ptr());
            list
        };
        list.into_iter().map(Value::new).map(Metadata::node_of).collect()
    }

    pub fn add_named_metadata(&self, name: &str, node: Metadata<'c>) {
        assert!(node.is_node());
        let name = CString::new(name).unwrap_or_default();
        // SAFETY: the name ends in a NUL, and the value is a node.
        unsafe { LLVMAddNamedMetadataOperand(self.raw(), name.as_ptr(), node.to_value().raw()) }
    }
}

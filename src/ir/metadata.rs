//! Metadata, and its attachment to instructions, globals and the module.

use super::{Module, Value, borrowed};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::*;
use inkwell::llvm_sys::prelude::*;
use std::ffi::CString;
use std::marker::PhantomData;

/// Equal metadata is one object, unless it is distinct.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Metadata<'c> {
    pub(super) raw: LLVMMetadataRef,
    context: LLVMContextRef,
    lifetime: PhantomData<&'c ()>,
}

fn kind(context: LLVMContextRef, name: &str) -> u32 {
    ffi!(LLVMGetMDKindIDInContext(context, name.as_ptr().cast(), name.len() as u32))
}

impl<'c> Metadata<'c> {
    pub(super) fn new(raw: LLVMMetadataRef, context: LLVMContextRef) -> Self {
        Self { raw, context, lifetime: PhantomData }
    }

    /// The C API hands out a node that holds one constant as that constant. This makes it a node again.
    fn node_of(value: Value<'c>) -> Self {
        let metadata = value.to_metadata();
        match ffi!(LLVMIsAValueAsMetadata(value.0)).is_null() {
            true => metadata,
            false => Self::node(metadata.context, &[metadata]),
        }
    }

    fn node(context: LLVMContextRef, operands: &[Self]) -> Self {
        let mut list: Vec<_> = operands.iter().map(|operand| operand.raw).collect();
        Self::new(ffi!(LLVMMDNodeInContext2(context, list.as_mut_ptr(), list.len())), context)
    }

    /// As the argument of an intrinsic.
    pub fn to_value(self) -> Value<'c> {
        Value::new(ffi!(LLVMMetadataAsValue(self.context, self.raw)))
    }

    pub fn to_inkwell(self) -> inkwell::values::MetadataValue<'c> {
        ffi!(inkwell::values::MetadataValue::new(self.to_value().0))
    }

    fn is_node(self) -> bool {
        let is_leaf = matches!(
            ffi!(LLVMGetMetadataKind(self.raw)),
            LLVMMetadataKind::LLVMMDStringMetadataKind | LLVMMetadataKind::LLVMConstantAsMetadataMetadataKind
        );
        !is_leaf
    }

    /// Empty for anything but a node.
    pub fn operands(self) -> Vec<Self> {
        let count = if self.is_node() { ffi!(LLVMGetMDNodeNumOperands(self.to_value().0)) } else { 0 };
        let mut list = vec![std::ptr::null_mut(); count as usize];
        if count > 0 {
            ffi!(LLVMGetMDNodeOperands(self.to_value().0, list.as_mut_ptr()));
        }
        let read = |value: Value<'c>| if value.is_constant() { value.to_metadata() } else { Self::node_of(value) };
        list.into_iter().filter_map(Value::maybe).map(read).collect()
    }

    /// The text of a string.
    pub fn text(self) -> Option<String> {
        let mut length = 0;
        let start = Some(ffi!(LLVMGetMDString(self.to_value().0, &mut length))).filter(|start| !start.is_null())?;
        Some(String::from_utf8_lossy(&borrowed(start, length as usize)).into())
    }

    /// The constant that it wraps.
    pub fn constant(self) -> Option<Value<'c>> {
        let wraps = !self.is_node() && self.text().is_none();
        wraps.then(|| Value::new(ffi!(LLVMGetOperand(self.to_value().0, 0))))
    }

    /// The string that a node starts with, as loop properties do.
    pub fn name(self) -> Option<String> {
        let is_tuple = matches!(ffi!(LLVMGetMetadataKind(self.raw)), LLVMMetadataKind::LLVMMDTupleMetadataKind);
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

    pub fn set_operand(self, index: u32, new: Self) {
        let fits = self.operands().len() > (index as usize).max(1);
        ffi!(fits => LLVMReplaceMDNodeOperandWith(self.to_value().0, index, new.raw));
    }
}

impl<'c> Value<'c> {
    /// Wraps a constant, or unwraps metadata.
    pub fn to_metadata(self) -> Metadata<'c> {
        Metadata::new(ffi!(LLVMValueAsMetadata(self.0)), self.ty().context())
    }

    /// Of an instruction, without its debug location, or of a global.
    fn all_metadata(self) -> Vec<(u32, Metadata<'c>)> {
        let mut count = 0;
        let entries = match self.is_instruction() {
            true => ffi!(LLVMInstructionGetAllMetadataOtherThanDebugLoc(self.0, &mut count)),
            false => ffi!(self.is_global_object() => LLVMGlobalCopyAllMetadata(self.0, &mut count)),
        };
        let entry = |index| {
            let raw = ffi!(LLVMValueMetadataEntriesGetMetadata(entries, index));
            (ffi!(LLVMValueMetadataEntriesGetKind(entries, index)), Metadata::new(raw, self.ty().context()))
        };
        let list = (0..count as u32).map(entry).collect();
        ffi!(LLVMDisposeValueMetadataEntries(entries));
        list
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
        let kind = kind(self.ty().context(), name);
        match node {
            Some(node) if self.is_instruction() => self.add_metadata_of_kind(kind, node),
            Some(node) => {
                ffi!(self.is_global_object() && node.is_node() => LLVMGlobalSetMetadata(self.0, kind, node.raw))
            }
            None if self.is_instruction() => ffi!(LLVMSetMetadata(self.0, kind, std::ptr::null_mut())),
            None => ffi!(self.is_global_object() => LLVMGlobalEraseMetadata(self.0, kind)),
        }
    }

    pub fn take_metadata(self, of: Self) {
        of.all_metadata().into_iter().for_each(|(kind, node)| self.add_metadata_of_kind(kind, node));
    }

    /// A global can have several nodes of one kind.
    pub fn add_metadata(self, name: &str, node: Metadata<'c>) {
        self.add_metadata_of_kind(kind(self.ty().context(), name), node);
    }

    fn add_metadata_of_kind(self, kind: u32, node: Metadata<'c>) {
        match self.is_instruction() {
            true => ffi!(node.is_node() => LLVMSetMetadata(self.0, kind, node.to_value().0)),
            false => ffi!(self.is_global_object() && node.is_node() => LLVMGlobalAddMetadata(self.0, kind, node.raw)),
        }
    }
}

impl<'c> Module<'c> {
    pub fn string(&self, text: impl AsRef<[u8]>) -> Metadata<'c> {
        let text = text.as_ref();
        Metadata::new(ffi!(LLVMMDStringInContext2(self.context(), text.as_ptr().cast(), text.len())), self.context())
    }

    pub fn node(&self, operands: &[Metadata<'c>]) -> Metadata<'c> {
        Metadata::node(self.context(), operands)
    }

    /// A distinct node that starts with itself, as loops and alias scopes have.
    pub fn identity(&self, rest: &[Metadata<'c>]) -> Metadata<'c> {
        let hole = Metadata::new(ffi!(LLVMTemporaryMDNode(self.context(), std::ptr::null_mut(), 0)), self.context());
        let node = self.node(&[&[hole], rest].concat());
        // This frees the hole.
        ffi!(LLVMMetadataReplaceAllUsesWith(hole.raw, node.raw));
        node
    }

    /// A new `distinct !{}`, which only the parser can make.
    pub fn distinct(&self) -> Metadata<'c> {
        self.parse_beside("!all = !{!0}\n!0 = distinct !{}").expect("the text is valid").named_metadata("all")[0]
    }

    pub fn named_metadata(&self, name: &str) -> Vec<Metadata<'c>> {
        let name = CString::new(name).unwrap_or_default();
        let mut list =
            vec![std::ptr::null_mut(); ffi!(LLVMGetNamedMetadataNumOperands(self.raw(), name.as_ptr())) as usize];
        ffi!(LLVMGetNamedMetadataOperands(self.raw(), name.as_ptr(), list.as_mut_ptr()));
        list.into_iter().map(Value::new).map(Metadata::node_of).collect()
    }

    pub fn add_named_metadata(&self, name: &str, node: Metadata<'c>) {
        let name = CString::new(name).unwrap_or_default();
        ffi!(node.is_node() => LLVMAddNamedMetadataOperand(self.raw(), name.as_ptr(), node.to_value().0));
    }
}

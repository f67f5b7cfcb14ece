//! The lists that LLVM keeps in globals, such as `llvm.used`.

use super::{Linkage, Module, Value, pointer};

impl<'c> Module<'c> {
    /// The [`Self::list`] of the annotations on functions and globals.
    pub const ANNOTATIONS: &'static str = "llvm.global.annotations";

    /// The entries of one of LLVM's lists, such as `llvm.used`.
    pub fn list(&self, name: &str) -> Vec<Value<'c>> {
        self.variable(name).and_then(Value::initialiser).map_or_else(Vec::new, Value::elements)
    }

    /// Takes globals off the lists that keep them although nothing uses them.
    pub fn release(&self, is_released: impl Fn(Value<'c>) -> bool) {
        for name in ["llvm.used", "llvm.compiler.used"] {
            let (released, others): (Vec<_>, Vec<_>) =
                self.list(name).into_iter().partition(|&entry| is_released(pointer::plain(entry)));
            if !released.is_empty() {
                self.set_list(name, &others);
            }
        }
    }

    /// Adds globals to `llvm.compiler.used`.
    pub fn keep_for_compiler(&self, globals: impl ExactSizeIterator<Item = Value<'c>>) {
        if globals.len() > 0 {
            let added = globals.map(|global| global.cast_pointer(self.pointer(0)));
            let all: indexmap::IndexSet<_> = self.list("llvm.compiler.used").into_iter().chain(added).collect();
            self.set_list("llvm.compiler.used", &Vec::from_iter(all));
        }
    }

    pub fn set_list(&self, name: &str, entries: &[Value<'c>]) {
        let old = self.variable(name);
        let space = old.map_or(0, |old| old.ty().address_space());
        old.into_iter().for_each(Value::erase_global);
        if let Some(first) = entries.first() {
            let array = first.ty().constant_array(entries);
            let variable = self.add_variable(name, array.ty(), space);
            variable.set_initialiser(array);
            variable.set_linkage(Linkage::LLVMAppendingLinkage);
            variable.set_section(c"llvm.metadata");
        }
    }
}

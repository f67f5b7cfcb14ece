//! Changes the parameters of a function.

use super::{Module, Slot, Type, Value};

impl<'c> Module<'c> {
    /// A function with other parameters that takes over the name, body, attributes and metadata of `old`.
    ///
    /// The body still uses the parameters of `old`, which the caller must replace before it erases `old`.
    pub fn with_parameters(&self, old: Value<'c>, parameters: &[Type<'c>]) -> Value<'c> {
        let name = old.name();
        old.set_name("");
        let new = self.declare(&name, old.value_type().result().function(parameters));
        old.blocks().into_iter().for_each(|block| block.move_to(new));
        old.attributes(Slot::Function).into_iter().for_each(|attribute| new.add_attribute(Slot::Function, attribute));
        new.take_metadata(old);
        new.take_section(old);
        new
    }
}

//! Directives that make a pointer another type. Clang must know, or a copy, an `auto` or a template would lose them.
//!
//! So each gets a *stand-in* that clang has in its type system, and a carrier that says what that stands for:
//!
//! ```cpp
//! using Handler [[llvm::function::convention::tailcc]] = long (*)(long);  // a convention that the unit does not use
//! using Event [[llvm::type::target("spirv.Event")]] = struct event *;     // an address space of its own
//! ```

use super::carriers::Writer;
use super::encoded::{Encoded, take};
use super::standalone;
use crate::carrier::{Directive, Shape};
use crate::catalog::Operation;
use crate::source::Subjects;
use crate::source::model::{Anchor, Function, Object, Spot, Subject};
use std::rc::Rc;

/// The address spaces that stand for a target's types. Clang takes none above 8,388,585.
const SPACES: std::ops::Range<u32> = 0x1_0000..0x7F_0000;

#[derive(Default)]
pub struct PointerTypes {
    /// Each convention that a pointer has, with clang's name for its stand-in and LLVM's number.
    conventions: Vec<(u32, (&'static str, u32))>,
    /// The functions that have a convention.
    functions: Vec<(u32, Rc<Function>)>,
}

fn convention(encoded: &Encoded) -> Option<u32> {
    if let Some(Operation::Convention(number)) = encoded.operation { Some(number) } else { None }
}

impl PointerTypes {
    /// Takes such directives from among those of a subject.
    pub fn carry(
        &mut self,
        writer: &mut Writer,
        subjects: &Subjects,
        subject: &Subject,
        directives: &mut Vec<Encoded>,
    ) {
        let is_own = |operation| matches!(operation, Operation::Convention(_) | Operation::TargetType);
        let (declaration, spot) = match subject {
            Subject::Function(function) => {
                let numbers = directives.iter().filter_map(convention).filter(|_| !function.has_this);
                return self.functions.extend(numbers.map(|number| (number, function.clone())));
            }
            Subject::Alias(alias) if alias.declaration.is_sole => {
                (&alias.declaration, subjects.place_of_type_attribute(alias))
            }
            Subject::Object(Object { declaration, .. }) if declaration.is_sole => {
                (declaration, Spot::Before(declaration.specifiers))
            }
            Subject::Alias(_) | Subject::Object(_) | Subject::Class(_) => {
                return writer.refuse(
                    &take(directives, is_own),
                    "needs a pointer or an alias of one, in a declaration of its own",
                );
            }
            _ => return,
        };
        for encoded in take(directives, is_own) {
            let stand_in = match (convention(&encoded), subject) {
                (Some(number), _) => self.stand_in(writer, subjects, number).map(|(name, stand_in)| {
                    writer.add_gnu_attributes(Anchor::Gnu(spot), &[format!("__{name}__")]);
                    stand_in
                }),
                (None, Subject::Alias(alias)) if encoded.values.is_empty() => {
                    let digest = md5::compute(format!("{:?}", encoded.directive.arguments)).0;
                    let space = SPACES.start + (u128::from_be_bytes(digest) % SPACES.len() as u128) as u32;
                    let star = subjects.star_of(alias).ok_or("needs an alias that is written as 'T *'");
                    star.map(|star| {
                        writer
                            .plan
                            .edits
                            .insert(Spot::Before(star), &format!("__attribute__((__address_space__({space})))"))
                    })
                    .map(|()| space)
                }
                _ => Err("needs literals for its arguments"),
            };
            match stand_in {
                Ok(number) => {
                    let arguments =
                        [&encoded.directive.arguments[..], &[Shape::Integer { bits: 32, value: number.into() }]]
                            .concat();
                    let directive = Directive { arguments, ..Directive::clone(&encoded.directive) }.into();
                    standalone::carry(writer, &declaration.place, &[Encoded { directive, ..encoded }]);
                }
                Err(why) => writer.refuse(&[encoded], why),
            }
        }
    }

    fn stand_in(
        &mut self,
        writer: &Writer,
        subjects: &Subjects,
        number: u32,
    ) -> Result<(&'static str, u32), &'static str> {
        if let Some(&(_, known)) = self.conventions.iter().find(|known| known.0 == number) {
            return Ok(known);
        }
        let is_free = |one: &&(&str, u32)| {
            self.conventions.iter().all(|taken| taken.1 != **one) && !subjects.has_attribute_anywhere(one.0)
        };
        let &found =
            writer.dialect.spare_conventions.iter().find(is_free).ok_or(match writer.dialect.spare_conventions {
                [] => "can stand on a pointer only for x86 and AArch64",
                _ => {
                    "needs one of clang's conventions to stand in for it on a pointer, and this unit has none to spare"
                }
            })?;
        self.conventions.push((number, found));
        Ok(found)
    }

    /// Gives each function the stand-in for its convention, so that those pointers can point to it.
    pub fn finish(self, writer: &mut Writer, subjects: &Subjects) {
        for (number, function) in self.functions {
            let Some((_, (name, _))) = self.conventions.iter().find(|known| known.0 == number) else { continue };
            for one in
                subjects.redeclarations(&function).iter().chain([&function]).filter(|one| one.declaration.is_sole)
            {
                writer.add_gnu_attributes(
                    Anchor::Gnu(Spot::Before(one.declaration.specifiers)),
                    &[format!("__{name}__")],
                );
            }
        }
    }
}

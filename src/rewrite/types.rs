//! Decorated types.
//!
//! A C++ class gets a static member function, its *key*, that holds its carriers and names its IR type; the lowering
//! finds variables and fields by that type. Parameters, results, aliases and C structs leave no trace in the IR, so each
//! of their uses gets carriers of its own. Arguments that name anything are evaluated in the key, where they were
//! written, and a use points to the key. An alias has its key in a struct beside it.

use super::carriers::Writer;
use super::encoded::{Encoded, Value, take};
use super::{standalone, sycl};
use crate::carrier::{Directive, FromType, Site};
use crate::catalog::{Operation, Subject as Kind};
use crate::diagnostic::{Location, Note, Origin, Warning};
use crate::source::Subjects;
use crate::source::casts::Cast;
use crate::source::model::{Alias, Class, Object, Scope, Spot, Storage, Subject};
use crate::source::uses::{self, Spelling, Use};
use std::collections::BTreeMap;

/// What follows the name of an alias in that of its struct of keys.
const BESIDE: &str = "__umlaut_keys";

#[derive(Clone)]
struct Decoration {
    encoded: Encoded,
    /// The key that evaluates its arguments.
    key: Option<String>,
}

#[derive(Default)]
struct Decorated {
    decorations: Vec<Decoration>,
    alias: Option<Alias>,
    class: Option<Class>,
    /// The definitions of an alias's own keys.
    keys: String,
    /// The struct of keys of the alias that this one names.
    base: Option<String>,
}

/// By the token of the name, or of the `struct` of an unnamed one.
#[derive(Default)]
pub struct Types(BTreeMap<usize, Decorated>);

/// The name and the definition of a key.
fn key(writer: &mut Writer, directives: &[Encoded], pointee: &str, is_local: bool) -> (String, String) {
    let name = format!("__umlaut_key{}", writer.id_for(&directives[0]));
    let annotations = writer.annotations(directives, &Site::Type);
    let instantiated = if is_local { "" } else { "__attribute__((__exclude_from_explicit_instantiation__))" };
    let (emitted, body) = (writer.emitted(Scope::Class), writer.pointer_to(&annotations, pointee));
    let text = format!("{instantiated} {emitted} static void {name}() {{ {body} }}");
    (name, writer.quiet(text))
}

/// An importer's text does not hold the declaration, so its uses cannot be found.
fn warn_of_export<'e>(writer: &mut Writer, directives: impl Iterator<Item = &'e Encoded>) {
    for Encoded { directive, .. } in directives {
        let message = format!(
            "'{}' does not reach uses of this type in units that import it; declare the type in a header",
            directive.path
        );
        writer.plan.diagnostics.push(directive.origin.warning(Warning::Unapplied, message));
    }
}

/// A type's directive, as one at a use of that type.
fn at_use(own: &Directive, location: &Location, from_type: FromType) -> Directive {
    let note = Note { location: Some(own.origin.location.clone()), message: "the type is decorated here".into() };
    Directive {
        origin: Origin { location: location.clone(), notes: [&[note], &own.origin.notes[..]].concat() },
        from_type: Some(from_type),
        ..own.clone()
    }
}

fn reaches_variables(encoded: &Encoded) -> bool {
    encoded.operation.is_none_or(|operation| operation.reaches_from_type(Kind::Variable))
}

impl Types {
    pub fn decorate_class(
        &mut self,
        writer: &mut Writer,
        subjects: &Subjects,
        class: &Class,
        mut directives: Vec<Encoded>,
    ) {
        sycl::describe_class(writer, subjects, class, &mut directives);
        if directives.is_empty() {
            return;
        }
        let name = class.name.as_ref().filter(|_| writer.dialect.language.cxx);
        let mut own_key = None;
        match (class.body, name) {
            (Some(body), Some(name)) => {
                let (key, text) = key(writer, &directives, name, class.is_local);
                let text = if class.starts_private { format!("public: {text} private:") } else { text };
                writer.plan.edits.insert(Spot::After(body), &text);
                // SYCL device code emits no function for being `used`, but each access to a field shows the class too.
                if let Some(field) = writer.dialect.sycl_external.and_then(|_| subjects.first_field(class)) {
                    writer.carry_at(field.anchor, &directives, &Site::Type);
                }
                take(&mut directives, Operation::is_standalone);
                own_key = Some(key);
            }
            _ => standalone::carry(writer, &class.place, &take(&mut directives, Operation::is_standalone)),
        }
        if class.body.is_none() {
            return writer.refuse(&directives, "must stand on the definition of a class, not on a declaration");
        }
        warn_of_export(writer, directives.iter().filter(|encoded| class.is_exported && !reaches_variables(encoded)));
        let decorated = self.0.entry(class.token).or_default();
        decorated.class = Some(class.clone());
        for encoded in directives {
            decorated.decorations.push(Decoration { key: own_key.clone().filter(|_| !encoded.is_literal()), encoded });
        }
    }

    pub fn decorate_alias(&mut self, writer: &mut Writer, alias: &Alias, mut directives: Vec<Encoded>) {
        let declaration = &alias.declaration;
        let for_classes = take(&mut directives, |operation| matches!(operation, Operation::Sycl(_)));
        writer.refuse(&for_classes, "must stand on a class, not on an alias");
        standalone::detach(writer, declaration, false, false, &mut directives);
        warn_of_export(writer, directives.iter().filter(|_| declaration.is_exported));
        let is_keyed = |encoded: &Encoded| writer.dialect.language.cxx && !encoded.is_literal();
        let keyed: Vec<_> = directives.iter().filter(|encoded| is_keyed(encoded)).cloned().collect();
        let is_local =
            declaration.place.classes().last().map_or(&declaration.place, |class| &class.place).scope == Scope::Block;
        let (name, text) = (!keyed.is_empty()).then(|| key(writer, &keyed, "char", is_local)).unzip();
        let decorated = self.0.entry(alias.name.token).or_default();
        decorated.keys.extend(text);
        decorated.alias = Some(alias.clone());
        for encoded in directives {
            decorated.decorations.push(Decoration { key: name.clone().filter(|_| !encoded.is_literal()), encoded });
        }
    }

    /// The types whose uses need carriers.
    pub fn decorated(&self, is_cxx: bool) -> Vec<uses::Decorated> {
        let describe = |(&token, decorated): (&usize, &Decorated)| uses::Decorated {
            token,
            is_alias: decorated.alias.is_some(),
            is_seen_in_ir: decorated.has_key(is_cxx)
                && decorated.decorations.iter().all(|one| reaches_variables(&one.encoded)),
        };
        self.0.iter().filter(|(_, decorated)| !decorated.decorations.is_empty()).map(describe).collect()
    }

    /// The directives that a use of a type gets. An alias gets none, and passes them on.
    pub fn directives_for(&mut self, writer: &mut Writer, found: &Use, location: Location) -> Vec<Encoded> {
        if let Subject::Alias(alias) = &found.subject {
            found.named.inspect(|&target| self.inherit(alias, target, found.spelling.as_ref()));
            return Vec::new();
        }
        let kind = found.subject.kind();
        let is_automatic = matches!(&found.subject, Subject::Object(Object { storage: Storage::Local(_), declaration, .. })
            if ["static", "extern", "thread_local"].iter().all(|keyword| !declaration.has(keyword)));
        let mut directives = Vec::new();
        for decorated in found.named.iter().chain(&found.class).filter_map(|target| self.0.get(target)) {
            // In SYCL device code the IR shows the class only where its first field is used.
            if is_automatic && decorated.has_key(writer.dialect.language.cxx) && writer.dialect.sycl_external.is_none()
            {
                continue;
            }
            let reaches = |decoration: &&Decoration| {
                let is_evaluated_here = |operation: Operation| operation.is_standalone() && decoration.key.is_some();
                decoration
                    .encoded
                    .operation
                    .is_none_or(|operation| operation.reaches_from_type(kind) || is_evaluated_here(operation))
            };
            for Decoration { encoded, key } in decorated.decorations.iter().filter(reaches) {
                let own = &encoded.directive;
                let is_parameter = kind == Kind::Parameter;
                let keys =
                    found.spelling.as_ref().and_then(|spelling| decorated.keys_at(spelling, found.token, is_parameter));
                let (from_type, values) = match (key, keys) {
                    (None, _) => (FromType::Whole, encoded.values.clone()),
                    (Some(_), _) if is_automatic && decorated.class.is_some() => continue,
                    (Some(key), Some(keys)) => (FromType::Key, vec![Value::One(format!("&{keys}{key}"))]),
                    // The lowering finds an object by its type.
                    (Some(_), None) if matches!(kind, Kind::Variable | Kind::Field) && decorated.class.is_some() => {
                        continue;
                    }
                    (Some(_), None) => {
                        let message =
                            format!("'{}' has no effect here: its arguments need the type to be named", own.text);
                        writer
                            .plan
                            .diagnostics
                            .push(at_use(own, &location, FromType::Key).origin.warning(Warning::Unapplied, message));
                        continue;
                    }
                };
                let directive = at_use(own, &location, from_type);
                directives.push(Encoded { directive: directive.into(), values, ..encoded.clone() });
            }
        }
        directives
    }

    /// Adds an annotated 0 to a cast. Nothing else shows a value in the IR, if that is a constant, and leaves the
    /// temporaries of the expression alone. It takes no arguments.
    pub fn decorate_cast(&self, writer: &mut Writer, cast: &Cast, location: Location) {
        let all =
            self.0.get(&cast.named).into_iter().flat_map(|decorated| &decorated.decorations).map(|one| &one.encoded);
        let mut terms = String::new();
        for encoded in all.filter(|encoded| encoded.is(|operation| matches!(operation, Operation::PointeeMetadata(_))))
        {
            let directive = at_use(&encoded.directive, &location, FromType::Whole);
            if encoded.values.is_empty() {
                terms += &format!(" + {}", writer.annotated_zero(directive));
            } else {
                let message = format!(
                    "'{}' does not reach a cast, as its arguments are no literals; initialise a variable with it",
                    directive.text
                );
                writer.plan.diagnostics.push(directive.origin.warning(Warning::Unapplied, message));
            }
        }
        if !terms.is_empty() {
            writer.plan.edits.insert(Spot::Before(cast.tokens.start), "(");
            writer.plan.edits.close(cast.tokens.end - 1, &format!("{terms})"));
        }
    }

    /// Gives an alias the directives of the alias that it names, or that it declares again.
    fn inherit(&mut self, alias: &Alias, target: usize, spelling: Option<&Spelling>) {
        let Some(source) = self.0.get(&target).filter(|source| source.alias.is_some()) else { return };
        let is_same = source.alias.as_ref().is_some_and(|first| first.name.identifier == alias.name.identifier)
            && spelling.is_none_or(|spelling| spelling.last != alias.name.identifier);
        let has_keys = source.decorations.iter().any(|decoration| decoration.key.is_some());
        let base = spelling
            .filter(|_| has_keys && !is_same)
            .map(|Spelling { head, arguments, .. }| format!("{head}{BESIDE} {arguments}"));
        let inherited = source.decorations.clone();
        let decorated = self.0.entry(alias.name.token).or_default();
        decorated.decorations.extend(inherited);
        (decorated.alias, decorated.base) = (Some(alias.clone()), base);
    }

    /// Gives aliases their structs of keys, and reports the uses that cannot be found.
    pub fn finish(&self, writer: &mut Writer, subjects: &Subjects, mut locate: impl FnMut(usize) -> Location) {
        for Decorated { alias, keys, base, .. } in self.0.values() {
            let Some(Alias { declaration, name }) = alias else { continue };
            let dependent =
                if declaration.place.scope == Scope::Class { subjects.dependent_uses(name.token) } else { Vec::new() };
            for token in dependent {
                let message = "the directives of this alias do not reach it through a dependent name; name it directly";
                let origin = Origin { location: locate(token), notes: Vec::new() };
                writer.plan.diagnostics.push(origin.warning(Warning::Unapplied, message));
            }
            if keys.is_empty() && base.is_none() {
                continue;
            }
            let base = base.as_ref().map_or_else(String::new, |base| format!(": {base}"));
            let text =
                writer.quiet(format!("{} struct {}{BESIDE} {base} {{ {keys} }};", declaration.header, name.identifier));
            writer.plan.edits.insert(standalone::after(declaration), &text);
            for (head, semicolon) in subjects.using_declarations(name.token) {
                writer.plan.edits.insert(Spot::After(semicolon), &format!("{head}{BESIDE};"));
            }
        }
    }
}

impl Decorated {
    fn has_key(&self, is_cxx: bool) -> bool {
        is_cxx && self.class.as_ref().is_some_and(|class| class.name.is_some())
    }

    /// What goes before the name of one of its keys, at a use that spells the type so.
    fn keys_at(
        &self,
        Spelling { head, last, arguments }: &Spelling,
        token: usize,
        is_parameter: bool,
    ) -> Option<String> {
        let Some(class) = &self.class else { return Some(format!("{head}{BESIDE} {arguments}::")) };
        if class.name.as_ref() != Some(last) {
            let typename = if head.contains("::") { "typename" } else { "" };
            return (arguments != "(auto)")
                .then(|| format!("((__remove_all_extents({typename} {head}{arguments}) *)0)->"));
        }
        // Inside the class it is incomplete, so `->` will not do. Outside, a template without arguments is deduced.
        let is_deduced = arguments.is_empty() && class.is_template && class.end < token;
        (!is_deduced || is_parameter).then(|| format!("{head}{arguments}::"))
    }
}

//! Decorated types.
//!
//! A C++ class gets a static member function, its *key*, that holds its carriers and names its IR type; the lowering
//! finds variables and fields by that type. Parameters, results, aliases and C structs leave no trace in the IR, so
//! libclang finds their uses and each gets carriers of its own. Arguments that name anything are evaluated in the
//! key, where they were written, and a use points to the key. An alias has its key in a struct beside it.

use super::Rewriter;
use super::carriers::{Encoded, Value};
use crate::carrier::{FromType, Site};
use crate::catalog::{Operation, Subject};
use crate::diagnostic::{Note, Origin, Warning};
use crate::source::Scope;
use crate::source::ast::Typed;
use crate::source::declaration::{Declaration, Name};
use crate::source::subject::{Alias, Class, Place};
use crate::syntax::lexer::Kind;
use std::collections::BTreeMap;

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
    /// For an alias, the declaration. Its struct of keys follows that.
    alias: Option<Declaration>,
    /// The definitions of an alias's own keys.
    keys: String,
    /// The struct of keys of the alias that this one names.
    base: Option<String>,
    /// Whether the IR alone cannot tell its uses.
    needs_ast: bool,
}

/// By the token of the name, or of the `struct` of an unnamed one.
#[derive(Default)]
pub struct Types(BTreeMap<usize, Decorated>, Synonyms);

/// The aliases of a decorated class that depend on a template's parameters, each with that class.
type Synonyms = BTreeMap<usize, usize>;

impl Rewriter<'_, '_> {
    fn key(&mut self, token: usize, directives: &[Encoded], pointee: &str) -> (String, String) {
        let name = format!("__umlaut_key{}", self.id_at(token));
        let annotations = self.carry(directives, &Site::Type);
        let stream = self.stream;
        let is_local = stream.enclosing(token).any(|open| stream.scope_of(open) == Scope::Block);
        let instantiated = if is_local { "" } else { "__attribute__((__exclude_from_explicit_instantiation__))" };
        let text = format!(
            "{instantiated} {} static void {name}() {{ {} }}",
            self.emitted(Scope::Class),
            self.type_mark(&annotations, pointee)
        );
        (name, self.quiet(text))
    }

    pub(super) fn on_class(&mut self, class: &Class, mut directives: Vec<Encoded>) {
        let stream = self.stream;
        let Some(body) = class.body else {
            let standalone: Vec<_> =
                directives.extract_if(.., |encoded| encoded.is(Operation::is_standalone)).collect();
            self.standalone(stream.declaration_start(class.key), &standalone);
            return self.refuse(&directives, "must stand on the definition of a class, not on a declaration");
        };
        let (key, needs_ast) = match class.name.filter(|_| self.dialect.cxx) {
            Some(name) => {
                let (key, text) = self.key(name, &directives, stream.word(name));
                self.plan.edits.after(
                    body,
                    &if stream.word(class.key) == "class" { format!("public: {text} private:") } else { text },
                );
                if self.dialect.sycl_external.is_some() {
                    self.carry_on_first_field(body, &directives);
                }
                let reaches_signatures = directives.iter().any(|encoded| {
                    encoded
                        .is(|operation| !operation.reaches_from_type(Subject::Variable) && !operation.is_standalone())
                });
                let mut uses = stream.occurrences(stream.word(name)).iter().filter(|&&at| at != name);
                (
                    Some(key),
                    stream.word(stream.skip_attributes(stream.after(body))) != ";"
                        || uses.any(|&at| {
                            reaches_signatures
                                || (!(body..stream.after(body)).contains(&at) && !self.is_in_automatic_local(at))
                        }),
                )
            }
            None => {
                let standalone: Vec<_> =
                    directives.extract_if(.., |encoded| encoded.is(Operation::is_standalone)).collect();
                self.standalone(stream.declaration_start(class.key), &standalone);
                (None, true)
            }
        };
        directives.retain(|encoded| !encoded.is(Operation::is_standalone));
        self.warn_if_exported(
            class.key,
            directives.iter().filter(|encoded| !encoded.is(|operation| operation.reaches_from_type(Subject::Variable))),
        );
        let decorated = self.types.0.entry(class.name.unwrap_or(class.key)).or_default();
        decorated.needs_ast |= needs_ast && !directives.is_empty();
        decorated.decorations.extend(
            directives
                .into_iter()
                .map(|encoded| Decoration { key: key.clone().filter(|_| !encoded.is_literal()), encoded }),
        );
    }

    fn is_in_automatic_local(&self, at: usize) -> bool {
        let stream = self.stream;
        let statement = stream.declaration_start(at)..at;
        stream.scope_at(at) == Scope::Block
            && !statement.into_iter().any(|at| matches!(stream.word(at), "static" | "extern" | "thread_local"))
    }

    /// SYCL device code emits no function for being `used`, but each access to a field shows the class too.
    fn carry_on_first_field(&mut self, body: usize, directives: &[Encoded]) {
        let (stream, mut at) = (self.stream, body + 1);
        while !stream.is_end(at) {
            if stream.word(at + 1) == ":" {
                at += 2;
                continue;
            }
            let member = stream.declaration(at, false);
            let is_data = member.storage.is_empty()
                && member.header.is_empty()
                && !matches!(stream.word(at), "using" | "static_assert");
            if let Some(field) = member
                .declarators
                .iter()
                .find(|field| is_data && field.parameters.is_none() && !field.bit_field && field.name.len() == 1)
            {
                let annotations = self.carry(directives, &Site::Type);
                return self.plan.edits.after(field.name.start, &self.bracketed(&annotations));
            }
            at = member.tokens.end.max(at + 1);
        }
    }

    pub(super) fn on_alias(&mut self, alias: &Alias, mut directives: Vec<Encoded>) {
        let stream = self.stream;
        self.detach_standalone(&alias.declaration, stream.scope_at(alias.names[0]), &mut directives);
        self.warn_if_exported(alias.names[0], directives.iter());
        for &name in &alias.names {
            let keyed: Vec<_> =
                directives.iter().filter(|encoded| self.dialect.cxx && !encoded.is_literal()).cloned().collect();
            let key = (!keyed.is_empty()).then(|| self.key(name, &keyed, "char"));
            let decorated = self.types.0.entry(name).or_default();
            let decoration = |encoded: &Encoded| Decoration {
                encoded: encoded.clone(),
                key: key.as_ref().filter(|_| !encoded.is_literal()).map(|key| key.0.clone()),
            };
            decorated.decorations.extend(directives.iter().map(decoration));
            decorated.keys += key.as_ref().map_or("", |key| &key.1);
            decorated.alias = Some(alias.declaration.clone());
            decorated.needs_ast |= !directives.is_empty() && stream.occurrences(stream.word(name)).len() > 1;
        }
    }

    /// An importer's text does not hold the declaration, so its uses cannot be found.
    fn warn_if_exported<'e>(&mut self, token: usize, directives: impl Iterator<Item = &'e Encoded>) {
        let stream = self.stream;
        let mut enclosing = std::iter::successors(Some(token), |&at| stream.parent(at));
        if enclosing.any(|at| stream.word(stream.declaration_start(at)) == "export") {
            let message = |encoded: &Encoded| {
                format!(
                    "'{}' does not reach uses of this type in units that import it; declare the type in a header",
                    encoded.directive.path
                )
            };
            self.plan.diagnostics.extend(
                directives.map(|encoded| encoded.directive.origin.warning(Warning::Unapplied, message(encoded))),
            );
        }
    }

    /// Gives the uses of decorated types their carriers, and aliases their structs of keys.
    pub(super) fn decorate_uses(&mut self) {
        if let Some((&token, _)) = self.types.0.iter().find(|(_, decorated)| decorated.needs_ast) {
            let reason = format!("the decorated type '{}' is used", self.stream.word(token));
            self.facts(token, &reason);
            let facts = self.facts.take().unwrap_or_default();
            let mut imports: Vec<_> =
                facts.imports.iter().map(|&(at, target)| (self.stream.token_at(at), target)).collect();
            imports.retain(|&(at, _)| self.stream.word(self.stream.declaration_start(at)) == "using");
            imports.sort_unstable();
            facts.declarations.iter().for_each(|typed| self.decorate(typed, &imports));
        }
        let stream = self.stream;
        for (name, decorated) in std::mem::take(&mut self.types.0) {
            let Some(alias) = decorated.alias else { continue };
            let is_member = stream.scope_at(name) == Scope::Class;
            let uses = stream.occurrences(stream.word(name)).iter().copied();
            for at in uses.filter(|&at| is_member && self.is_dependent_name(at)).collect::<Vec<_>>() {
                let message = "the directives of this alias do not reach it through a dependent name; name it directly";
                self.plan.diagnostics.push(
                    Origin { location: self.aligner.location(at), notes: Vec::new() }
                        .warning(Warning::Unapplied, message),
                );
            }
            if decorated.keys.is_empty() && decorated.base.is_none() {
                continue;
            }
            let base = decorated.base.map_or_else(String::new, |base| format!(": {base}"));
            let text = format!(
                "{} struct {}{BESIDE} {base} {{ {} }};",
                stream.spell(alias.header),
                stream.word(name),
                decorated.keys
            );
            self.plan.edits.after(alias.tokens.end - 1, &self.quiet(text));
            // `using ns::alias;` must bring the keys along.
            for &at in
                stream.occurrences(stream.word(name)).iter().filter(|&&at| at > name && stream.word(at + 1) == ";")
            {
                let start = stream.declaration_start(at);
                if stream.word(start) == "using" && stream.find(start, &["=", ";"]) > at {
                    self.plan.edits.after(at + 1, &format!("{}{BESIDE};", stream.spell(start..at + 1)));
                }
            }
        }
    }

    fn is_dependent_name(&self, at: usize) -> bool {
        let stream = self.stream;
        let mut keywords = stream
            .earlier_siblings(at)
            .take_while(|&at| stream.word(at) != ";")
            .filter(|&at| stream.word(at) == "typename");
        stream.word_before(at) == "::"
            && keywords.any(|keyword| stream.qualified_name(keyword + 1).is_some_and(|name| name.last == at))
    }

    /// The decorated type that is declared at an offset. libclang puts an alias template at its `using`.
    fn declared_at(&self, offset: usize) -> Option<usize> {
        let token = self.stream.token_at(offset);
        let token = token + usize::from(self.stream.word(token) == "using");
        let token = self.types.1.get(&token).copied().unwrap_or(token);
        self.types.0.get(&token).filter(|decorated| offset > 0 && decorated.needs_ast).map(|_| token)
    }

    /// The decorated type that a using-declaration brought to a name.
    fn imported(&self, name: usize, imports: &[(usize, usize)]) -> Option<usize> {
        let stream = self.stream;
        let earlier = imports.iter().rev().filter(|&&(at, _)| at < name && stream.word(at) == stream.word(name));
        let is_around = |at: usize| stream.parent(at).is_none_or(|open| stream.after(open) > name);
        let is_qualified = stream.word_before(name) == "::";
        let import =
            earlier.clone().find(|&&(at, _)| !is_qualified && is_around(at)).or_else(|| earlier.clone().next())?;
        self.declared_at(import.1).filter(|_| !self.is_dependent_name(name))
    }

    /// `imports` are the names in using-declarations, with the offsets of what they name.
    fn decorate(&mut self, typed: &Typed, imports: &[(usize, usize)]) {
        let stream = self.stream;
        let token = stream.token_at(typed.name);
        if let Some(first) =
            self.declared_at(typed.first).filter(|&first| first != token && self.types.0[&first].alias.is_some())
        {
            return self.redeclare(first, token);
        }
        // An explicit specialisation is a class of its own. Any other instantiation has its template's decorations.
        let is_specialised = |offset: usize| {
            let start = stream.declaration_start(stream.token_at(offset));
            stream.word(start) == "template" && stream.word(start + 1) == "<"
        };
        let class = typed.class.and_then(|(own, template)| {
            self.declared_at(own).or_else(|| self.declared_at(template).filter(|_| !is_specialised(own)))
        });
        let named: Vec<_> = typed
            .references
            .iter()
            .filter_map(|&(at, target)| Some((stream.token_at(at), self.declared_at(target)?)))
            .collect();
        if class.is_none() && named.is_empty() && !imports.iter().any(|&(_, target)| self.declared_at(target).is_some())
        {
            return;
        }
        let after_name = token + usize::from(stream.is(token, Kind::Name) || stream.word(token) == "[");
        let place = match stream.lambda_body(token).filter(|_| typed.is_function) {
            Some(body) => Ok(Place::Lambda(body)),
            None => stream.place(after_name..after_name, &mut |_| true),
        };
        let Ok(place) = place else { return };
        let Some((name, is_direct)) = self.written_type(&place, token) else { return };
        let by_name = named
            .iter()
            .find(|(at, _)| is_direct && name.as_ref().is_some_and(|name| name.last == *at))
            .map(|&(_, target)| target);
        let is_unresolved = |name: &&Name| typed.references.iter().all(|&(at, _)| stream.token_at(at) != name.last);
        let by_name =
            by_name.or_else(|| self.imported(name.as_ref().filter(is_unresolved).filter(|_| is_direct)?.last, imports));
        let by_name = by_name.filter(|target| self.types.0[target].alias.is_some() || typed.class.is_none());
        let location = self.aligner.location(token.min(stream.len() - 1));
        let keys_of = |target: usize| self.keys_of(target, name.as_ref()?);
        if let Place::Alias(alias) = &place {
            let Some(target) = by_name else { return };
            if self.types.0[&target].alias.is_none() {
                self.types.1.extend((!self.types.0.contains_key(&token)).then_some((token, target)));
                return;
            }
            let inherited = self.types.0[&target].decorations.clone();
            let base = keys_of(target).filter(|_| inherited.iter().any(|decoration| decoration.key.is_some()));
            let decorated = self.types.0.entry(token).or_default();
            decorated.decorations.extend(inherited);
            (decorated.alias, decorated.base, decorated.needs_ast) = (Some(alias.declaration.clone()), base, true);
            return;
        }
        let subject = place.subject(stream);
        let is_found_by_ir = |target: &usize| {
            let is_cxx_class = self.dialect.cxx
                && stream.is(*target, Kind::Name)
                && !matches!(stream.word(*target), "struct" | "class" | "union");
            is_cxx_class
                && subject == Subject::Variable
                && self.is_in_automatic_local(token)
                && self.types.0[target].alias.is_none()
        };
        let mut directives = Vec::new();
        for target in by_name.into_iter().chain(class).filter(|target| !is_found_by_ir(target)) {
            let reaches = |decoration: &&Decoration| {
                decoration.encoded.operation.is_none_or(|operation| {
                    operation.reaches_from_type(subject) || (operation.is_standalone() && decoration.key.is_some())
                })
            };
            for Decoration { encoded, key } in self.types.0[&target].decorations.iter().filter(reaches) {
                let mut encoded = encoded.clone();
                let note = Note {
                    location: Some(encoded.directive.origin.location.clone()),
                    message: "the type is decorated here".into(),
                };
                encoded.directive.origin = Origin { location: location.clone(), notes: vec![note] };
                encoded.directive.from_type = Some(if key.is_some() { FromType::Key } else { FromType::Whole });
                if let Some(key) = key {
                    let Some(keys) = keys_of(target) else { continue };
                    encoded.values =
                        vec![Value::One(format!("&{keys}{}{key}", if keys.ends_with("->") { "" } else { "::" }))];
                }
                directives.push(encoded);
            }
        }
        let is_pure = matches!(&place, Place::Declared(declared) if declared.first().body == crate::source::declaration::Body::Pure);
        if !is_pure {
            self.attach(&place, after_name..after_name, Vec::new(), directives);
        }
    }

    /// The scope of a decorated type's keys, at a use that names the type so.
    fn keys_of(&self, target: usize, name: &Name) -> Option<String> {
        let stream = self.stream;
        let (head, arguments) =
            (stream.spell(name.tokens.start..name.last + 1), stream.spell(name.last + 1..name.tokens.end));
        if self.types.0[&target].alias.is_some() {
            return Some(format!("{head}{BESIDE} {arguments}"));
        }
        if stream.word(name.last) != stream.word(target) {
            let typename =
                if (name.tokens.start..name.last).any(|at| stream.word(at) == "::") { "typename" } else { "" };
            return Some(format!("((__remove_all_extents({typename} {head}{arguments}) *)0)->"));
        }
        // Inside the class it is incomplete, so `->` will not do. Outside, a template without arguments is deduced.
        let body = stream.find(target, &["{"]);
        let is_deduced = arguments.is_empty()
            && stream.word(stream.declaration_start(target)) == "template"
            && stream.after(body) < name.last;
        let is_parameter = stream
            .parent(name.last)
            .is_some_and(|open| stream.word(open) == "(" && stream.scope_at(open) != Scope::Block);
        (!is_deduced || is_parameter).then(|| head + &arguments)
    }

    /// An alias that is declared again keeps its decorations.
    fn redeclare(&mut self, first: usize, again: usize) {
        let Decorated { decorations, alias, .. } = &self.types.0[&first];
        let (inherited, alias) = (decorations.clone(), alias.clone());
        let decorated = self.types.0.entry(again).or_insert_with(|| Decorated { alias, ..Decorated::default() });
        decorated.decorations.extend(inherited);
        decorated.needs_ast = true;
    }

    /// The name of the type in the declaration of `token`, and whether the declarator leaves that type as it is.
    /// `None` if `place` is not that declaration, or declares a pointer in the guise of an array.
    fn written_type(&self, place: &Place, token: usize) -> Option<(Option<Name>, bool)> {
        let stream = self.stream;
        let name = |declaration: &Declaration| {
            let keyword = declaration.type_tokens.iter().copied().find(|&at| stream.word(at) == "decltype");
            declaration.type_name.clone().or(keyword.map(|last| Name { tokens: last..stream.after(last + 1), last }))
        };
        let plain = |declaration: &Declaration| (name(declaration), !declaration.declarators[0].indirect);
        match place {
            Place::Parameter(parameter) => {
                let declarator = &parameter.declaration.declarators[0];
                let decays = matches!(stream.word(stream.skip_attributes(declarator.name.end)), "[" | "(");
                (!decays).then(|| plain(&parameter.declaration))
            }
            Place::Lambda(body) => {
                let arrow = stream.siblings(token).take_while(|at| at < body).find(|&at| stream.word(at) == "->")?;
                Some(plain(&stream.declaration(arrow + 1, true)))
            }
            Place::Declared(declared) if declared.first().name.contains(&token) => {
                Some(match &declared.first().trailing_type {
                    Some(trailing) => plain(&stream.declaration(trailing.start, true)),
                    None => (name(&declared.declaration), !declared.first().indirect),
                })
            }
            Place::Alias(alias) if alias.names.contains(&token) => {
                let declarators = &alias.declaration.declarators;
                let own =
                    declarators.iter().find(|declarator| declarator.name.start == token).unwrap_or(&declarators[0]);
                Some((alias.declaration.type_name.clone(), !own.indirect && own.parameters.is_none()))
            }
            _ => None,
        }
    }
}

//! Carriers for parameters. Clang keeps an annotation on one only where it emits the function from that declaration.

use super::Rewriter;
use super::carriers::{Encoded, silent};
use crate::carrier::{Payload, Prototype, Site};
use crate::catalog::Operation;
use crate::source::Scope;
use crate::source::declaration::{Body, Declaration, Declarator};
use crate::source::subject::{Declared, Parameter};
use std::ops::Range;

impl Rewriter<'_, '_> {
    pub(super) fn on_parameter(&mut self, parameter: &Parameter, run: Range<usize>, mut directives: Vec<Encoded>) {
        let (stream, declaration) = (self.stream, &parameter.declaration);
        parameter.function.iter().for_each(|function| self.refuse_abi_changes(function, &mut directives));
        let reference = declaration.declarators[0].is_reference(stream);
        let annotations = self.carry(&directives, &Site::Parameter { reference });
        self.annotate(declaration, &declaration.declarators[0], run, &annotations);

        let Some(function) = &parameter.function else { return };
        match function.first().body {
            Body::Block(body) if self.may_follow_earlier_declaration(function) => {
                self.mark_parameter(parameter, body, directives)
            }
            Body::Block(_) => {}
            _ => self.on_prototype(parameter, function, directives),
        }
    }

    /// Whether clang may instantiate a function from an earlier declaration, and take only the body from this one.
    pub(super) fn may_follow_earlier_declaration(&self, function: &Declared) -> bool {
        let (stream, name) = (self.stream, function.first().name.clone());
        let is_abbreviated =
            || function.first().parameters.is_some_and(|open| stream.word(stream.find(open + 1, &["auto"])) == "auto");
        let is_template = function.declaration.header.len() > 3 || (self.dialect.cxx && is_abbreviated());
        let is_repeated =
            || stream.occurrences(stream.word(name.start)).first().is_some_and(|&first| first < name.start);
        is_template && function.scope == Scope::Namespace && (name.len() > 1 || is_repeated())
    }

    fn mark_parameter(&mut self, parameter: &Parameter, body: usize, mut directives: Vec<Encoded>) {
        let (stream, declarator) = (self.stream, &parameter.declaration.declarators[0]);
        if declarator.is_pack {
            let name = parameter.function.iter().flat_map(|function| function.first().name.clone());
            let is_of_class_template =
                name.into_iter().any(|at| stream.word(at) == "::" && stream.word_before(at) == ">");
            if let Some(function) = parameter.function.as_ref().filter(|_| !is_of_class_template) {
                let has_pack = |at: usize| (at..stream.after(at + 1)).any(|word| stream.word(word) == "...");
                self.expect_if_used_before(function.first().name.start, &directives, has_pack);
            }
            directives.retain(|encoded| is_of_class_template && encoded.directive.from_type.is_none());
            return self.refuse(
                &directives,
                "cannot stand on a pack outside its class template; put it on the declaration in the class",
            );
        }
        let name = self.parameter_name(&parameter.declaration, parameter.index);
        let annotations = self.carry(&directives, &Site::Address);
        self.enter(body, &self.address_mark(&annotations, &name));
    }

    /// The name of a parameter. One without a name is given one.
    pub(super) fn parameter_name(&mut self, parameter: &Declaration, index: usize) -> String {
        let declarator = &parameter.declarators[0];
        if !declarator.name.is_empty() {
            return self.stream.spell(declarator.name.clone());
        }
        let name = format!("__umlaut_parameter{index}");
        if self.named.insert(parameter.tokens.start) {
            self.plan.edits.after(declarator.name.start - 1, &self.quiet(name.clone()));
        }
        name
    }

    /// Clang drops annotations on the parameters of a prototype, unless a definition inherits them.
    fn on_prototype(&mut self, parameter: &Parameter, function: &Declared, mut directives: Vec<Encoded>) {
        let (stream, declaration) = (self.stream, &parameter.declaration);
        let needs_no_body = |encoded: &Encoded| {
            encoded.is(|operation| {
                matches!(operation, Operation::Attribute(..) | Operation::Restrict) || operation.is_standalone()
            })
        };
        // The others are carried to be reported, if the function is used and not defined.
        directives.retain(|encoded| needs_no_body(encoded) || encoded.directive.from_type.is_none());
        let (Some(open), false) = (function.first().parameters, directives.is_empty()) else { return };
        if function.first().body == Body::Pure {
            directives.retain(|encoded| encoded.directive.from_type.is_none());
            return self
                .refuse(&directives, "cannot stand in a pure virtual function: calls through the table do not see it");
        }
        let all = stream.parameters(open);
        let has = |keyword| function.declaration.has(stream, keyword);
        let is_constructor = function.declaration.type_tokens.is_empty();
        let prototype = Prototype {
            key: self.id_at(declaration.tokens.start),
            index: parameter.index,
            count: all.len(),
            has_this: function.scope == Scope::Class && !has("static") && !has("friend") && !all[0].has(stream, "this"),
            plain_to_end: false,
            plain: !is_constructor && all[..=parameter.index].iter().all(|earlier| earlier.is_plainly_scalar(stream)),
        };
        let is_incomplete = |(declaration, declarator): (&Declaration, &Declarator)| {
            !declarator.indirect && declaration.type_name.as_ref().is_some_and(|name| stream.is_incomplete(name.last))
        };
        let mut types =
            all.iter().map(|one| (one, &one.declarators[0])).chain([(&function.declaration, function.first())]);
        if !prototype.plain
            && function.declaration.header.is_empty()
            && function.scope != Scope::Block
            && !types.any(is_incomplete)
        {
            let twin = self.twin(function, &all, &prototype);
            self.plan.edits.after(function.declaration.tokens.end - 1, &twin);
        }
        let annotations = self.carry(&directives, &Site::Prototype(prototype));
        self.annotate(&function.declaration, function.first(), 0..0, &annotations);
        self.emit_referenced(function, &directives);
    }

    /// The tokens of a range without specifiers.
    fn without_specifiers(&self, tokens: impl Iterator<Item = usize>) -> String {
        let (stream, mut skip_until) = (self.stream, 0);
        stream.spell(tokens.filter(|&at| {
            if stream.is_specifier(at) {
                skip_until = skip_until.max(stream.after(at));
            }
            at >= skip_until
        }))
    }

    /// The result type of a function as written, unless it is deduced, absent or wrapped around the name.
    pub(super) fn result_type(&self, declared: &Declared) -> Option<String> {
        let function = declared.first();
        let tokens: Vec<_> = match &function.trailing_type {
            Some(trailing) => trailing.clone().collect(),
            None => declared
                .declaration
                .type_tokens
                .iter()
                .copied()
                .chain(function.tokens.start..function.name.start)
                .collect(),
        };
        let is_deduced = tokens.iter().any(|&at| self.stream.word(at) == "auto");
        (!is_deduced && !function.nested && !tokens.is_empty()).then(|| self.without_specifiers(tokens.into_iter()))
    }

    /// A function with a prototype's signature and a body, which shows where the ABI puts one parameter.
    fn twin(&mut self, function: &Declared, parameters: &[Declaration], prototype: &Prototype) -> String {
        let stream = self.stream;
        let annotation = self.annotation(prototype.key.clone(), Payload::Twin(prototype.key.clone()), &[]);
        let spell = |(index, parameter): (usize, &Declaration)| {
            let end = stream.find(parameter.tokens.start, &["="]).min(parameter.tokens.end);
            let declarator = &parameter.declarators[0];
            let name = if declarator.name.is_empty() { format!("__umlaut_parameter{index}") } else { String::new() };
            let (head, tail) = (parameter.tokens.start..declarator.name.start, declarator.name.start..end);
            let carrier = if index == prototype.index { self.gnu(&annotation) } else { String::new() };
            format!(
                "__attribute__((__unused__)) {carrier} {} {name} {}",
                self.without_specifiers(head),
                self.without_specifiers(tail)
            )
        };
        let list = parameters.iter().enumerate().map(spell).collect::<Vec<_>>().join(", ");
        let result = self.result_type(function).unwrap_or_else(|| "void".into());
        let storage = if function.scope == Scope::Class && !prototype.has_this { "static" } else { "" };
        let (emitted, name) = (self.emitted(function.scope), format!("__umlaut_companion{}", prototype.key));
        let head = match function.first().trailing_type {
            Some(_) => format!("auto {name}({list}) -> {result}"),
            None => format!("{result} {name}({list})"),
        };
        silent(&format!("{emitted} {storage} {head} {{ __builtin_trap(); }}"))
    }
}

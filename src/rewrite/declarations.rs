//! Carriers for functions, variables, fields and parameters.

use super::Rewriter;
use super::carriers::{Annotations, Encoded};
use crate::carrier::{Payload, Prototype, Site};
use crate::catalog::{Form, Operation};
use crate::diagnostic::Warning;
use crate::source::Scope;
use crate::source::declaration::{Body, Declaration, Declarator};
use crate::source::subject::{Declared, Parameter};
use std::ops::Range;

/// Library functions whose calls clang turns into instructions, so that they may never be declared in the IR.
#[rustfmt::skip]
const OPEN_CODED: &[&str] = &[
    "memcpy", "memmove", "memset", "mempcpy", "bzero", "alloca", "abs", "labs", "llabs", "fabs", "ceil", "floor", "trunc",
    "round", "rint", "nearbyint", "copysign", "fmax", "fmin", "fma", "sqrt", "sin", "cos", "tan", "exp", "exp2", "log",
    "log2", "log10", "pow", "fmod",
];

impl Rewriter<'_, '_> {
    /// Carries directives that have no subject, just before the declaration at `start`.
    pub(super) fn standalone(&mut self, start: usize, directives: &[Encoded]) {
        let stream = self.stream;
        let mut start = start;
        // C has no member functions, so there the carrier goes before the outermost struct.
        while let Some(open) =
            stream.parent(start).filter(|_| !self.dialect.cxx && stream.scope_at(start) == Scope::Class)
        {
            start = stream.declaration_start(open);
        }
        let annotations = self.carry(directives, &Site::Module);
        let scope = stream.scope_at(start);
        let is_sole_statement = scope == Scope::Block && stream.word(stream.skip_attributes(start)) == ";";
        let mark = self.leading_mark(start, &annotations);
        if is_sole_statement {
            self.plan.edits.before(start, &format!("{{ {mark}"));
            self.plan.edits.close(stream.skip_attributes(start), "}");
        } else {
            let text = self.companion(start, scope, mark);
            self.plan.edits.before(start, &text);
        }
    }

    /// Gives the directives without a subject a carrier of their own, which works even if the declaration is never
    /// used. In a template they stay, as their arguments may depend on it.
    pub(super) fn detach_standalone(&mut self, declaration: &Declaration, scope: Scope, directives: &mut Vec<Encoded>) {
        let is_member_definition = declaration.declarators.iter().any(|declarator| declarator.name.len() > 2);
        let can_detach = scope == Scope::Namespace && declaration.header.is_empty() && !is_member_definition;
        let detaches = |encoded: &mut Encoded| {
            let is_free = can_detach
                || (encoded.is_literal() && scope != Scope::Block)
                || (!self.dialect.cxx && scope == Scope::Class);
            let is_plain = !encoded.directive.arguments.contains(&crate::carrier::Shape::CallArgument);
            encoded.is(Operation::is_standalone) && encoded.directive.from_type.is_none() && is_free && is_plain
        };
        let standalone: Vec<_> = directives.extract_if(.., detaches).collect();
        if !standalone.is_empty() {
            self.standalone(declaration.tokens.start, &standalone);
        }
    }

    pub(super) fn on_lambda(&mut self, body: usize, mut directives: Vec<Encoded>) {
        self.force_tail_calls(body + 1..self.stream.after(body), &mut directives);
        let pseudo: Vec<_> =
            directives.extract_if(.., |encoded| encoded.is(Operation::makes_pseudo_intrinsic)).collect();
        self.refuse(&pseudo, "cannot stand on a lambda; declare a function");
        // No place before a lambda's body takes `annotate` in every version of C++.
        let annotations = self.carry(&directives, &Site::Function);
        self.enter(body, &self.mark(&annotations));
    }

    pub(super) fn on_declared(&mut self, declared: &Declared, run: Range<usize>, mut directives: Vec<Encoded>) {
        self.detach_standalone(&declared.declaration, declared.scope, &mut directives);
        let is_redirected = self.has_attribute(&declared.declaration, &["alias", "ifunc", "weakref"]);
        match declared.first() {
            _ if directives.is_empty() => {}
            _ if is_redirected => self.refuse(
                &directives,
                "cannot stand on an alias, which has nothing of its own in the IR; put it on the target",
            ),
            _ if declared.binding.is_some() => {
                self.refuse(&directives, "cannot stand on one name of a structured binding; put it before 'auto'")
            }
            Declarator { parameters: Some(_), .. } => self.on_function(declared, run, directives),
            _ => self.on_object(declared, run, directives),
        }
    }

    /// Whether one of clang's attributes by these names is on a declaration.
    pub(super) fn has_attribute(&self, declaration: &Declaration, names: &[&str]) -> bool {
        let stream = self.stream;
        let starts = stream.siblings(declaration.tokens.start).take_while(|&at| at < declaration.tokens.end);
        let lists = starts.filter_map(|at| match stream.word(at) {
            "__attribute__" => Some(at + 2),
            _ => stream.is_specifier(at).then_some(at + 1),
        });
        let is_short = |&at: &usize| stream.word_before(at) != "::" || stream.word(at.wrapping_sub(3)) != "::";
        lists
            .flat_map(|open| stream.siblings(open + 1))
            .filter(is_short)
            .any(|at| stream.word(at + 1) != "::" && names.contains(&stream.word(at).trim_matches('_')))
    }

    /// Puts annotations where clang takes them for the declarator, or for all if `run` stands before all.
    fn annotate(
        &mut self,
        declaration: &Declaration,
        declarator: &Declarator,
        run: Range<usize>,
        annotations: &Annotations,
    ) {
        let stream = self.stream;
        if !run.is_empty() && run.start == declaration.header.end {
            self.plan.edits.after(run.start, &self.bracketed(annotations));
        } else if !run.is_empty() && run.start < declarator.name.start {
            self.plan.edits.after(run.start, &self.gnu(annotations));
        } else if declarator.name.is_empty()
            || (stream.word(declarator.name.start) == "[")
            || declaration.type_tokens.is_empty()
        {
            self.plan.edits.before(stream.skip_attributes(declaration.header.end), &self.gnu(annotations));
        } else {
            self.plan.edits.after(declarator.name.end - 1, &self.bracketed(annotations));
        }
    }

    fn on_function(&mut self, declared: &Declared, run: Range<usize>, mut directives: Vec<Encoded>) {
        let (stream, declaration, function) = (self.stream, &declared.declaration, declared.first());
        let body = match function.body {
            Body::Block(open) => Some(open),
            Body::Pure => {
                return self.refuse(
                    &directives,
                    "cannot stand on a pure virtual function: calls through the table do not see it",
                );
            }
            Body::None | Body::Defaulted | Body::Deleted => None,
        };
        self.force_tail_calls(body.map_or(0..0, |open| open + 1..stream.after(open)), &mut directives);
        if let Some(pseudo) = directives.iter().find(|encoded| encoded.is(Operation::makes_pseudo_intrinsic))
            && let Err(reason) = self.supply_body(declared)
        {
            return self.refuse(std::slice::from_ref(pseudo), reason);
        }
        self.expect_in_ir(declared, &directives);
        self.refuse_abi_changes(declared, &mut directives);
        let becomes_naked =
            directives.iter().any(|encoded| encoded.directive.path == "llvm::function::attribute::naked");
        if becomes_naked && body.is_some() {
            // Clang must know, or it stores the arguments in a frame that is not there.
            self.plan.edits.before(stream.skip_attributes(declaration.header.end), "__attribute__((__naked__))");
        }
        let parameters = function.parameters.map_or_else(Vec::new, |open| stream.parameters(open));
        let names: Vec<_> = parameters
            .iter()
            .flat_map(|parameter| &parameter.declarators)
            .flat_map(|declarator| declarator.name.clone())
            .collect();
        let takes_marks = body.is_some() && !becomes_naked && !self.has_attribute(declaration, &["naked"]);
        let fits_body =
            |encoded: &&Encoded| takes_marks && !names.iter().any(|&name| encoded.mentions(stream.word(name)));
        let has_clones = self.has_attribute(declaration, &["target_clones", "target_version", "cpu_specific"]);
        let is_destructor = function.name.clone().any(|at| stream.word(at) == "~");

        // A mark in the body makes clang emit the functions and strings that the arguments name, and keeps an empty
        // destructor from being replaced by its base's. An annotation on the function works without a body.
        let only_body = |encoded: &&Encoded| fits_body(encoded) && (has_clones || encoded.is(Operation::takes_region));
        let in_body = directives
            .iter()
            .filter(|encoded| only_body(encoded) || (fits_body(encoded) && (is_destructor || !encoded.is_literal())));
        let in_body = self.carry(in_body, &Site::Function);
        let outside = self.carry(directives.iter().filter(|encoded| !only_body(encoded)), &Site::Function);
        self.annotate(declaration, function, run, &outside);
        match body {
            Some(open) => {
                let mark = self.leading_mark(open, &in_body);
                self.enter(open, &mark);
            }
            None => self.emit_referenced(declared, &directives),
        }
    }

    /// The table that holds a virtual function may be in another unit, where the lowering would not see it.
    fn refuse_abi_changes(&mut self, declared: &Declared, directives: &mut Vec<Encoded>) {
        let (stream, function) = (self.stream, declared.first());
        let mut tail = stream.siblings(function.name.end).take_while(|&at| at < function.tokens.end);
        if declared.declaration.has(stream, "virtual") || tail.any(|at| matches!(stream.word(at), "override" | "final"))
        {
            let changes_abi =
                |operation| matches!(operation, Operation::Convention(_) | Operation::Attribute(_, Form::Abi));
            let refused: Vec<_> = directives.extract_if(.., |encoded| encoded.is(changes_abi)).collect();
            self.refuse(
                &refused,
                "changes the ABI of a virtual function, and calls through the table would not follow it",
            );
        }
    }

    /// Makes clang emit what the arguments on a prototype name, which it does not do for a function's annotation.
    fn emit_referenced(&mut self, declared: &Declared, directives: &[Encoded]) {
        let declaration = &declared.declaration;
        let values: Vec<_> = directives
            .iter()
            .filter(|encoded| !encoded.is_literal())
            .flat_map(|encoded| encoded.values.clone())
            .collect();
        if !values.is_empty()
            && declared.scope == Scope::Namespace
            && declaration.header.is_empty()
            && declared.first().name.len() == 1
        {
            let id = self.id_at(declaration.tokens.start);
            let mark = self.mark(&self.annotation(id, Payload::Reference, &values));
            let companion = self.companion(declaration.tokens.start, declared.scope, mark);
            self.plan.edits.after(declaration.tokens.end - 1, &companion);
        }
    }

    /// Arranges for a warning if a function that is in use turns out to have nothing in the IR.
    fn expect_in_ir(&mut self, declared: &Declared, directives: &[Encoded]) {
        let (stream, function) = (self.stream, declared.first());
        let name = stream.word(function.name.start);
        let class = stream.parent(function.name.start).filter(|_| declared.scope == Scope::Class);
        let reason = match (function.body, class) {
            (Body::Defaulted, Some(open)) => {
                let class_name = stream
                    .earlier_siblings(open)
                    .map(|at| stream.word(at))
                    .take_while(|word| !matches!(*word, "struct" | "class"))
                    .filter(|word| *word != "[")
                    .last();
                let is_used = class_name.is_some_and(|name| {
                    stream.occurrences(name).last().is_some_and(|&last| last >= stream.after(open))
                });
                is_used.then_some("clang emits no function for this one, as it is trivial or unused")
            }
            (Body::None, None)
                if OPEN_CODED.contains(&name) || OPEN_CODED.contains(&name.trim_end_matches(['f', 'l'])) =>
            {
                let in_own_code = |&at: &usize| {
                    stream.scope_at(at) == Scope::Block && stream.file_of(at) == stream.file_of(stream.len() - 1)
                };
                stream
                    .occurrences(name)
                    .iter()
                    .any(in_own_code)
                    .then_some("clang turns the calls of this library function into instructions")
            }
            _ => None,
        };
        for Encoded { directive, .. } in
            directives.iter().filter(|encoded| reason.is_some() && encoded.directive.from_type.is_none())
        {
            let warning = directive.origin.warning(
                Warning::Unapplied,
                format!("'{}' has no effect: {}", directive.text, reason.unwrap_or_default()),
            );
            self.plan.expected.push((directive.id.clone(), warning));
        }
    }

    fn on_object(&mut self, declared: &Declared, run: Range<usize>, directives: Vec<Encoded>) {
        let (stream, declaration, first) = (self.stream, &declared.declaration, declared.first());
        let has = |keyword| declaration.has(stream, keyword);
        let (last, reference) = (declaration.tokens.end - 1, first.is_reference(stream));
        if declared.declarators().iter().any(|declarator| declarator.bit_field) {
            return self.refuse(&directives, "cannot stand on a bit-field: clang offers no way to tell its accesses");
        }
        if declared.scope == Scope::Class && !has("static") {
            let annotations = self.carry(&directives, &Site::Field);
            return self.annotate(declaration, first, run, &annotations);
        }
        let is_member_declaration = declared.scope == Scope::Class && !has("inline") && !has("constexpr");
        if is_member_declaration || (has("extern") && !first.initialised) {
            if !declaration.header.is_empty() {
                return self.refuse(
                    &directives,
                    "cannot stand on a declaration of a variable template; put it on the definition",
                );
            }
            // Clang drops an annotation on a variable that is only declared.
            for declarator in declared.declarators() {
                let annotations = self.carry(&directives, &Site::Address);
                let mark = self.address_mark(&annotations, &stream.spell(declarator.name.clone()));
                let companion = self.companion(last, declared.scope, mark);
                self.plan.edits.after(last, &companion);
            }
            return;
        }
        let initialised = declared.declarators().iter().any(|declarator| declarator.initialised);
        let is_statement = declared.scope == Scope::Block
            && stream.parent(last).is_some_and(|open| stream.word(open) == "{")
            && matches!(stream.word_before(declaration.tokens.start), ";" | "{" | "}")
            && stream.word(last) == ";";
        let reaches_initialiser =
            |encoded: &Encoded| encoded.is(Operation::takes_region) && encoded.directive.from_type.is_none();
        let is_whole = declared.declarators().len() == declaration.declarators.len();
        let mut end = None;
        if initialised && is_statement && is_whole && !has("static") && directives.iter().any(reaches_initialiser) {
            let key = end.insert(self.id_at(last)).clone();
            let signal = self.signal(last, Payload::End(key));
            let mark = self.leading_mark(last, &signal);
            self.plan.edits.close(last, &mark);
        }
        let annotations = self.carry(&directives, &Site::Variable { initialised, end, reference });
        self.annotate(declaration, first, run, &annotations);
    }

    pub(super) fn on_parameter(&mut self, parameter: &Parameter, run: Range<usize>, mut directives: Vec<Encoded>) {
        let (stream, declaration) = (self.stream, &parameter.declaration);
        parameter.function.iter().for_each(|function| self.refuse_abi_changes(function, &mut directives));
        let reference = declaration.declarators[0].is_reference(stream);
        let annotations = self.carry(&directives, &Site::Parameter { reference });
        self.annotate(declaration, &declaration.declarators[0], run, &annotations);

        // Clang drops annotations on the parameters of a prototype, unless a definition inherits them.
        let Some(function) =
            parameter.function.as_ref().filter(|function| !matches!(function.first().body, Body::Block(_)))
        else {
            return;
        };
        directives.retain(|encoded| {
            encoded.is(|operation| {
                matches!(operation, Operation::Attribute(..) | Operation::Restrict) || operation.is_standalone()
            })
        });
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
            plain: !is_constructor && all[..=parameter.index].iter().all(|earlier| earlier.is_plainly_scalar(stream)),
        };
        if !prototype.plain && function.declaration.header.is_empty() && function.scope != Scope::Block {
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
        self.quiet(format!("{emitted} {storage} {head} {{ __builtin_trap(); }}"))
    }
}

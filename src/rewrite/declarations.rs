//! Carriers for functions, variables, fields and parameters.

use super::Rewriter;
use super::carriers::{Annotations, Encoded};
use crate::carrier::{Payload, Site};
use crate::catalog::{Form, Operation};
use crate::diagnostic::Warning;
use crate::source::Scope;
use crate::source::declaration::{Body, Declaration, Declarator};
use crate::source::subject::Declared;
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
        if directives.is_empty() {
            return;
        }
        let mut start = start;
        while let Some(open) =
            stream.parent(start).filter(|&open| stream.scope_at(start) == Scope::Class && !self.emits_members(open))
        {
            start = stream.declaration_start(open);
        }
        let annotations = self.carry(directives, &Site::Module);
        let scope = stream.scope_at(start);
        let semicolon = Some(stream.skip_attributes(start)).filter(|&at| stream.word(at) == ";");
        let mark = self.leading_mark(start, &annotations);
        let text = self.companion(start, scope, mark);
        match semicolon {
            Some(semicolon) if scope == Scope::Block => {
                self.plan.edits.before(start, &format!("{{ {text}"));
                self.plan.edits.replace(semicolon..semicolon + 1, "}");
            }
            Some(semicolon) => self.plan.edits.replace(semicolon..semicolon + 1, &text),
            // Nothing may come between such a pragma and its function.
            None if stream.word_before(start).contains("omp declare") && scope == Scope::Namespace => {
                self.plan.edits.after(stream.declaration(start, false).tokens.end - 1, &text)
            }
            None => self.plan.edits.before(start, &text),
        }
    }

    /// Whether a function that is added to the class with this body gets emitted. C has no member functions, nor may
    /// an unnamed class always have one, and SYCL device code emits none for being `used`.
    pub(super) fn emits_members(&self, body: usize) -> bool {
        let is_unnamed =
            matches!(self.stream.word_before(self.stream.rewind_attributes(body)), "struct" | "class" | "union");
        self.dialect.cxx && self.dialect.sycl_external.is_none() && !is_unnamed
    }

    /// Gives the directives without a subject a carrier of their own, which works even if the declaration is never
    /// used. In a template they stay, as their arguments may depend on it.
    pub(super) fn detach_standalone(&mut self, declaration: &Declaration, scope: Scope, directives: &mut Vec<Encoded>) {
        let is_member_definition = declaration.declarators.iter().any(|declarator| declarator.name.len() > 2);
        let can_detach = scope == Scope::Namespace && declaration.header.is_empty() && !is_member_definition;
        let class = self.stream.parent(declaration.tokens.start).filter(|_| scope == Scope::Class);
        let is_field =
            declaration.header.is_empty() && declaration.declarators.iter().all(|one| one.parameters.is_none());
        let is_check = |encoded: &Encoded| encoded.operation == Some(Operation::Check);
        let detaches = |encoded: &mut Encoded| {
            let is_free = can_detach
                || (encoded.is_literal()
                    && scope != Scope::Block
                    && !(is_check(encoded) && self.is_in_template(declaration)))
                || class.is_some_and(|body| !self.dialect.cxx || (is_field && self.emits_members(body)));
            let is_plain = !encoded.directive.arguments.contains(&crate::carrier::Shape::CallArgument);
            encoded.is(Operation::is_standalone) && encoded.directive.from_type.is_none() && is_free && is_plain
        };
        let standalone: Vec<_> = directives.extract_if(.., detaches).collect();
        self.standalone(declaration.tokens.start, &standalone);
    }

    /// Whether a declaration is a template, or inside one.
    fn is_in_template(&self, declaration: &Declaration) -> bool {
        let stream = self.stream;
        !declaration.header.is_empty()
            || stream
                .enclosing(declaration.tokens.start)
                .any(|open| stream.word(stream.declaration_start(open)) == "template")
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
        self.attribute(declaration.tokens.clone(), names).is_some()
    }

    /// The first of clang's attributes by these names among some tokens, outside their groups.
    pub(super) fn attribute(&self, tokens: Range<usize>, names: &[&str]) -> Option<usize> {
        let stream = self.stream;
        let starts = stream.siblings(tokens.start).take_while(|&at| at < tokens.end);
        let lists = starts.filter_map(|at| match stream.word(at) {
            "__attribute__" => Some(at + 2),
            _ => stream.is_specifier(at).then_some(at + 1),
        });
        let is_short = |&at: &usize| stream.word_before(at) != "::" || stream.word(at.wrapping_sub(3)) != "::";
        lists
            .flat_map(|open| stream.siblings(open + 1))
            .filter(is_short)
            .find(|&at| stream.word(at + 1) != "::" && names.contains(&stream.word(at).trim_matches('_')))
    }

    /// Puts annotations where clang takes them for the declarator, or for all if `run` stands before all.
    pub(super) fn annotate(
        &mut self,
        declaration: &Declaration,
        declarator: &Declarator,
        run: Range<usize>,
        annotations: &Annotations,
    ) {
        let stream = self.stream;
        // Clang takes no `[[…]]` in a friend's prototype, and gives a class the GNU attributes that follow its body.
        let is_friend = declaration.has(stream, "friend");
        let follows_class =
            declaration.type_tokens.last().is_some_and(|&last| stream.word(last) == "}" && last < run.start);
        if !run.is_empty() && run.start == declaration.header.end && !is_friend {
            self.plan.edits.after(run.start, &self.bracketed(annotations));
        } else if !run.is_empty() && run.start < declarator.name.start && !follows_class {
            self.plan.edits.after(run.start, &self.gnu(annotations));
        } else if is_friend
            || declarator.name.is_empty()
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
        if let Some(pseudo) = directives.iter().find(|encoded| encoded.is(Operation::makes_pseudo_intrinsic)) {
            if self.is_never_named(declared) {
                return;
            }
            if let Err(reason) = self.supply_body(declared) {
                return self.refuse(std::slice::from_ref(pseudo), reason);
            }
        }
        self.expect_in_ir(declared, &directives);
        self.emit_if_exported(declared, &directives);
        self.refuse_abi_changes(declared, &mut directives);
        let has_directive = |path: &str| directives.iter().any(|encoded| encoded.directive.path == path);
        let is_external = declared.scope == Scope::Namespace && !declaration.has(stream, "static");
        if let Some(external) = self
            .dialect
            .sycl_external
            .filter(|_| is_external && has_directive("llvm::function::convention::spir_kernel"))
            && !self.has_attribute(declaration, &["sycl_external", "sycl_device"])
        {
            // SYCL device code emits only what kernels reach, and clang does not know that this is one.
            match external.starts_with("[[") {
                true => self.plan.edits.after(function.name.end - 1, external),
                false => self.plan.edits.before(stream.skip_attributes(declaration.header.end), external),
            }
        }
        let becomes_naked = has_directive("llvm::function::attribute::naked");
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
        let may_be_replaced =
            function.name.clone().any(|at| stream.word(at) == "~") || self.may_follow_earlier_declaration(declared);

        // A mark in the body makes clang emit the functions and strings that the arguments name, and keeps an empty
        // destructor from being replaced by its base's. An annotation on the function works without a body.
        let only_body = |encoded: &&Encoded| fits_body(encoded) && (has_clones || encoded.is(Operation::takes_region));
        let in_body = directives
            .iter()
            .filter(|encoded| only_body(encoded) || (fits_body(encoded) && (may_be_replaced || !encoded.is_literal())));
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

    /// Makes clang emit a `static` or `inline` definition that a directive makes visible to other units.
    fn emit_if_exported(&mut self, declared: &Declared, directives: &[Encoded]) {
        let (stream, declaration) = (self.stream, &declared.declaration);
        let exports = |encoded: &Encoded| {
            let name = encoded.directive.path.rsplit("::").next();
            encoded.is(|operation| matches!(operation, Operation::Linkage(_)))
                && matches!(name, Some("external" | "weak" | "weak_odr" | "common"))
        };
        let is_definition = match declared.first().parameters {
            Some(_) => matches!(declared.first().body, Body::Block(_)),
            None => declared.first().initialised || !declaration.has(stream, "extern"),
        };
        if directives.iter().any(exports)
            && is_definition
            && declared.scope == Scope::Namespace
            && declaration.header.is_empty()
            && !self.has_attribute(declaration, &["used"])
        {
            let signal = self.signal(declaration.tokens.start, Payload::Forced);
            let text = format!("__attribute__((__used__)) {}", self.gnu(&signal));
            self.plan.edits.before(stream.skip_attributes(declaration.header.end), &text);
        }
    }

    /// The table that holds a virtual function may be in another unit, where the lowering would not see it.
    pub(super) fn refuse_abi_changes(&mut self, declared: &Declared, directives: &mut Vec<Encoded>) {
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
    pub(super) fn emit_referenced(&mut self, declared: &Declared, directives: &[Encoded]) {
        let declaration = &declared.declaration;
        let values: Vec<_> = directives
            .iter()
            .filter(|encoded| !encoded.is_literal())
            .flat_map(|encoded| encoded.values.clone())
            .collect();
        let class = self.stream.parent(declaration.tokens.start).filter(|_| declared.scope == Scope::Class);
        if !values.is_empty()
            && class.map_or(declared.scope == Scope::Namespace, |body| {
                self.emits_members(body) && !self.is_in_template(declaration)
            })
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
        reason.into_iter().for_each(|reason| self.expect(directives, reason));
    }

    /// Warns of each of the directives that never arrives in the IR.
    pub(super) fn expect(&mut self, directives: &[Encoded], reason: &str) {
        for Encoded { directive, .. } in directives.iter().filter(|encoded| encoded.directive.from_type.is_none()) {
            let warning =
                directive.origin.warning(Warning::Unapplied, format!("'{}' has no effect: {reason}", directive.text));
            self.plan.expected.push((directive.id.clone(), warning));
        }
    }

    /// Clang instantiates a template from the declaration that a use sees, which may be one that `is_same` tells.
    pub(super) fn expect_if_used_before(
        &mut self,
        name: usize,
        directives: &[Encoded],
        is_same: impl Fn(usize) -> bool,
    ) {
        let stream = self.stream;
        let mut earlier = stream.occurrences(stream.word(name)).iter().copied().take_while(|&at| at < name);
        if earlier.any(|at| stream.scope_at(at) != Scope::Block && is_same(at)) && earlier.next().is_some() {
            self.expect(directives, "the template is used before this definition; put it on the first declaration");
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
            let class = stream.parent(last).filter(|_| is_member_declaration);
            if class.is_some_and(|body| !self.emits_members(body)) {
                let mut uses = stream.occurrences(stream.word(first.name.start)).iter();
                if uses.any(|&at| stream.scope_at(at) == Scope::Block) {
                    self.expect(&directives, "device code needs the member's definition, which it lacks here");
                }
                // Its definition inherits these.
                let annotations = self.carry(&directives, &Site::Variable { initialised: false, end: None, reference });
                return self.annotate(declaration, first, run, &annotations);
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
        self.emit_if_exported(declared, &directives);
        if !declaration.header.is_empty() && first.name.len() == 1 {
            let is_extern = |at| (stream.declaration_start(at)..at).any(|word| stream.word(word) == "extern");
            self.expect_if_used_before(first.name.start, &directives, is_extern);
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
}

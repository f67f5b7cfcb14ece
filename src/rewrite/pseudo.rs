//! Gives a pseudo-intrinsic a body that shows its parameters and result as the source has them.
//!
//! Clang then writes the code that undoes the ABI, and a call with a lambda's type in it is no undefined function.

use super::Rewriter;
use super::carriers::{Value, if_class};
use crate::carrier::Payload;
use crate::source::Scope;
use crate::source::declaration::Body;
use crate::source::subject::{Declared, Place};
use crate::syntax::lexer::Kind;
use crate::syntax::literal::unquote;

/// Memory shows `bool` (class 4), `_BitInt` (18) and vectors (19) as other types than they are.
const NEEDS_WITNESS: &str = "(CLASS == 4) + (CLASS >= 18)";

/// A constant of an expression's type, where memory does not show that type. An integer's (class 1) shows its sign.
fn witness(expression: &str) -> String {
    let integer = format!("(__typeof__({}))-1", if_class(expression, "CLASS == 1"));
    // In OpenCL a parameter's type has an address space, which a literal cannot have. In C++ clang takes
    // `__typeof_unqual__` for a type only after another keyword.
    let other = format!("__extension__(const __typeof_unqual__({})){{}}", if_class(expression, NEEDS_WITNESS));
    format!("__builtin_choose_expr(__builtin_classify_type({expression}) == 1, {integer}, {other})")
}

impl Rewriter<'_, '_> {
    /// Whether nothing can call a function, so that it may stay as it is. A vendor's header declares many such, and
    /// their bodies would cost clang more than the rest of it.
    pub(super) fn is_never_named(&self, declared: &Declared) -> bool {
        let (stream, declaration, function) = (self.stream, &declared.declaration, declared.first());
        let name = stream.word(function.name.start);
        let mut scopes = std::iter::successors(stream.parent(function.name.start), |&at| stream.parent(at));
        // Clang would warn of an unused one that is internal, and emit one that is not inline.
        let is_quiet =
            !declaration.has(stream, "static") && !scopes.any(|open| stream.word_before(open) == "namespace");
        let is_emitted =
            function.body != Body::None && declaration.header.is_empty() && !declaration.has(stream, "inline");
        self.dialect.is_alone
            && declared.scope == Scope::Namespace
            && (is_quiet && !is_emitted && declaration.declarators.len() == 1)
            && !matches!(name, "operator" | "begin" | "end" | "get")
            && stream.occurrences(name).len() == 1
    }

    pub(super) fn supply_body(&mut self, declared: &Declared) -> Result<(), &'static str> {
        let stream = self.stream;
        let is_special = declared.declaration.type_tokens.is_empty() || declared.declaration.has(stream, "virtual");
        if is_special || !matches!(declared.first().body, Body::None | Body::Block(_)) {
            return Err("cannot stand on a constructor, a destructor, or a virtual or deleted function");
        }
        if declared.scope == Scope::Block || declared.declaration.declarators.len() > 1 {
            return Err("needs a declaration of its own, outside any function");
        }
        let others = self.redeclarations(declared);
        let all = || others.iter().chain([declared]);
        if all().any(|one| self.pseudo_intrinsics.contains(&one.first().name.start)) {
            return Ok(());
        }
        self.pseudo_intrinsics.insert(declared.first().name.start);
        let definition = all().find(|one| matches!(one.first().body, Body::Block(_))).unwrap_or(declared);
        let marks = self.signature_marks(definition);
        let target = self.callers_target(declared);
        for one in all().filter(|_| !target.is_empty()) {
            self.plan.edits.before(stream.skip_attributes(one.declaration.header.end), &target);
        }
        if let Body::Block(open) = definition.first().body {
            self.enter(open, &marks);
            return Ok(());
        }
        let declaration = &declared.declaration;
        let last = declaration.tokens.end - 1;
        if stream.word(last) != ";" {
            return Err("needs a declaration that ends in ';' or a body");
        }
        // Internal linkage ends the warning about wide vectors changing the ABI, which is moot for a call that vanishes.
        let is_first = others.iter().all(|other| other.first().name.start > declared.first().name.start);
        let is_external = self.has_attribute(declaration, &["sycl_external", "sycl_device", "weak"])
            || !stream.occurrences("module").is_empty() && self.is_module();
        let can_be_internal = is_first && !is_external && declared.scope == Scope::Namespace;
        let linkage = if can_be_internal { ", __internal_linkage__" } else { "" };
        let has_sides = self.has_attribute(declaration, &["host", "device"]);
        let bare = if has_sides { self.bare().replace(", host, device", "") } else { self.bare() };
        let is_inline = ["inline", "__inline", "__inline__"].iter().any(|keyword| declaration.has(stream, keyword));
        let inline = if self.dialect.cxx && !is_inline { "inline" } else { "" };
        self.plan.edits.before(
            stream.skip_attributes(declaration.header.end),
            &format!("__attribute__(({bare}{linkage})) {inline}"),
        );
        // The GNU spelling would draw a warning at each use.
        self.plan.edits.after(declared.first().name.end - 1, &self.quiet("[[__maybe_unused__]]".into()));
        // GNU attributes after the parameters, such as `__THROW`, draw a warning on a definition.
        let trailing: Vec<_> = stream
            .siblings(declared.first().name.end)
            .take_while(|&at| at < last)
            .filter(|&at| stream.word(at) == "__attribute__")
            .collect();
        for at in trailing {
            self.plan
                .edits
                .before(stream.skip_attributes(declaration.header.end), &stream.spell(at..stream.after(at + 1)));
            self.plan.edits.replace(at..stream.after(at + 1), "");
        }
        self.plan.edits.replace(last..last + 1, &self.quiet(format!("{{ {marks} __builtin_trap(); }}")));
        Ok(())
    }

    /// The `target` attribute that a pseudo-intrinsic needs, if all its callers have one. Clang refuses to pass a wide
    /// vector between two functions of which only one has AVX.
    fn callers_target(&self, declared: &Declared) -> String {
        let stream = self.stream;
        let features = |call: usize| {
            let body = stream
                .enclosing(call)
                .filter(|&open| stream.word(open) == "{" && stream.scope_of(open) == Scope::Block)
                .last()?;
            let name = self.attribute(stream.declaration_start(body)..body, &["target"])?;
            let literals = stream.siblings(name + 2).flat_map(|at| unquote(stream.bytes(at)));
            Some(String::from_utf8_lossy(&literals.collect::<Vec<_>>()).into_owned())
        };
        let uses = stream.occurrences(stream.word(declared.first().name.end - 1)).iter();
        let calls = uses.filter(|&&at| stream.scope_at(at) == Scope::Block);
        let callers: Option<Vec<_>> = calls.map(|&call| features(call)).collect();
        let widest = ["avx512", "avx"].into_iter().find(|&width| {
            callers.iter().flatten().flat_map(|list| list.split(',')).any(|feature| feature.trim().starts_with(width))
        });
        match widest.filter(|_| !self.has_attribute(&declared.declaration, &["target"])) {
            Some("avx") => "__attribute__((__target__(\"avx\")))".into(),
            Some(_) => "__attribute__((__target__(\"avx512f\")))".into(),
            None => String::new(),
        }
    }

    /// Whether the unit is part of a C++ module, which cannot export a name with internal linkage.
    pub(super) fn is_module(&self) -> bool {
        self.stream.occurrences("module").iter().any(|&at| self.stream.word_before(at) == "export")
    }

    /// What tells a function from its overloads: its scope, and the types of its parameters as they are spelled.
    fn signature(&self, declared: &Declared) -> Vec<String> {
        let (stream, declaration, function) = (self.stream, &declared.declaration, declared.first());
        let mut scope: Vec<_> = (function.name.start..function.name.end - 1).collect();
        for open in stream.enclosing(function.name.start) {
            let start = stream.declaration_start(open);
            let name = match stream.scope_of(open) {
                Scope::Namespace => stream.find(start, &["namespace", "{"]) + 1..open,
                _ => stream.declaration(start, false).type_name.unwrap_or_default().tokens,
            };
            scope.splice(..0, name);
        }
        scope.retain(|&at| stream.word(at) != "::");
        let (open, mut tokens) = (function.parameters.unwrap_or(function.name.end), Vec::new());
        for parameter in stream.parameters(open) {
            let declarator = &parameter.declarators[0];
            let counts = |&at: &usize| declarator.indirect || stream.word(at) != "const";
            let suffix = (declarator.name.end..declarator.tokens.end).take_while(|&at| stream.word(at) != "=");
            tokens.push(open);
            tokens.extend(parameter.type_tokens.iter().copied().filter(counts));
            tokens.extend((declarator.tokens.start..declarator.name.start).chain(suffix));
        }
        tokens.extend(
            (stream.after(open)..).take_while(|&at| matches!(stream.word(at), "const" | "volatile" | "&" | "&&")),
        );
        let header = declaration.header.clone();
        let is_named = |&at: &usize| {
            matches!(stream.word(at + 1), "," | ">" | "=")
                && stream.is(at, Kind::Name)
                && !matches!(stream.word_before(at), "<" | "," | "::" | "=")
        };
        let names: Vec<_> = header.clone().filter(is_named).map(|at| stream.word(at)).collect();
        if !header.is_empty() {
            tokens.extend(header.take_while(|&at| stream.word(at) != "=").filter(|&at| stream.word(at) != ">"));
            tokens
                .extend(function.trailing_type.clone().map_or_else(|| declaration.type_tokens.clone(), Vec::from_iter));
            let constraint = stream.siblings(function.name.end).take_while(|&at| at < function.tokens.end);
            let end = if let Body::Block(open) = function.body { open } else { function.tokens.end };
            tokens.extend(
                constraint.filter(|&at| stream.word(at) == "requires").take(1).flat_map(|keyword| keyword..end),
            );
        }
        let neutral = |at: usize| match names.iter().position(|&name| name == stream.word(at)) {
            Some(index) => index.to_string(),
            None => stream.word(at).replace("typename", "class"),
        };
        scope.into_iter().chain(tokens).map(neutral).collect()
    }

    /// The other declarations of a function, as far as equal spelling tells.
    fn redeclarations(&mut self, declared: &Declared) -> Vec<Declared> {
        let (stream, own) = (self.stream, declared.first().name.end - 1);
        let function_at = |at: usize| match stream.place(at + 1..at + 1, &mut |_| false) {
            Ok(Place::Declared(one)) if one.first().name.end == at + 1 && one.first().parameters.is_some() => Some(one),
            _ => None,
        };
        let name = stream.word(own);
        if !self.overloads.contains_key(name) {
            let places = stream.occurrences(name).iter().copied().filter(|&at| stream.scope_at(at) != Scope::Block);
            let overloads = places.filter_map(|at| Some((self.signature(&function_at(at)?), at))).collect();
            self.overloads.insert(name, overloads);
        }
        let signature = self.signature(declared);
        let others = self.overloads[name].iter().filter(|(other, at)| *other == signature && *at != own);
        others.filter_map(|&(_, at)| function_at(at)).collect()
    }

    /// Annotates the parameters, naming those without a name, and gives the mark that lists the types.
    fn signature_marks(&mut self, declared: &Declared) -> String {
        let (stream, function) = (self.stream, declared.first());
        let is_pointer = function.indirect
            || function
                .trailing_type
                .as_ref()
                .is_some_and(|trailing| matches!(stream.word_before(trailing.end), "*" | "&" | "&&"));
        let result = match self.result_type(declared).filter(|result| !is_pointer && result != "void") {
            None => "0".into(),
            // A call has a type even if that is `void` or a reference. OpenCL has no pointers to functions, nor templates.
            Some(result) if self.dialect.cxx && !self.dialect.opencl => {
                if_class(&format!("(({result} (*)())0)()"), "CLASS != 0")
            }
            Some(result) => format!("(*({result} *)0)"),
        };
        let mut witnesses = vec![Value::One(witness(&result))];
        for (index, parameter) in
            function.parameters.map_or_else(Vec::new, |open| stream.parameters(open)).iter().enumerate()
        {
            let declarator = &parameter.declarators[0];
            let name = self.parameter_name(parameter, index);
            let signal = self.signal(parameter.tokens.start, Payload::Operand);
            self.plan.edits.before(stream.skip_attributes(parameter.tokens.start), &self.gnu(&signal));
            witnesses.push(if declarator.is_pack { Value::Pack(witness(&name)) } else { Value::One(witness(&name)) });
        }
        let id = self.id_at(function.name.start);
        let mark =
            self.type_mark(&self.annotation(id, Payload::Signature, &witnesses), &format!("__typeof__({result})"));
        if self.dialect.cxx {
            mark
        } else {
            format!(
                "__attribute__((__nodebug__, __unused__)) char __umlaut_signature = __extension__({{ {mark} 0; }});"
            )
        }
    }
}

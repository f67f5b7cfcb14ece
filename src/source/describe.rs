//! Makes the model of a declaration from its skeleton. With the names and the bodies known, the tokens between them
//! have one reading.

use super::keywords::{self, QUALIFIERS, SCALARS, STORAGE};
use super::model::*;
use super::skeleton::{self, Declarator};
use super::{Stream, Subjects};
use crate::syntax::lexer::Kind;
use std::ops::Range;
use std::rc::Rc;

impl Stream {
    /// The first token of a name with its scope.
    pub(super) fn qualified_start(&self, mut name: usize) -> usize {
        while self.word_before(name) == "::" {
            name = self.scope_start(name - 1);
        }
        name
    }

    /// The tokens and groups of a range, without attributes.
    pub(super) fn plain_siblings(&self, tokens: Range<usize>) -> impl Iterator<Item = usize> {
        let first = self.skip_attributes(tokens.start);
        let onwards = std::iter::successors(Some(first), |&at| Some(self.skip_attributes(self.after(at))));
        onwards.take_while(move |&at| at < tokens.end && at < self.len())
    }

    /// The text of a range without its specifiers.
    pub fn spell_without_specifiers(&self, tokens: Range<usize>) -> String {
        let mut skip_until = 0;
        self.spell(tokens.filter(|&at| {
            if self.is_specifier(at) {
                skip_until = skip_until.max(self.after(at));
            }
            at >= skip_until
        }))
    }

    /// The names of clang's attributes among some tokens, outside their groups.
    pub(super) fn attribute_names(&self, tokens: Range<usize>) -> impl Iterator<Item = usize> {
        let starts = self.siblings(tokens.start).take_while(move |&at| at < tokens.end);
        let lists = starts.filter_map(|at| match self.word(at) {
            "__attribute__" => Some(at + 2),
            _ => self.is_specifier(at).then_some(at + 1),
        });
        let is_short = |&at: &usize| self.word_before(at) != "::" || self.word(at.wrapping_sub(3)) != "::";
        let names = lists.flat_map(|open| self.siblings(open + 1)).filter(is_short);
        names.filter(|&at| self.is(at, Kind::Name) && self.word(at + 1) != "::")
    }

    /// The token, or the outermost of the parentheses around it that open after `start`.
    fn outermost(&self, token: usize, start: usize) -> usize {
        self.enclosing(token).take_while(|&open| open >= start).last().unwrap_or(token)
    }

    fn is_exported(&self, start: usize) -> bool {
        self.word(start) == "export"
            || self.enclosing(start).any(|open| self.earlier_siblings(open).take(3).any(|at| self.word(at) == "export"))
    }

    /// The last `*` or `&` before a name, which says what the name is.
    pub(super) fn nearest_operator(&self, name: usize) -> Option<&str> {
        let operators = (self.declarator_start(name)..self.qualified_start(name)).rev();
        let outside_attributes =
            operators.filter(|&at| self.enclosing(at).next().is_none_or(|open| self.after(open) > name));
        outside_attributes.map(|at| self.word(at)).find(|word| matches!(*word, "*" | "&" | "&&" | "^"))
    }

    fn reference(&self, type_tokens: Range<usize>, name: usize) -> Reference {
        let is_alias = |at: usize| self.is_identifier(at) || keywords::TYPE_OPERATORS.contains(&self.word(at));
        match self.nearest_operator(name) {
            Some("&" | "&&") => Reference::Yes,
            None if self.language().cxx && self.plain_siblings(type_tokens).any(is_alias) => Reference::Maybe,
            _ => Reference::No,
        }
    }

    fn may_be_const(&self, type_tokens: Range<usize>, name: usize) -> bool {
        let is_const = |at: usize| matches!(self.word(at), "const" | "constexpr");
        let operator = (self.declarator_start(name)..name).rfind(|&at| matches!(self.word(at), "*" | "&"));
        match operator {
            Some(operator) => {
                (operator..name).any(is_const)
                    || self.plain_siblings(type_tokens).any(|at| self.word(at) == "constexpr")
            }
            None => self
                .plain_siblings(type_tokens)
                .any(|at| is_const(at) || self.is_identifier(at) || self.word(at) == "("),
        }
    }

    fn describe_name(&self, token: usize, is_named: bool) -> Name {
        let is_identifier = is_named && self.is(token, Kind::Name) && self.word(token) != "operator";
        let is_qualified = is_named && self.word_before(token) == "::";
        Name {
            token,
            identifier: if is_identifier { self.name(token).into() } else { String::new() },
            is_qualified,
            is_of_class_template: is_qualified && (self.qualified_start(token)..token).any(|at| self.word(at) == ">"),
        }
    }

    fn describe_parameter(&self, parameter: &skeleton::Parameter, end: usize, run: &Range<usize>) -> Parameter {
        let &skeleton::Parameter { start, name, is_named } = parameter;
        let (specifiers, declarator) = (self.skip_attributes(start), self.declarator_start(name).max(start));
        let is_listed = self.word_before(start) != ")" && self.word_before(start) != ";";
        let anchor = match self.parent(start).filter(|_| is_listed).map(|open| self.word(open)) {
            _ if self.language().objc && self.word_before(self.rewind_attributes(name)) == ")" => {
                Anchor::Gnu(Spot::Before(name))
            }
            Some("(") if self.word(specifiers) == "this" => Anchor::Gnu(Spot::After(specifiers)),
            Some("(") if run.end == specifiers && !run.is_empty() => Anchor::Gnu(Spot::After(run.start)),
            Some("(") => Anchor::Gnu(Spot::Before(specifiers)),
            // In a definition of the old style, several parameters may share their type.
            _ => Anchor::Bracketed(Spot::After(name)),
        };
        let is_pack = (declarator..name).any(|at| self.word(at) == "...");
        let is_scalar = |at: usize| SCALARS.contains(&self.word(at)) || QUALIFIERS.contains(&self.word(at));
        let is_to_member = (declarator..name).any(|at| self.word(at) == "::");
        let is_pointer = self.nearest_operator(name).is_some() && !is_to_member;
        let brings_size = self.attribute_names(start..end).any(|at| self.name(at).contains("object_size"));
        Parameter {
            name: self.describe_name(name, is_named),
            brings_size,
            anchor,
            is_pack,
            reference: self.reference(start..declarator, name),
            is_plain: !is_pack && !brings_size && (is_pointer || self.plain_siblings(start..name).all(is_scalar)),
            tokens: start..self.find(self.outermost(name, start), &["="]).min(end),
        }
    }
}

impl Subjects<'_> {
    pub(super) fn describe_place(&self, place: &skeleton::Place) -> Place {
        let (stream, start) = (self.stream, place.start);
        let class = place.class.as_ref().map(|(open, outer)| {
            let mut head = stream.siblings(outer.start).take_while(|at| at < open);
            let after_header = self.tokens.header(outer.start).map_or(outer.start, |header| header.end);
            let key = head.find(|&at| at >= after_header && keywords::CLASS_KEYS.contains(&stream.word(at)));
            let name =
                key.map(|key| stream.skip_attributes(key + 1)).filter(|&at| at < *open && stream.word(at) != ":");
            let name = name.map(|name| stream.qualified_name(name).map_or(name, |name| name.last));
            let is_template = stream.word(stream.skip_linkage(outer.start)) == "template";
            Rc::new(EnclosingClass {
                name: name.map(|at| stream.name(at).into()),
                is_template,
                place: self.describe_place(outer),
            })
        });
        // Nothing may come between such a pragma and its function.
        let is_bound = |at: usize| stream.is(at, Kind::Pragma) && stream.word(at).contains("omp declare");
        let pragmas = (0..start).rev().take_while(|&at| is_bound(at) && !stream.word(at).contains("target")).last();
        Place {
            beside: Spot::Before(pragmas.unwrap_or(start)),
            scope: place.scope,
            lone_semicolon: Some(stream.skip_attributes(start)).filter(|&at| stream.word(at) == ";"),
            class,
        }
    }

    pub(super) fn describe_class(&self, class: &skeleton::Class) -> Class {
        let stream = self.stream;
        let outermost = std::iter::successors(Some(&class.place), |place| Some(&*place.class.as_ref()?.1)).last();
        Class {
            place: self.describe_place(&class.place),
            token: class.name.unwrap_or(class.key),
            name: class.name.map(|name| stream.name(name).into()),
            body: class.body,
            end: class.body.map_or(class.key, |open| stream.after(open) - 1),
            is_template: stream.word(stream.skip_linkage(class.place.start)) == "template",
            starts_private: stream.word(class.key) == "class",
            is_local: outermost.is_some_and(|place| place.scope == Scope::Block),
            is_exported: stream.is_exported(class.place.start),
        }
    }

    fn describe_declaration(&self, declaration: &skeleton::Declaration) -> Rc<Declaration> {
        let (stream, start, header) = (self.stream, declaration.place.start, &declaration.header);
        if let Some(known) = self.declarations.borrow().get(&start) {
            return known.clone();
        }
        let (first, final_one) =
            (&declaration.declarators[0], &declaration.declarators[declaration.declarators.len() - 1]);
        let body = final_one.function.as_ref().and_then(|function| function.body);
        let last = match body {
            Some(open) => stream.skip_handlers(stream.after(open)) - 1,
            None => stream.find(stream.outermost(final_one.name, start), &[";"]),
        };
        let words = stream.plain_siblings(header.end..stream.declarator_start(first.name)).map(|at| stream.word(at));
        let linkage = (header.start > start + 1).then_some("extern");
        let keywords = words.filter(|word| STORAGE.contains(word) || *word == "const").chain(linkage);
        let names = stream.attribute_names(start..body.unwrap_or(last));
        let is_unnamed = |open: usize| stream.word_before(stream.rewind_attributes(open)) == "namespace";
        let described = Rc::new(Declaration {
            place: self.describe_place(&declaration.place),
            header: stream.spell(header.clone()),
            specifiers: stream.skip_attributes(header.end),
            last: last.min(stream.len() - 1),
            has_semicolon: stream.word(last) == ";",
            is_sole: declaration.declarators.len() == 1,
            keywords: keywords.map(|word| if word.contains("inline") { "inline" } else { word }.into()).collect(),
            attributes: names.map(|at| stream.name(at).trim_matches('_').into()).collect(),
            is_in_unnamed_namespace: stream.enclosing(start).any(is_unnamed),
            is_exported: stream.is_exported(start),
        });
        self.declarations.borrow_mut().insert(start, described.clone());
        described
    }

    /// The token after which a `[[…]]` is a declarator's, if its name is a plain one.
    fn after_name(&self, declaration: &Declaration, name: &Name) -> Option<usize> {
        let is_plain = !name.identifier.is_empty() && self.stream.word(name.token + 1) != "<";
        // Clang takes no `[[…]]` in a friend's prototype.
        (is_plain && !declaration.has("friend")).then_some(name.token)
    }

    fn anchor(&self, declaration: &Declaration, after_name: Option<usize>, run: &Range<usize>) -> Anchor {
        // In C, a GNU attribute after a label is the label's.
        let follows_label = self.stream.word_before(run.start) == ":" && declaration.place.scope == Scope::Block;
        match after_name {
            _ if declaration.is_sole && run.end == declaration.specifiers && !run.is_empty() && !follows_label => {
                Anchor::Gnu(Spot::After(run.start))
            }
            Some(name) => Anchor::Bracketed(Spot::After(name)),
            None => Anchor::Gnu(Spot::Before(declaration.specifiers)),
        }
    }

    /// One declarator of a declaration. `run` is the specifier, whose room a carrier may take.
    pub(super) fn describe_declarator(
        &self,
        whole: &skeleton::Declaration,
        index: usize,
        run: &Range<usize>,
    ) -> Subject {
        let (stream, declarator) = (self.stream, &whole.declarators[index]);
        let declaration = self.describe_declaration(whole);
        if declarator.function.is_some() {
            return Subject::Function(self.describe_function(whole, index, run));
        }
        let name = stream.describe_name(declarator.name, true);
        if whole.is_alias {
            return Subject::Alias(Alias { declaration, name });
        }
        let next_name = whole.declarators.get(index + 1).map(|next| next.name);
        let next = next_name.map(|name| stream.declarator_start(name));
        let own = stream.declarator_start(name.token)..next.unwrap_or(declaration.last);
        let after = stream.plain_siblings(stream.outermost(name.token, whole.place.start)..own.end);
        let suffixes: Vec<_> = after.skip(1).map(|at| stream.word(at)).collect();
        let is_direct = stream.outermost(name.token, whole.place.start) == name.token;
        let storage = match whole.place.scope {
            Scope::Class if !declaration.has("static") => {
                Storage::Field { is_bit_field: stream.word(name.token) == ":" || suffixes.first() == Some(&":") }
            }
            Scope::Block => Storage::Local(self.describe_local(whole.place.start)),
            _ => Storage::Global,
        };
        let type_tokens = whole.header.end..stream.declarator_start(whole.declarators[0].name);
        Subject::Object(Object {
            anchor: self.anchor(&declaration, self.after_name(&declaration, &name), run),
            storage,
            may_be_const: stream.may_be_const(type_tokens.clone(), name.token),
            next: next_name.filter(|&name| stream.is_identifier(name)).map(|name| Anchor::Bracketed(Spot::After(name))),
            reference: stream.reference(type_tokens, name.token),
            is_initialised: suffixes.iter().take_while(|&&word| word != ":").any(|word| matches!(*word, "=" | "{"))
                || (is_direct && suffixes.first() == Some(&"(")),
            declarator: own,
            declaration,
            name,
        })
    }

    pub(super) fn describe_signature(&self, signature: &skeleton::Signature, run: &Range<usize>) -> Rc<Signature> {
        let stream = self.stream;
        let describe = |(index, parameter): (usize, &skeleton::Parameter)| {
            let next = signature.parameters.get(index + 1).map(|next| next.start.saturating_sub(1));
            let end = next
                .unwrap_or_else(|| stream.find(stream.outermost(parameter.name, parameter.start), &[",", ";", "{"]));
            stream.describe_parameter(parameter, end, run)
        };
        let parameters = signature.parameters.iter().enumerate().map(describe).collect();
        Rc::new(Signature { parameters, body: signature.body.map(|open| stream.block(open)) })
    }

    /// The tokens after the parameters of a function, up to its body or its end.
    pub(super) fn tail(&self, declarator: &Declarator, start: usize) -> Range<usize> {
        let (stream, name) = (self.stream, declarator.name);
        let signature = declarator.function.as_ref();
        let first =
            signature.and_then(|signature| signature.parameters.first()).and_then(|first| stream.parent(first.start));
        let symbol_end = name + if stream.word(name) == "operator" && stream.word(name + 1) == "(" { 3 } else { 1 };
        let open = first.filter(|&open| open > name).unwrap_or_else(|| stream.find(symbol_end, &["(", ";", ","]));
        let from = if stream.word(open) == "(" { stream.after(stream.outermost(open, start)) } else { open };
        from..signature.and_then(|signature| signature.body).unwrap_or_else(|| stream.find(from, &[";"]))
    }

    /// The type after the `->` among some tokens.
    pub(super) fn trailing_type(&self, tail: Range<usize>) -> Option<Range<usize>> {
        let stream = self.stream;
        let arrow = stream.plain_siblings(tail.clone()).find(|&at| stream.word(at) == "->")?;
        let end = stream.find(arrow, &["=", "requires", "override", "final", "try", "__attribute__", ";"]);
        Some(arrow + 1..end.min(tail.end))
    }

    pub(super) fn describe_function(
        &self,
        whole: &skeleton::Declaration,
        index: usize,
        run: &Range<usize>,
    ) -> Rc<Function> {
        let (stream, declarator) = (self.stream, &whole.declarators[index]);
        let (declaration, name) = (self.describe_declaration(whole), stream.describe_name(declarator.name, true));
        let none = skeleton::Signature { parameters: Vec::new(), body: None };
        let signature = self.describe_signature(declarator.function.as_ref().unwrap_or(&none), run);
        let tail = self.tail(declarator, whole.place.start);
        let in_tail = |words: &[&str]| stream.plain_siblings(tail.clone()).find(|&at| words.contains(&stream.word(at)));

        let before_name = stream.plain_siblings(whole.header.end..stream.qualified_start(name.token));
        let leading: Vec<_> = before_name
            .filter(|&at| !STORAGE.contains(&stream.word(at)) && stream.word_before(at) != "explicit")
            .flat_map(|at| at..stream.after(at))
            .collect();
        let trailing = self.trailing_type(tail.clone());
        let result: Vec<_> = trailing.clone().map_or_else(|| leading.clone(), Vec::from_iter);
        let is_nested = stream.parent(name.token) != stream.parent(whole.place.start);
        let is_spelled = !is_nested && index == 0 && !result.iter().any(|&at| matches!(stream.word(at), "auto" | "{"));
        let is_special = leading.is_empty() && stream.language().cxx;
        let has_explicit_this = signature
            .parameters
            .first()
            .is_some_and(|first| stream.word(stream.skip_attributes(first.tokens.start)) == "this");
        let is_static = ["static", "friend"].iter().any(|keyword| declaration.has(keyword))
            || (stream.word(name.token) == "operator" && matches!(stream.word(name.token + 1), "new" | "delete"));
        let is_abbreviated =
            || signature.parameters.iter().any(|one| one.tokens.clone().any(|at| stream.word(at) == "auto"));
        let is_template = whole.header.len() > 3 || (stream.language().cxx && is_abbreviated());
        let is_repeated =
            || name.is_qualified || name.identifier.is_empty() || stream.namesakes(name.token)[0] < name.token;
        let attributes = stream
            .siblings(tail.start)
            .take_while(|&at| at < tail.end)
            .filter(|&at| stream.word(at) == "__attribute__");
        let after_name = self.after_name(&declaration, &name).filter(|_| !is_special);
        Rc::new(Function {
            anchor: self.anchor(&declaration, after_name, run),
            after_name,
            head: whole.place.start..tail.end,
            definition: match in_tail(&["="]).map(|equals| stream.word(equals + 1)) {
                _ if signature.body.is_some() => Definition::Body,
                Some("default") => Definition::Defaulted,
                Some("delete") => Definition::Deleted,
                Some("0") if whole.place.scope == Scope::Class => Definition::Pure,
                _ => Definition::None,
            },
            returns_pointer: result
                .iter()
                .rfind(|&&at| !QUALIFIERS.contains(&stream.word(at)))
                .is_some_and(|&at| matches!(stream.word(at), "*" | "&" | "&&")),
            result: (is_spelled && !result.is_empty()).then(|| stream.spell(result)),
            has_trailing_result: trailing.is_some(),
            is_special,
            is_virtual: declaration.has("virtual") || in_tail(&["override", "final"]).is_some(),
            has_this: whole.place.scope == Scope::Class && !is_static && !has_explicit_this,
            may_follow_declaration: is_template
                && (whole.place.scope == Scope::Namespace || declaration.has("friend"))
                && is_repeated(),
            trailing_attributes: attributes
                .map(|at| at..stream.after(at + 1))
                .map(|tokens| (tokens.clone(), stream.spell(tokens)))
                .collect(),
            declaration,
            name,
            signature,
        })
    }
}

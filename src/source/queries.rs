//! What the rewriter may ask about a subject beyond its model: how the rest of the unit uses it, and what its types are.
//!
//! A question whose answer decides what a program does goes to libclang, unless the tokens settle it. One that only
//! saves work, or words a warning, is answered from where a name occurs.

use super::ast::Passing;
use super::model::{Alias, Class, Definition, Function, Name, Object, Parameter, Scope, Spot, Storage, Subject};
use super::occurrences::within;
use super::skeleton::Skeleton;
use super::{Subjects, Suits};
use crate::syntax::lexer::Kind;
use crate::syntax::literal::unquote;
use std::ops::Range;
use std::rc::Rc;

impl Subjects<'_> {
    /// Each `thread_local`, a token before which its declaration takes a GNU attribute, and whether the keyword is all that
    /// makes a local variable static.
    pub fn thread_local_keywords(&self) -> Vec<(usize, usize, bool)> {
        let stream = self.stream;
        let implies_static = |keyword: usize| {
            let start = self.tokens.start_of(keyword).unwrap_or(keyword);
            let mut words =
                stream.siblings(start).map(|at| stream.word(at)).take_while(|word| !matches!(*word, ";" | "="));
            self.is_in_block(keyword) && !words.any(|word| matches!(word, "static" | "extern"))
        };
        // C has no such keyword before C23, and there only `static` or `extern` can give a local one.
        let is_keyword = |&&at: &&usize| stream.language().cxx || stream.is(at + 1, Kind::Name);
        let keywords =
            ["thread_local", "_Thread_local", "__thread"].into_iter().flat_map(|keyword| stream.occurrences(keyword));
        // After the `}` of a class, an attribute would be that class's.
        let anchor = |keyword: usize| self.class_before(&(keyword..keyword)).map_or(keyword, |after_key| after_key - 1);
        keywords.filter(is_keyword).map(|&keyword| (keyword, anchor(keyword), implies_static(keyword))).collect()
    }

    fn is_in_block(&self, token: usize) -> bool {
        self.tokens.scope_at(token) == Some(Scope::Block)
    }

    /// Whether the unit has the name anywhere else.
    pub fn is_mentioned(&self, name: usize) -> bool {
        self.stream.namesakes(name).len() > 1
    }

    /// Whether the name of a class occurs after the class, of which the token is a member.
    pub fn is_used_outside(&self, class: &str, member: usize) -> bool {
        let end = self.stream.parent(member).map_or(member, |open| self.stream.after(open));
        self.stream.occurrences(class).last().is_some_and(|&last| last >= end)
    }

    /// Whether some function's body has the name. With `in_main_file`, only that file's count.
    pub fn is_mentioned_in_code(&self, name: &Name, in_main_file: bool) -> bool {
        let stream = self.stream;
        let counts = |&at: &usize| !in_main_file || stream.file_of(at) == stream.file_of(stream.len() - 1);
        stream.namesakes(name.token).iter().any(|at| counts(at) && self.is_in_block(*at))
    }

    /// Whether the name has been declared with `word` in the declaration, and has been used since.
    pub fn is_used_since_declared(&self, name: &Name, word: &str) -> bool {
        let stream = self.stream;
        let has_word = |at: usize| {
            (self.tokens.start_of(at).unwrap_or(at)..stream.after(at + 1)).any(|one| stream.word(one) == word)
        };
        let mut earlier = within(stream.namesakes(name.token), &(0..name.token)).iter().copied();
        earlier.any(|at| !self.is_in_block(at) && has_word(at)) && earlier.next().is_some()
    }

    /// Whether the unit may define a static member outside its class, as in `T S<T>::name = …`.
    pub fn may_be_defined_outside(&self, member: &Name) -> bool {
        let stream = self.stream;
        stream.namesakes(member.token).iter().any(|&at| stream.word_before(at) == "::" && !self.is_in_block(at))
    }

    /// Whether the unit is the interface of a C++ module, which cannot export a name with internal linkage.
    pub fn is_module(&self) -> bool {
        self.stream.occurrences("module").iter().any(|&at| self.stream.word_before(at) == "export")
    }

    /// Whether a token is in a lambda, and a name there may be a constant of a function around that.
    pub fn may_be_outer_constant(&self, name: &str, token: usize) -> bool {
        let stream = self.stream;
        let is_constant = |&at: &usize| {
            matches!(stream.word(at + 1), "=" | "{")
                && stream
                    .parent(at)
                    .is_some_and(|open| stream.after(open) > token && self.may_have_lambda(at..token + 1))
                && self.is_in_block(at)
                && (self.tokens.start_of(at).unwrap_or(at)..at)
                    .any(|at| matches!(stream.word(at), "const" | "constexpr"))
        };
        stream.language().cxx && within(stream.occurrences(name), &(0..token)).iter().rev().any(is_constant)
    }

    /// False only if no lambda starts among these tokens.
    fn may_have_lambda(&self, mut tokens: Range<usize>) -> bool {
        let stream = self.stream;
        let is_subscript = |at: usize| stream.is_identifier(at - 1) || matches!(stream.word(at - 1), "[" | "]");
        tokens.any(|at| stream.word(at) == "[" && !stream.is_specifier(at) && !is_subscript(at))
    }

    /// The uses of a local or a parameter that capture it, in the lambdas among some tokens.
    pub fn captures(&self, name: &Name, scope: Range<usize>) -> Vec<usize> {
        let stream = self.stream;
        let last = within(stream.namesakes(name.token), &scope).last().filter(|_| !name.identifier.is_empty());
        let last = last.filter(|&&last| self.may_have_lambda(name.token..last));
        let Some(tree) = last.and_then(|&last| self.tree(last, "a lambda may capture a variable")) else {
            return Vec::new();
        };
        // In parentheses, the name would mean another type to `decltype` or to a deduced result.
        let is_alone = |at: usize| {
            stream.word(at - 2) == "decltype" || (stream.word(at - 1) == "return" && stream.word(at + 1) == ";")
        };
        let mut uses = tree.captures(name.token, scope);
        uses.retain(|&at| !is_alone(at));
        uses
    }

    /// The tokens from a local to the end of its block, or further.
    pub fn scope_of(&self, local: &Name) -> Range<usize> {
        let open = self.stream.enclosing(local.token).find(|&open| self.stream.word(open) == "{");
        local.token..open.map_or(local.token, |open| self.stream.after(open))
    }

    pub fn is_reference(&self, name: &Name) -> bool {
        self.tree(name.token, "a type may be a reference").is_some_and(|tree| tree.is_reference(name.token))
    }

    pub fn is_const(&self, name: &Name) -> bool {
        self.tree(name.token, "a type may be const").is_none_or(|tree| tree.is_const(name.token))
    }

    /// An overrider need not say that it is virtual.
    pub fn is_virtual(&self, function: &Function) -> bool {
        let token = function.name.token;
        function.is_virtual
            || ((function.has_this || function.name.is_qualified)
                && self.tree(token, "a function may be virtual").is_some_and(|tree| tree.is_virtual(token)))
    }

    /// Whether the unit may name one of clang's attributes. The name of a directive that starts so does not count.
    pub fn has_attribute_anywhere(&self, name: &str) -> bool {
        let stream = self.stream;
        (0..stream.len())
            .any(|at| stream.word(at).trim_matches('_') == name && stream.word(at.saturating_sub(2)) != "convention")
    }

    /// Where a GNU attribute is for the type that an alias names.
    pub fn place_of_type_attribute(&self, alias: &Alias) -> Spot {
        match self.stream.word_before(alias.name.token) {
            "using" => Spot::Before(self.stream.find(alias.name.token, &["="])),
            _ => Spot::Before(alias.declaration.last),
        }
    }

    /// The `*` of `using Name = T *;` or `typedef T *Name;`.
    pub fn star_of(&self, alias: &Alias) -> Option<usize> {
        let end = if self.stream.word_before(alias.name.token) == "using" {
            alias.declaration.last
        } else {
            alias.name.token
        };
        (self.stream.word_before(end) == "*").then(|| end - 1)
    }

    /// The `return` of each `return f(…);` among some tokens, those of lambdas aside.
    pub fn returned_calls(&self, tokens: Range<usize>) -> Vec<usize> {
        self.tree(tokens.start, "a call looks like a cast").map_or_else(Vec::new, |tree| tree.returned_calls(tokens))
    }

    /// For each parameter of a function, and then for its result. Unless the unit `is_whole`, the answer must not
    /// depend on what follows, and a class template counts as one that can be instantiated.
    pub fn passing(&self, function: &Function, is_whole: bool) -> Vec<Passing> {
        let (token, reason) = (function.name.token, "the ABI may split a parameter of a prototype");
        let passing = self.tree(token, reason).map_or_else(Vec::new, |tree| tree.passing(token, is_whole));
        if !passing.contains(&Passing::Unknown)
            || !self.stream.language().cxx
            || !is_whole
            || function.declaration.is_in_template()
        {
            return passing;
        }
        // It may be a call that instantiates the class.
        self.wider_tree(token, reason).map_or(passing, |tree| tree.passing(token, is_whole))
    }

    /// The text of a parameter before the place of its name, and from there on.
    pub fn spell_parameter(&self, parameter: &Parameter) -> (String, String) {
        let spell = |tokens| self.stream.spell_without_specifiers(tokens);
        (spell(parameter.tokens.start..parameter.name.token), spell(parameter.name.token..parameter.tokens.end))
    }

    /// The features that each function which has this name in its body is compiled for. `None` if one has no `target`.
    pub fn targets_of_callers(&self, name: &Name) -> Option<Vec<String>> {
        let stream = self.stream;
        let features = |&call: &usize| {
            let is_block = |&open: &usize| stream.word(open) == "{" && self.tokens.scope_of(open) == Some(Scope::Block);
            let body = stream.enclosing(call).filter(is_block).last()?;
            let mut names = stream.attribute_names(self.tokens.start_of(body)?..body);
            let target = names.find(|&at| stream.name(at).trim_matches('_') == "target")?;
            let text: Vec<_> = stream.siblings(target + 2).flat_map(|at| unquote(stream.bytes(at))).collect();
            Some(String::from_utf8_lossy(&text).into_owned())
        };
        stream.namesakes(name.token).iter().filter(|&&at| self.is_in_block(at)).map(features).collect()
    }

    /// The other declarations of a function.
    pub fn redeclarations(&self, function: &Function) -> Vec<Rc<Function>> {
        let (stream, own) = (self.stream, function.name.token);
        let may_declare = |&at: &usize| {
            at != own
                && stream.parent(at).is_none_or(|open| stream.word(open) == "{")
                && !self.is_in_block(at)
                && (stream.word(own) == "operator" || matches!(stream.word(stream.skip_attributes(at + 1)), "(" | "<"))
                && (stream.word(own) != "operator" || stream.word(at + 1) == stream.word(own + 1))
                && !matches!(stream.word_before(stream.qualified_start(at)), "=" | "." | "->" | "using" | ":")
                && (function.name.is_qualified
                    || stream.word_before(at) == "::"
                    || self.scope_names(at) == self.scope_names(own))
        };
        let mut others = Vec::new();
        for at in stream.namesakes(own).iter().copied().filter(may_declare) {
            let Ok(Skeleton::Declared(declaration, chosen)) = self.skeleton(&(at..at), Suits::Function) else {
                continue;
            };
            let declarator = &declaration.declarators[chosen.start];
            if declarator.name == at && declarator.function.is_some() {
                let other = self.describe_function(&declaration, chosen.start, &(at..at));
                others.extend(self.is_same_function(function, &other).then_some(other));
            }
        }
        others
    }

    /// The heads of the namespaces and classes around a token. An inline namespace and `extern "C"` are no scopes.
    fn scope_names(&self, token: usize) -> Vec<String> {
        let stream = self.stream;
        let mut names = Vec::new();
        for open in stream.enclosing(token) {
            let start = self.tokens.start_of(open).unwrap_or(open);
            match self.tokens.scope_of(open) {
                Some(Scope::Namespace) if stream.word(stream.skip_pragmas(start)) != "namespace" => {}
                Some(Scope::Namespace) => {
                    let head: Vec<_> = stream.plain_siblings(stream.skip_pragmas(start) + 1..open).collect();
                    names.extend(
                        head.into_iter().rev().filter(|&at| stream.is_identifier(at)).map(|at| stream.name(at).into()),
                    );
                }
                _ => names.push(open.to_string()),
            }
        }
        names
    }

    fn is_same_function(&self, one: &Function, other: &Function) -> bool {
        let stream = self.stream;
        let spelling = |function: &Function| {
            let without_name = |parameter: &Parameter| {
                let own = stream.plain_siblings(parameter.tokens.clone());
                stream.spell(own.filter(|&at| at != parameter.name.token).flat_map(|at| at..stream.after(at)))
            };
            let parameters: Vec<_> = function.signature.parameters.iter().map(without_name).collect();
            (parameters, function.result.clone())
        };
        let is_marked = |function: &Function| {
            let start = self.tokens.start_of(function.name.token).unwrap_or(function.name.token);
            !within(&self.runs, &(start..function.name.token + 2)).is_empty()
        };
        let is_simple = |function: &Function| {
            !function.has_this && !function.declaration.is_template() && !function.name.is_qualified
        };
        let has_body = |function: &Function| function.definition == Definition::Body;
        if one.signature.parameters.len() != other.signature.parameters.len() || (has_body(one) && has_body(other)) {
            return false;
        }
        // Clang tells overloads apart by this attribute too.
        let is_conditional =
            |function: &Function| function.trailing_attributes.iter().any(|one| one.1.contains("enable_if"));
        if is_conditional(one) != is_conditional(other) {
            return false;
        }
        let is_alike = spelling(one) == spelling(other);
        if is_alike && is_simple(one) && is_simple(other) {
            return true;
        }
        // Each then gets a body. If they are one function all the same, clang refuses the second.
        if !is_alike && is_marked(other) && !has_body(one) && !has_body(other) {
            return false;
        }
        let tree = self.tree(one.name.token, "a pseudo-intrinsic may be declared twice");
        tree.is_some_and(|tree| tree.is_same_function(one.name.token, other.name.token))
    }

    /// Whether a class itself declares a member function of this name.
    pub fn declares_method(&self, class: &Class, name: &str) -> bool {
        let stream = self.stream;
        let is_declared = |&at: &usize| stream.parent(at) == class.body && stream.word(at + 1) == "(";
        stream.occurrences(name).iter().any(is_declared)
    }

    /// The first parameter of a function template, if it is a type: its name, or the place for one.
    pub fn first_type_parameter(&self, function: &Function) -> Option<Result<String, Spot>> {
        let stream = self.stream;
        // In `template <class T> template <class Name> void S<T>::f()`, the last list is the function's own.
        let opens_list = |&at: &usize| {
            stream.word(at) == "template" && stream.word(at + 1) == "<" && !matches!(stream.word_before(at), "<" | ",")
        };
        let key = (function.head.start..function.declaration.specifiers).rfind(opens_list)? + 2;
        let ends = |at: usize| matches!(stream.word(at), "," | "=" | ">");
        match stream.word(key) {
            "class" | "typename" if ends(key + 1) => Some(Err(Spot::After(key))),
            "class" | "typename" if stream.is_identifier(key + 1) && ends(key + 2) => Some(Ok(stream.spell([key + 1]))),
            _ => None,
        }
    }

    /// The first field of a class that can take an annotation.
    pub fn first_field(&self, class: &Class) -> Option<Object> {
        let stream = self.stream;
        let may_be_name = |&at: &usize| {
            stream.is_identifier(at)
                && matches!(stream.word(stream.skip_attributes(at + 1)), ";" | "=" | "[" | "{" | ",")
        };
        stream.siblings(class.body? + 1).filter(may_be_name).find_map(|at| {
            match self.of(&(at..at), Suits::Object).ok()?.pop()? {
                Subject::Object(field)
                    if field.name.token == at && matches!(field.storage, Storage::Field { is_bit_field: false }) =>
                {
                    Some(field)
                }
                _ => None,
            }
        })
    }

    /// The symbols of the function or variable with this name. None for a template.
    pub fn symbols(&self, name: usize) -> Vec<String> {
        self.tree(name, "a directive did not arrive").map_or_else(Vec::new, |tree| tree.symbols(name))
    }

    /// For each field, by the token of its name, the tokens that name it in expressions.
    pub fn references_to(&self, fields: &[usize]) -> Vec<Vec<usize>> {
        let tree = fields.first().and_then(|&first| self.parse(first, "a field is audited", |_| true));
        let references = |&field: &usize| {
            let uses = self.stream.namesakes(field).iter();
            uses.flat_map(|&at| tree.iter().flat_map(move |tree| tree.references(field, at..at + 1))).collect()
        };
        fields.iter().map(references).collect()
    }
}

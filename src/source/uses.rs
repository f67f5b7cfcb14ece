//! Finds the declarations that have a decorated type.
//!
//! Tokens settle it for an alias whose name the unit declares only once: each other occurrence is then that alias.
#![allow(non_upper_case_globals)]

use super::ast::{Node, Role, Tree, call_operator};
use super::casts::{self, Cast};
use super::keywords::{CLASS_KEYS, QUALIFIERS, STORAGE, TYPE_OPERATORS};
use super::model::{Scope, Subject};
use super::occurrences::within;
use super::skeleton::{Owner, Skeleton};
use super::{Reader, Stream, Subjects, Suits};
use clang_sys::{CXCursor_LambdaExpr, CXCursor_OverloadedDeclRef, CXCursor_TemplateRef, CXCursor_TypeRef};
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

/// A type that has directives.
pub struct Decorated {
    /// Its name, or the `struct` of a class without one.
    pub token: usize,
    pub is_alias: bool,
    /// Whether the IR shows its automatic variables and its fields, and its directives need nothing else.
    pub is_seen_in_ir: bool,
}

/// A declaration that has a decorated type: for a function, as its result. Types are named by their tokens.
pub struct Use {
    pub token: usize,
    pub subject: Subject,
    /// The type that it names, or for an alias that is declared again, its first declaration.
    pub named: Option<usize>,
    /// The class that its type is, or is an array of.
    pub class: Option<usize>,
    pub spelling: Option<Spelling>,
}

/// How a type is written: `scope::last<arguments>`, or `decltype(…)`.
pub struct Spelling {
    /// Up to the arguments.
    pub head: String,
    pub last: String,
    pub arguments: String,
}

/// What libclang says of the uses of some types.
struct Search<'t, 's> {
    tree: &'t Tree<'s>,
    /// The decorated types and their aliases, each with what a use of it counts as.
    known: HashMap<usize, usize>,
    /// The names in using-declarations, with the tokens of what they name.
    imports: Vec<(usize, usize)>,
}

impl Stream {
    fn skip_qualifiers(&self, mut at: usize) -> usize {
        loop {
            at = self.skip_attributes(at);
            if !QUALIFIERS.contains(&self.word(at)) {
                return at;
            }
            at += 1;
        }
    }

    /// The name of the type that ends just before a token, qualifiers aside, and the last part of that name.
    fn type_before(&self, mut end: usize) -> Option<(Range<usize>, usize)> {
        loop {
            end = self.rewind_attributes(end);
            if !QUALIFIERS.contains(&self.word_before(end)) && !STORAGE.contains(&self.word_before(end)) {
                break;
            }
            end -= 1;
        }
        let last = match self.word_before(end) {
            ")" => {
                self.partner(end - 1)?.checked_sub(1).filter(|&keyword| TYPE_OPERATORS.contains(&self.word(keyword)))?
            }
            _ => Some(self.scope_start(end)).filter(|&name| name < end)?,
        };
        Some((self.qualified_start(last)..end, last))
    }
}

impl Subjects<'_> {
    /// In the order of the text. An alias of a decorated type is among them, and so are its own uses.
    pub fn uses(&self, types: &[Decorated]) -> (Vec<Use>, Vec<Cast>) {
        let mut found = Vec::new();
        for decorated in types {
            match self.uses_by_tokens(decorated) {
                Some(uses) if self.reader == Reader::Tokens || uses.is_empty() => found.extend(uses),
                _ => return self.uses_by_tree(types, decorated.token),
            }
        }
        found.sort_by_key(|one| one.token);
        (found, Vec::new())
    }

    /// The places that name a member alias through a template's parameter, which only an instantiation resolves.
    pub fn dependent_uses(&self, alias: usize) -> Vec<usize> {
        let stream = self.stream;
        let is_dependent = |&at: &usize| {
            stream.word_before(at) == "::" && stream.word_before(stream.qualified_start(at)) == "typename"
        };
        stream.namesakes(alias).iter().copied().filter(is_dependent).collect()
    }

    /// The text up to the name of each `using scope::alias;`, with the `;`.
    pub fn using_declarations(&self, alias: usize) -> Vec<(String, usize)> {
        let stream = self.stream;
        let later = stream.namesakes(alias).iter().filter(|&&at| at > alias && stream.word(at + 1) == ";");
        let starts =
            later.map(|&at| (stream.qualified_start(at) - 1, at)).filter(|&(start, _)| stream.word(start) == "using");
        starts.map(|(start, at)| (stream.spell(start..at + 1), at + 1)).collect()
    }

    fn uses_by_tokens(&self, decorated: &Decorated) -> Option<Vec<Use>> {
        let (stream, own) = (self.stream, decorated.token);
        let mut others = stream.namesakes(own).iter().copied().filter(|&at| at != own);
        if !stream.is_identifier(own) {
            return None;
        }
        if !decorated.is_alias {
            let body = stream.find(own, &["{"]);
            let is_automatic = |at: usize| {
                let start = self.tokens.start_of(at).filter(|_| self.tokens.scope_at(at) == Some(Scope::Block));
                start.is_some_and(|start| {
                    !(start..at)
                        .any(|at| matches!(stream.word(at), "static" | "extern" | "thread_local" | "typedef" | "using"))
                })
            };
            let is_seen = |at: usize| {
                decorated.is_seen_in_ir && (stream.enclosing(at).any(|open| open == body) || is_automatic(at))
            };
            let declares_nothing = stream.word(stream.skip_attributes(stream.after(body))) == ";";
            return (declares_nothing && others.all(is_seen)).then(Vec::new);
        }
        let mut uses = Vec::new();
        for at in others {
            if self.tokens.scope_at(own) != Some(Scope::Namespace) || stream.has_imports() {
                return None;
            }
            uses.extend(self.uses_at(at, own)?);
        }
        Some(uses)
    }

    /// The declarators whose type is the name at `at`, if that certainly is a type's, and declares no other.
    fn uses_at(&self, at: usize, alias: usize) -> Option<Vec<Use>> {
        let stream = self.stream;
        let (start, end) = (stream.qualified_start(at), stream.qualified_name(at).filter(|name| name.last == at)?.end);
        let (next, before) = (stream.skip_qualifiers(end), stream.word_before(stream.rewind_attributes(start)));
        if CLASS_KEYS.contains(&before) || matches!(before, "typename" | "->" | "." | "template" | "=") {
            return None;
        }
        let skeleton = match stream.word(next) {
            // A later declarator may still have the type itself, as in `T *p, q;`.
            "*" | "&" | "&&" if stream.word(stream.find(next, &[",", ";", "{"])) != "," => return Some(Vec::new()),
            "*" | "&" | "&&" | "," | ")" => {
                self.tokens.parameter(stream.parent(at).filter(|&open| stream.word(open) == "(")?, at)?
            }
            _ if stream.is_identifier(next) => {
                self.tokens.read(start..start, Suits::Either).or_else(|| self.tokens.read(next..next, Suits::Either))?
            }
            _ => return None,
        };
        let skeleton = match skeleton {
            Skeleton::Declared(declaration, _) if declaration.is_alias => return None,
            Skeleton::Declared(declaration, _) => {
                let all = 0..declaration.declarators.len();
                Skeleton::Declared(declaration, all)
            }
            Skeleton::Parameter(..) => skeleton,
            _ => return None,
        };
        let mut uses = Vec::new();
        for (token, subject, written) in self.with_types(&skeleton) {
            let (tokens, last) = written?;
            if last != at {
                return None;
            }
            let spelling = Some(self.spelling(tokens, last));
            uses.extend(self.is_direct(&subject).then_some(Use {
                token,
                subject,
                named: Some(alias),
                class: None,
                spelling,
            }));
        }
        Some(uses)
    }

    fn spelling(&self, tokens: Range<usize>, last: usize) -> Spelling {
        let stream = self.stream;
        let (head, arguments) = (stream.spell(tokens.start..last + 1), stream.spell(last + 1..tokens.end));
        Spelling { head, last: stream.name(last).into(), arguments }
    }

    /// Whether a declarator leaves its type as it is, or makes an array of it that does not decay.
    fn is_direct(&self, subject: &Subject) -> bool {
        let stream = self.stream;
        match subject {
            Subject::Parameter(signature, index, _) => {
                let name = &signature.parameters[*index].name;
                let next = stream.skip_attributes(name.token + usize::from(!name.identifier.is_empty()));
                stream.nearest_operator(name.token).is_none() && !matches!(stream.word(next), "[" | "(")
            }
            Subject::Function(function) => {
                function.has_trailing_result || stream.nearest_operator(function.name.token).is_none()
            }
            Subject::Object(object) => stream.nearest_operator(object.name.token).is_none(),
            Subject::Alias(alias) => {
                let next = stream.word(stream.skip_attributes(alias.name.token + 1));
                stream.nearest_operator(alias.name.token).is_none() && next != "("
            }
            _ => true,
        }
    }

    /// The subjects of a skeleton, each with the token of its name and with the name of its type.
    #[allow(clippy::type_complexity)]
    fn with_types(&self, skeleton: &Skeleton) -> Vec<(usize, Subject, Option<(Range<usize>, usize)>)> {
        let stream = self.stream;
        let before = |name: usize| stream.type_before(stream.declarator_start(name));
        let places: Vec<_> = match skeleton {
            Skeleton::Parameter(owner, index) => {
                let signature = match owner {
                    Owner::Closure(signature) => Some(signature),
                    Owner::Function(declaration, own) => declaration.declarators[*own].function.as_ref(),
                };
                Vec::from_iter(signature.map(|one| one.parameters[*index].name).map(|name| (name, before(name))))
            }
            Skeleton::Declared(declaration, chosen) => {
                let one = |declarator: &super::skeleton::Declarator| {
                    let tail = declarator.function.as_ref().map(|_| self.tail(declarator, declaration.place.start));
                    let written = match tail.and_then(|tail| self.trailing_type(tail)) {
                        Some(trailing) => stream.type_before(trailing.end),
                        None if stream.word_before(declarator.name) == "using" => {
                            let aliased = stream.plain_siblings(stream.find(declarator.name, &["="])..stream.len());
                            aliased
                                .into_iter()
                                .find(|&at| matches!(stream.word(at), ";" | "["))
                                .and_then(|end| stream.type_before(end))
                        }
                        None => before(declaration.declarators[0].name),
                    };
                    (declarator.name, written)
                };
                declaration.declarators[chosen.clone()].iter().map(one).collect()
            }
            &Skeleton::Closure(body) => {
                let head =
                    stream.earlier_siblings(body).take_while(|&at| stream.word(at) != "[" || stream.is_specifier(at));
                let start = head.last().unwrap_or(body);
                vec![(start - 1, self.trailing_type(start..body).and_then(|trailing| stream.type_before(trailing.end)))]
            }
            _ => Vec::new(),
        };
        let subjects = self.describe(skeleton, &(0..0));
        places.into_iter().zip(subjects).map(|((name, written), subject)| (name, subject, written)).collect()
    }

    /// The names of some types and of all that may be their aliases, wherever they occur.
    fn mentions(&self, types: &[Decorated]) -> Vec<usize> {
        let stream = self.stream;
        let mut pending: Vec<_> = types.iter().map(|one| one.token).collect();
        let mut all = BTreeSet::new();
        while let Some(name) = pending.pop() {
            let namesakes =
                if stream.is_identifier(name) { stream.namesakes(name) } else { std::slice::from_ref(&name) };
            for &at in namesakes.iter().filter(|&&at| all.insert(at)) {
                let head = stream.earlier_siblings(at).take_while(|&at| !matches!(stream.word(at), ";" | "{"));
                match head.take(64).find(|&at| matches!(stream.word(at), "using" | "typedef")) {
                    Some(keyword) if stream.word(keyword) == "using" => pending.push(keyword + 1),
                    Some(_) => pending.extend(
                        stream
                            .siblings(at)
                            .take_while(|&at| stream.word(at) != ";")
                            .filter(|&at| stream.is_identifier(at)),
                    ),
                    None => {}
                }
            }
        }
        all.into_iter().collect()
    }

    fn uses_by_tree(&self, types: &[Decorated], cause: usize) -> (Vec<Use>, Vec<Cast>) {
        let (stream, mentions) = (self.stream, self.mentions(types));
        // A class can be the type of an `auto` in a body that does not name it.
        let first_class = types.iter().filter(|one| !one.is_alias).map(|one| one.token).min().unwrap_or(usize::MAX);
        let matters = |body: &Range<usize>| {
            !within(&mentions, body).is_empty() || (body.start > first_class && !stream.segment(body.start).is_system)
        };
        let reason = format!("the decorated type '{}' is used", stream.name(cause));
        let Some(tree) = self.parse(cause, &reason, matters) else { return Default::default() };
        let known = types.iter().map(|one| (one.token, one.token)).collect();
        let mut search = Search { tree: &tree, known, imports: Vec::new() };
        let (mut found, mut seen) = (Vec::<Use>::new(), BTreeSet::new());
        for node in tree.descendants(mentions.first().map_or(0, |first| first.saturating_sub(1))..stream.len()) {
            if node.cursor.kind() == CXCursor_OverloadedDeclRef
                && stream.word_before(stream.qualified_start(node.name)) == "using"
            {
                search.imports.extend(node.cursor.first_overload().map(|target| (node.name, tree.token_of(&target))));
            } else if matches!(node.role, Role::Function | Role::Closure | Role::Parameter | Role::Object | Role::Alias)
                && seen.insert(node.name)
            {
                found.extend(self.use_by_tree(node, &mut search, types));
            }
        }
        let alias_of = |node: &Node| {
            let target = matches!(node.cursor.kind(), CXCursor_TypeRef | CXCursor_TemplateRef)
                .then(|| node.cursor.target())??;
            search
                .type_at(tree.token_of(&target))
                .filter(|&named| types.iter().all(|one| one.token != named || one.is_alias))
        };
        (found, casts::find(&tree, &mentions, alias_of))
    }

    fn use_by_tree(&self, node: &Node, search: &mut Search, types: &[Decorated]) -> Option<Use> {
        let (stream, tree) = (self.stream, search.tree);
        let is_lambda = node.cursor.kind() == CXCursor_LambdaExpr;
        let ty = match node.role {
            Role::Closure => call_operator(&node.cursor).filter(|_| is_lambda)?.result_type(),
            Role::Function => node.cursor.result_type(),
            _ => node.cursor.ty(),
        };
        let class = ty.class().and_then(|class| {
            // An explicit specialisation is a class of its own. Any other instantiation has its template's directives.
            let start = stream.token_at(class.extent().start);
            let is_specialised = [0, 1, 2].map(|ahead| stream.word(start + ahead)) == ["template", "<", ">"];
            let template = class.template().and_then(|template| template.target()).filter(|_| !is_specialised);
            [Some(class), template].into_iter().flatten().find_map(|one| search.type_at(tree.token_of(&one)))
        });
        let is_reference = |child: &&Node| matches!(child.cursor.kind(), CXCursor_TypeRef | CXCursor_TemplateRef);
        let references: Vec<_> = tree.children(node).iter().filter(is_reference).collect();
        let target = |reference: &Node| search.type_at(tree.token_of(&reference.cursor.target()?));
        let first = node.cursor.first_declaration().map(|first| tree.token_of(&first));
        let redeclared = first
            .filter(|&first| node.role == Role::Alias && first != node.name)
            .and_then(|first| search.type_at(first));
        let is_imported = || search.imports.iter().any(|&(_, target)| search.type_at(target).is_some());
        if class.or(redeclared).is_none() && references.iter().all(|one| target(one).is_none()) && !is_imported() {
            return None;
        }

        let at = if is_lambda { stream.after(node.tokens.start) } else { node.name };
        let (token, subject, written) = self.with_types(&tree.read(at..at).ok()?).pop()?;
        let named = match written.as_ref().map(|(_, last)| (*last, references.iter().find(|one| one.name == *last))) {
            _ if !self.is_direct(&subject) => None,
            Some((_, Some(reference))) => target(reference),
            Some((last, None)) => search.imported(last),
            // A comparison among the arguments hides where they start.
            None => references
                .first()
                .filter(|first| stream.word(first.name + 1) == "<")
                .filter(|_| stream.word_before(stream.declarator_start(token)) == ">")
                .and_then(|first| target(first)),
        };
        let is_alias = |named: &usize| types.iter().all(|one| one.token != *named || one.is_alias);
        let named = redeclared.or(named).filter(|named| is_alias(named) || ty.class().is_none());
        if node.role == Role::Alias {
            // An alias of a class that depends on a template's parameters is that class.
            search.known.entry(token).or_insert(named.map(|named| if is_alias(&named) { token } else { named })?);
            named.filter(is_alias)?;
        }
        let spelling = written.map(|(tokens, last)| self.spelling(tokens, last));
        named.or(class).map(|_| Use { token, subject, named, class, spelling })
    }
}

impl Search<'_, '_> {
    /// The decorated type that is declared at a token. libclang puts an alias template at its `using`.
    fn type_at(&self, token: usize) -> Option<usize> {
        self.known.get(&(token + usize::from(self.tree.stream.word(token) == "using"))).copied()
    }

    /// The decorated type that a using-declaration has brought to a name. libclang gives such a name no reference.
    fn imported(&self, name: usize) -> Option<usize> {
        let stream = self.tree.stream;
        let mut earlier = self.imports.iter().rev().filter(|&&(at, _)| stream.bytes(at) == stream.bytes(name));
        let is_around = |at: usize| stream.parent(at).is_none_or(|open| stream.after(open) > name);
        let is_qualified = stream.word_before(name) == "::";
        let import = earlier.clone().find(|&&(at, _)| !is_qualified && is_around(at)).or_else(|| earlier.next())?;
        self.type_at(import.1).filter(|_| stream.word_before(stream.qualified_start(name)) != "typename")
    }
}

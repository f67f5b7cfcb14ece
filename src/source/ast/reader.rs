//! Reads a subject from libclang's tree, by where the specifier would stand in it.

use super::{Node, Role, Tree};
use crate::source::keywords::{CLASS_KEYS, SIMPLE_STATEMENTS, STORAGE};
use crate::source::skeleton::*;
use crate::source::tokens::TokenReader;
use clang_sys::*;
use std::ops::Range;
use std::rc::Rc;

const NO_SUBJECT: &str = "an attribute cannot stand here";
const NO_FUNCTION: &str = "an attribute in parentheses must stand on a parameter of a function or a lambda";

/// The nodes from the root down to one.
type Path<'p, 't> = &'p [&'t Node];

fn is_declarator(node: &Node) -> bool {
    matches!(node.role, Role::Function | Role::Object | Role::Alias)
}

/// Whether a node is the class in `[[run]] struct { … } name;`.
fn defines_type(node: &Node, run: &Range<usize>) -> bool {
    matches!(node.role, Role::Class | Role::Enum) && run.end <= node.tokens.start
}

impl<'s> Tree<'s> {
    /// The subject of the specifiers at `run`. An empty run stands just before a declared name.
    pub fn read(&self, run: Range<usize>) -> Result<Skeleton, Misplaced> {
        let stream = self.stream;
        let (first, next) = (stream.rewind_attributes(run.start), stream.skip_attributes(run.end));
        let mut path = vec![&self.root];
        while let Some(child) = self.child_at(path[path.len() - 1], &run, next) {
            let is_leading = (first..=next).contains(&child.tokens.start);
            if is_leading && self.starts_statement(path[path.len() - 1], child, first) {
                let statement = self.without_prefixes(child);
                match statement.cursor.kind() {
                    CXCursor_NullStmt => return Ok(Skeleton::Other(self.place(&path, first))),
                    CXCursor_DeclStmt => {}
                    _ => return self.statement(statement).map(Skeleton::Statement),
                }
            } else if defines_type(child, &run) && is_declarator(path[path.len() - 1]) {
                break;
            } else if child.tokens.start >= run.end && matches!(child.role, Role::Statement | Role::Expression) {
                // The specifier is before the body of a function, or before an operand.
                if child.cursor.kind() != CXCursor_DeclStmt {
                    break;
                }
            }
            path.push(child);
        }
        let holds = |node: &&Node| match node.role {
            Role::Statement => matches!(node.cursor.kind(), CXCursor_CompoundStmt | CXCursor_DeclStmt),
            role => !matches!(role, Role::Expression | Role::Detail),
        };
        let path = &path[..=path.iter().rposition(holds).unwrap_or(0)];
        self.subject(path, &run, first).map_err(|reason| {
            let outside_parentheses = stream.parent(run.start).is_none_or(|open| stream.word(open) == "{");
            let is_declaration = path.len() > 1 && path[path.len() - 1].cursor.kind() != CXCursor_CompoundStmt;
            let place = (outside_parentheses && is_declaration).then(|| self.place_of_last(path));
            Misplaced { reason: reason.into(), place }
        })
    }

    /// The child that a run is in, just before, or just after.
    fn child_at<'t>(&self, parent: &'t Node, run: &Range<usize>, next: usize) -> Option<&'t Node> {
        let (stream, children) = (self.stream, self.children(parent));
        let reach = stream.skip_attributes(stream.skip_linkage(next)).max(next);
        let before = &children[..children.partition_point(|child| child.tokens.start <= reach)];
        let is_at = |child: &&Node| {
            let is_open = !matches!(stream.word_before(child.tokens.end), ";" | "}");
            let takes_trailing =
                is_open && (is_declarator(child) || matches!(child.role, Role::Parameter | Role::Wrapper));
            run.start < child.tokens.end || (takes_trailing && run.end <= stream.skip_attributes(child.tokens.end))
        };
        // Children overlap where a declaration has several declarators, or defines a class.
        let start = before.last()?.tokens.start;
        let group = before.partition_point(|child| child.tokens.start < start);
        let candidates =
            before[group.saturating_sub(8)..].iter().filter(|child| child.role != Role::Detail).filter(is_at);
        // A coroutine has implicit statements, which come after its body and lie at its first token.
        let rank = |child: &&Node| {
            (defines_type(child, run), child.cursor.kind() != CXCursor_CompoundStmt, child.tokens.len())
        };
        candidates.min_by_key(rank)
    }

    fn starts_statement(&self, parent: &Node, child: &Node, first: usize) -> bool {
        let before = self.stream.word_before(first);
        parent.role == Role::Statement
            && matches!(child.role, Role::Statement | Role::Expression | Role::Closure)
            && self.stream.parent(first).is_some_and(|open| self.stream.word(open) == "{")
            && !(SIMPLE_STATEMENTS.contains(&before) || matches!(before, "case" | "*" | "catch" | "try"))
    }

    /// A statement without its attributes, pragmas and labels.
    fn without_prefixes<'t>(&self, mut node: &'t Node) -> &'t Node {
        loop {
            let has_prefix = match node.cursor.kind() {
                CXCursor_LabelStmt | CXCursor_CaseStmt | CXCursor_DefaultStmt => true,
                CXCursor_UnexposedStmt => self.stream.skip_attributes(node.tokens.start) > node.tokens.start,
                _ => false,
            };
            match self.children(node).last().filter(|_| has_prefix) {
                Some(inner) => node = inner,
                None => return node,
            }
        }
    }

    fn statement(&self, mut node: &Node) -> Result<Range<usize>, Misplaced> {
        // Braces or an `if` around a statement that libclang has no name for could change it: `_Defer` runs at the end
        // of the block that it is in. Its code is that of the statement that it controls.
        while node.cursor.kind() == CXCursor_UnexposedStmt && self.stream.word(node.tokens.start) != "co_return" {
            match self.children(node) {
                [only] if only.tokens.end == node.tokens.end => node = self.without_prefixes(only),
                _ => return Err("umlaut does not know this kind of statement; put the attribute inside it".into()),
            }
        }
        Ok(self.stream.skip_attributes(node.tokens.start)..self.statement_end(node))
    }

    /// The token after a statement, with the `;` that libclang leaves out of most.
    fn statement_end(&self, node: &Node) -> usize {
        let end = node.tokens.end;
        let mut last = node;
        while last.role == Role::Statement && last.cursor.kind() != CXCursor_ReturnStmt {
            if matches!(last.cursor.kind(), CXCursor_CompoundStmt | CXCursor_NullStmt | CXCursor_DeclStmt) {
                return end;
            }
            match self.children(last).iter().rfind(|child| child.tokens.end == end) {
                Some(child) => last = child,
                None => break,
            }
        }
        // Attributes may follow `asm`, and code that has an error may have lost its last tokens.
        let semicolon = self.stream.find(end, &[";"]);
        let is_block = last.cursor.kind() == CXCursor_MSAsmStmt && semicolon > end;
        if self.stream.word(semicolon) == ";" && !is_block { semicolon + 1 } else { end }
    }

    /// The statement whose keyword is at a token.
    pub fn statement_at(&self, keyword: usize) -> Option<Range<usize>> {
        let starts =
            |node: &&Node| node.tokens.start == keyword && matches!(node.role, Role::Statement | Role::Expression);
        let node = self.descendants(keyword..keyword + 1).find(starts)?;
        Some(keyword..self.statement_end(node))
    }

    /// For a run that is in the last node of a path, and in none of its children that could be a subject.
    fn subject(&self, path: Path, run: &Range<usize>, first: usize) -> Result<Skeleton, &'static str> {
        let (stream, node) = (self.stream, path[path.len() - 1]);
        let is_inside = stream.parent(run.start).is_none_or(|open| open >= node.tokens.start) || path.len() == 1;
        let in_braces = is_inside && stream.parent(run.start).is_none_or(|open| stream.word(open) == "{");
        let is_member = in_braces && (path.len() == 1 || stream.parent(run.start).is_some());
        match node.role {
            Role::Namespace | Role::Class if is_member && stream.word(stream.skip_attributes(run.end)) == ";" => {
                Ok(Skeleton::Other(self.place(path, first)))
            }
            Role::Namespace | Role::Class if is_member => Err(UNSEEN),
            Role::Class if CLASS_KEYS.contains(&stream.word_before(first)) => Ok(self.class(path, first - 1)),
            Role::Class => {
                Err("the attribute declares nothing here; on a class it goes after 'struct', 'class' or 'union'")
            }
            Role::Closure => self.closure(node, run),
            Role::Parameter => self.parameter(path, run),
            Role::Statement if node.cursor.kind() == CXCursor_CompoundStmt => Err(UNSEEN),
            Role::Statement | Role::Wrapper => match self.children(node).iter().find(|child| is_declarator(child)) {
                Some(declarator) => self.declared(&[path, &[declarator]].concat(), run),
                None => Ok(Skeleton::Other(self.place_of_last(path))),
            },
            Role::Function | Role::Object | Role::Alias => self.declared(path, run),
            _ if node.cursor.kind() == CXCursor_ObjCIvarDecl => Err(
                "clang offers no way to tell the accesses of an instance variable; put the attribute on a statement",
            ),
            _ => {
                let outermost = path.iter().position(|node| node.role == Role::Enum).unwrap_or(path.len() - 1);
                let holder = path[..outermost].iter().rposition(|node| node.role != Role::OtherDeclaration);
                match self.stream.word(node.name) {
                    _ if holder.is_some_and(|at| path[at].role == Role::Object) && outermost + 1 == path.len() => {
                        Err("an attribute cannot stand on one name of a structured binding; put it before 'auto'")
                    }
                    _ => Ok(Skeleton::Other(self.place_of_last(&path[..=outermost]))),
                }
            }
        }
    }

    /// The place of a declaration that starts at a token and lies in the last node of a path.
    fn place(&self, path: Path, start: usize) -> Place {
        let start = self.stream.skip_pragmas(start);
        let is_scope = |node: &&Node| matches!(node.role, Role::Namespace | Role::Class | Role::Enum | Role::Statement);
        let index = path.iter().rposition(is_scope).unwrap_or(0);
        match path[index].role {
            Role::Class => {
                let open = self.stream.partner(path[index].tokens.end - 1).unwrap_or(start);
                Place { start, scope: Scope::Class, class: Some((open, Rc::new(self.place_of_last(&path[..=index])))) }
            }
            Role::Enum => Place { start, scope: Scope::Enum, class: None },
            Role::Statement => Place { start, scope: Scope::Block, class: None },
            _ => Place { start, scope: Scope::Namespace, class: None },
        }
    }

    /// The place of the declaration that the last node of a path is, or is part of.
    fn place_of_last(&self, mut path: Path) -> Place {
        let stream = self.stream;
        let is_part = |parent: &Node| {
            is_declarator(parent) || parent.role == Role::Wrapper || parent.cursor.kind() == CXCursor_DeclStmt
        };
        while path.len() > 2 && is_part(path[path.len() - 2]) {
            path = &path[..path.len() - 1];
        }
        let Some((node, outer)) = path.split_last().filter(|(_, outer)| !outer.is_empty()) else {
            return Place { start: 0, scope: Scope::Namespace, class: None };
        };
        // In `static struct S { … } s;`, the class and the variable are siblings.
        let siblings = self.children(outer[outer.len() - 1]);
        let earlier = &siblings[..siblings.partition_point(|sibling| sibling.tokens.start < node.tokens.start)];
        let holder = earlier.last().filter(|sibling| is_declarator(sibling) && sibling.tokens.end >= node.tokens.end);
        let mut start = holder.unwrap_or(node).tokens.start;
        loop {
            start = match stream.rewind_attributes(start) {
                at if at >= 2 && stream.skip_linkage(at - 2) == at => at - 2,
                at if STORAGE.contains(&stream.word_before(at)) || stream.word_before(at) == "export" => at - 1,
                at => return self.place(outer, self.outer_header(at)),
            };
        }
    }

    /// libclang starts a member template that is defined outside its class at the last of its `template <…>` headers.
    fn outer_header(&self, start: usize) -> usize {
        let stream = self.stream;
        let (mut first, mut at) = (start, start);
        while stream.word(start) == "template" && at > 0 && !matches!(stream.word_before(at), ";" | "{" | "}") {
            at = stream.partner(at - 1).unwrap_or(at - 1);
            if stream.word(at) == "template" && stream.word(at + 1) == "<" {
                first = at;
            }
        }
        first
    }

    fn class(&self, path: Path, key: usize) -> Skeleton {
        let (stream, node) = (self.stream, path[path.len() - 1]);
        let name = Some(node.name).filter(|&name| name > key && stream.is_identifier(name));
        let body = stream.partner(node.tokens.end - 1).filter(|&open| stream.word(open) == "{");
        Skeleton::Class(Class { place: self.place_of_last(path), key, name, body })
    }

    fn body(&self, function: &Node) -> Option<usize> {
        // A coroutine has implicit statements too.
        let statements = self.children(function).iter().filter(|child| child.role == Role::Statement);
        let body = statements
            .min_by_key(|child| (child.cursor.kind() != CXCursor_CompoundStmt, usize::MAX - child.tokens.len()))?;
        let block = match body.cursor.kind() {
            CXCursor_CompoundStmt => body,
            // A `try` or a coroutine.
            _ => return self.body(body),
        };
        Some(block.tokens.start).filter(|&open| self.stream.word(open) == "{")
    }

    fn closure(&self, node: &Node, run: &Range<usize>) -> Result<Skeleton, &'static str> {
        let is_lambda = node.cursor.kind() == CXCursor_LambdaExpr;
        if is_lambda && run.start < self.stream.after(node.tokens.start) {
            // A capture's initialiser may hold another lambda.
            if (node.tokens.start..run.start).any(|at| self.stream.word(at) == "=" && at > node.tokens.start + 1) {
                return Err(UNSEEN);
            }
            return Err("an attribute cannot stand on a lambda's capture; put it on the captured variable");
        }
        let body =
            self.body(node).ok_or("an attribute cannot stand on a method's declaration; put it on the definition");
        body.map(Skeleton::Closure)
    }

    /// The parameters of a function, without those of the function types in its result.
    pub(super) fn parameters<'t>(&self, function: &'t Node) -> impl Iterator<Item = &'t Node> {
        let is_own = |child: &&Node| child.cursor.owner().is_some_and(|owner| owner.kind() != CXCursor_TranslationUnit);
        self.children(function).iter().filter(|child| child.role == Role::Parameter).filter(is_own)
    }

    fn signature(&self, function: &Node) -> Signature {
        let stream = self.stream;
        let parameter = |node: &Node| {
            let is_named = !node.cursor.name().is_empty();
            let mut start = stream.rewind_attributes(node.tokens.start);
            start -= usize::from(stream.word_before(start) == "this");
            let name = if is_named { node.name } else { stream.rewind_attributes(node.name) };
            Parameter { start: stream.rewind_attributes(start), name, is_named }
        };
        Signature { parameters: self.parameters(function).map(parameter).collect(), body: self.body(function) }
    }

    fn parameter(&self, path: Path, run: &Range<usize>) -> Result<Skeleton, &'static str> {
        let [outer @ .., function, node] = path else { return Err(NO_FUNCTION) };
        if (node.name..run.start).any(|at| self.stream.word(at) == "=") {
            return Err(NO_SUBJECT);
        }
        let index = self.parameters(function).position(|own| own.name == node.name).ok_or(NO_FUNCTION)?;
        let owner = match function.role {
            Role::Closure if self.body(function).is_some() => Owner::Closure(self.signature(function)),
            Role::Function => {
                let declaration = self.declaration(&[outer, &[*function]].concat());
                let own =
                    declaration.declarators.iter().position(|one| one.name == function.name).ok_or(NO_FUNCTION)?;
                Owner::Function(declaration.into(), own)
            }
            _ => return Err(NO_FUNCTION),
        };
        Ok(Skeleton::Parameter(owner, index))
    }

    fn declared(&self, path: Path, run: &Range<usize>) -> Result<Skeleton, &'static str> {
        let declaration = self.declaration(path);
        let open = self.stream.parent(run.start).filter(|&open| open >= declaration.place.start);
        if open.is_some_and(|open| self.stream.word(open) == "[" && declaration.declarators[0].name == open) {
            return Err("an attribute cannot stand on one name of a structured binding; put it before 'auto'");
        }
        let is_around_name =
            |open: usize| declaration.declarators.iter().any(|one| (open..self.stream.after(open)).contains(&one.name));
        match open {
            Some(open) if self.stream.word(open) == "{" => Err(UNSEEN),
            Some(open) if !is_around_name(open) => Err(NO_FUNCTION),
            _ => {
                let chosen = self.stream.declarators_at(&declaration, run.start).ok_or(NO_SUBJECT)?;
                Ok(Skeleton::Declared(declaration.into(), chosen))
            }
        }
    }

    /// The declaration whose declarator is the last node of a path.
    fn declaration(&self, path: Path) -> Declaration {
        let (node, parent) = (path[path.len() - 1], path[path.len() - 2]);
        let siblings = self.children(parent);
        let group = match parent.cursor.kind() {
            CXCursor_DeclStmt => siblings,
            _ => {
                let rest = &siblings[siblings.partition_point(|other| other.tokens.start < node.tokens.start)..];
                &rest[..rest.partition_point(|other| other.tokens.start == node.tokens.start)]
            }
        };
        let declarator = |one: &Node| Declarator {
            name: one.name,
            function: (one.role == Role::Function).then(|| self.signature(one)),
        };
        let mut declarators: Vec<_> = group.iter().filter(|one| is_declarator(one)).map(declarator).collect();
        declarators.sort_by_key(|one| one.name);
        declarators.dedup_by_key(|one| one.name);
        let place = self.place_of_last(path);
        let template = if parent.role == Role::Wrapper && node.role == Role::Alias { parent } else { node };
        let header = TokenReader::new(self.stream).header(place.start).unwrap_or_else(|| self.header(template, &place));
        Declaration { place, header, is_alias: node.role == Role::Alias, declarators }
    }

    /// The `template <…>` headers, where a comparison or a constraint in them hides their end.
    fn header(&self, template: &Node, place: &Place) -> Range<usize> {
        let (stream, children) = (self.stream, self.children(template));
        let first = stream.skip_linkage(place.start);
        let is_parameter = |child: &&Node| {
            (CXCursor_TemplateTypeParameter..=CXCursor_TemplateTemplateParameter).contains(&child.cursor.kind())
        };
        let in_header = children.iter().filter(is_parameter).filter(|child| child.tokens.end <= template.name);
        // The `>` may be the second of a `>>`, which is two tokens here.
        let last =
            in_header.map(|child| child.tokens.end).filter(|&end| stream.parent(end) == stream.parent(first)).max();
        let mut end = last.map_or(first, |end| stream.find(end, &[">"]) + 1);
        if stream.word(end) == "requires" {
            end = children
                .iter()
                .filter(|child| child.tokens.start == end + 1)
                .map(|child| child.tokens.end)
                .max()
                .unwrap_or(end);
        }
        first..end
    }
}

/// libclang shows nothing inside a variable template, a rewritten operator, or the first clause of a `switch` or a range
/// `for`, among others. It also drops code with errors.
pub const UNSEEN: &str = "expected a statement or a declaration after the attribute";

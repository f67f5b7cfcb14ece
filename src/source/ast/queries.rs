//! Questions about meaning rather than shape: what a name refers to, and what a type is.

use super::libclang::{Cursor, Type};
use super::{Node, Role, Tree};
use clang_sys::*;
use std::ops::Range;

/// How the ABI passes a parameter, as far as its type tells.
#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    /// As one IR parameter, on every target.
    Plain,
    /// In some other way. A function that takes it can be defined right after the prototype, and instantiates nothing
    /// that the unit would not.
    Complete,
    Unknown,
}

impl Tree<'_> {
    pub fn is_reference(&self, name: usize) -> bool {
        let kind = self.declared_at(name).map(|node| node.cursor.ty().kind());
        matches!(kind, Some(CXType_LValueReference | CXType_RValueReference))
    }

    pub fn is_const(&self, name: usize) -> bool {
        self.declared_at(name).is_none_or(|node| node.cursor.ty().is_const())
    }

    pub fn is_virtual(&self, name: usize) -> bool {
        self.declared_at(name).is_some_and(|node| node.cursor.is_virtual())
    }

    pub fn symbols(&self, name: usize) -> Vec<String> {
        self.declared_at(name).map_or_else(Vec::new, |node| node.cursor.symbols())
    }

    /// Whether two names are of declarations of one function.
    pub fn is_same_function(&self, one: usize, other: usize) -> bool {
        let first = |name: usize| {
            let node = self.declared_at(name).filter(|node| node.role == Role::Function)?;
            Some(node.cursor.first_declaration()?.offset())
        };
        first(one).is_some_and(|own| first(other) == Some(own))
    }

    /// For each parameter of the function with this name, and then for its result.
    pub fn passing(&self, name: usize, is_whole: bool) -> Vec<Passing> {
        let Some(function) = self.declared_at(name) else { return Vec::new() };
        let types = self.parameters(function).map(|one| one.cursor.ty()).chain([function.cursor.result_type()]);
        let passing = |ty: Type| match ty.kind() {
            CXType_Bool..=CXType_ULongLong | CXType_Char_S..=CXType_LongLong | CXType_Float | CXType_Double => {
                Passing::Plain
            }
            CXType_Pointer | CXType_LValueReference | CXType_RValueReference => Passing::Plain,
            CXType_ConstantArray | CXType_IncompleteArray | CXType_VariableArray | CXType_FunctionProto => {
                Passing::Plain
            }
            CXType_Void => Passing::Complete,
            _ if (ty.is_complete() || (!is_whole && !ty.arguments().is_empty()))
                && self.is_defined_before(&ty, name) =>
            {
                Passing::Complete
            }
            _ => Passing::Unknown,
        };
        types.map(passing).collect()
    }

    /// Whether a class, and each class among its template arguments, has its definition before a token.
    fn is_defined_before(&self, ty: &Type, token: usize) -> bool {
        let is_early = |class: &Cursor| self.token_of(class) < token;
        let Some(class) = ty.class() else { return true };
        let template = class.template().and_then(|template| template.target());
        // An instantiation is at its template's name, and an explicit specialisation at its own.
        is_early(&class)
            && template.as_ref().is_none_or(is_early)
            && ty.arguments().iter().all(|argument| self.is_defined_before(argument, token))
    }

    /// The `return` of each `return f(…);` among some tokens, those of lambdas aside.
    pub fn returned_calls(&self, tokens: Range<usize>) -> Vec<usize> {
        let (mut found, mut closure) = (Vec::new(), 0..0);
        for node in self.descendants(tokens.clone()).filter(|node| tokens.contains(&node.tokens.start)) {
            if closure.contains(&node.tokens.start) {
                continue;
            }
            if matches!(node.role, Role::Closure | Role::Function) {
                closure = node.tokens.clone();
            } else if node.cursor.kind() == CXCursor_ReturnStmt
                && self.children(node).first().is_some_and(|value| self.is_call(value))
            {
                found.push(node.tokens.start);
            }
        }
        found
    }

    fn is_call(&self, mut node: &Node) -> bool {
        // An implicit conversion or copy has the extent of its operand.
        while let [only] = self.children(node)
            && (only.tokens == node.tokens || node.cursor.kind() == CXCursor_ParenExpr)
        {
            node = only;
        }
        let is_operator = |name: String| {
            name.strip_prefix("operator").is_some_and(|rest| rest != "()" && !rest.starts_with(char::is_alphanumeric))
        };
        let callee = self.children(node).first();
        node.cursor.kind() == CXCursor_CallExpr
            && self.stream.word_before(node.tokens.end) == ")"
            && callee.is_some_and(|callee| callee.role != Role::Detail && callee.tokens.start == node.tokens.start)
            && !is_operator(node.cursor.name())
    }

    /// The tokens among some that name the variable or field which is declared at `name`.
    pub fn references(&self, name: usize, tokens: Range<usize>) -> Vec<usize> {
        let refers = |node: &&Node| {
            matches!(node.cursor.kind(), CXCursor_DeclRefExpr | CXCursor_MemberRefExpr)
                && self.stream.bytes(node.name) == self.stream.bytes(name)
                && node.cursor.target().is_some_and(|target| self.token_of(&target) == name)
        };
        self.descendants(tokens).filter(refers).map(|node| node.name).collect()
    }

    /// The uses of a local or a parameter in the bodies of lambdas, where each use captures it. A constant may be read
    /// without that.
    pub fn captures(&self, name: usize, scope: Range<usize>) -> Vec<usize> {
        let Some(variable) = self.declared_at(name) else { return Vec::new() };
        let ty = variable.cursor.ty();
        let is_constant = ty.is_const() && (ty.kind() != CXType_Pointer || !self.names_variable(variable));
        if variable.role == Role::Object && is_constant || self.is_reference(name) {
            return Vec::new();
        }
        let is_lambda = |node: &&Node| node.cursor.kind() == CXCursor_LambdaExpr && node.tokens.start > name;
        let bodies =
            self.descendants(scope).filter(is_lambda).filter_map(|lambda| self.stream.partner(lambda.tokens.end - 1));
        let mut uses: Vec<_> = bodies.flat_map(|open| self.references(name, open..self.stream.after(open))).collect();
        uses.sort_unstable();
        uses.dedup();
        uses
    }

    /// Whether an initialiser reads a parameter or a variable that is not constant, and so is no constant itself.
    fn names_variable(&self, variable: &Node) -> bool {
        let mut inside = self.descendants(variable.name + 1..variable.tokens.end);
        inside.any(|node| {
            let target = node.cursor.target().filter(|_| node.cursor.kind() == CXCursor_DeclRefExpr);
            target.is_some_and(|target| {
                let is_local = target
                    .owner()
                    .is_some_and(|owner| matches!(owner.kind(), CXCursor_FunctionDecl | CXCursor_CXXMethod));
                target.kind() == CXCursor_ParmDecl
                    || (target.kind() == CXCursor_VarDecl && is_local && !target.ty().is_const())
            })
        })
    }

    /// What a pragma at some bytes has put its attribute on. Each is the token before which [`Self::read`] finds it.
    pub fn pushed_onto(&self, pragma: Range<usize>, reach: Range<usize>) -> Vec<usize> {
        let has_it = |cursor: &Cursor| {
            let is_it = |child: &Cursor| child.kind() == CXCursor_AnnotateAttr && pragma.contains(&child.offset());
            cursor.children().iter().any(is_it)
        };
        let mut found = Vec::new();
        for node in self.descendants(reach.clone()).filter(|node| reach.contains(&node.name)) {
            found.extend(match node.role {
                Role::Closure if node.cursor.kind() == CXCursor_LambdaExpr => {
                    call_operator(&node.cursor).filter(has_it).map(|_| self.stream.after(node.tokens.start))
                }
                Role::Expression | Role::Statement | Role::Detail | Role::Wrapper => None,
                _ => has_it(&node.cursor).then_some(node.name),
            });
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}

/// The `operator()` of a lambda.
pub fn call_operator(lambda: &Cursor) -> Option<Cursor> {
    lambda.ty().class()?.children().into_iter().find(|member| member.name() == "operator()")
}

//! Finds the casts to a decorated alias whose result is accessed at once, as in `((Near)0x1000)[2]`.
#![allow(non_upper_case_globals)]

use super::ast::{Node, Role, Tree};
use clang_sys::*;
use std::ops::Range;

pub struct Cast {
    pub tokens: Range<usize>,
    /// The token of the alias.
    pub named: usize,
}

/// `alias_of` tells which decorated alias a reference to a type names. `mentions` are all the places that may be one.
pub fn find(tree: &Tree, mentions: &[usize], alias_of: impl Fn(&Node) -> Option<usize>) -> Vec<Cast> {
    let stream = tree.stream;
    let mut found = Vec::new();
    for &at in mentions.iter().filter(|&&at| matches!(stream.word(at + 1), ")" | ">" | "(" | "{" | "<")) {
        let around: Vec<_> = tree.descendants(at..at + 1).collect();
        let [.., cast, reference] = around[..] else { continue };
        let is_cast = matches!(
            cast.cursor.kind(),
            CXCursor_CStyleCastExpr
                | CXCursor_CXXStaticCastExpr
                | CXCursor_CXXReinterpretCastExpr
                | CXCursor_CXXConstCastExpr
                | CXCursor_CXXFunctionalCastExpr
        );
        let is_whole = || {
            let name = stream.qualified_name(at);
            let opens = matches!(stream.word_before(stream.qualified_start(at)), "(" | "<")
                && stream.qualified_start(at) <= cast.tokens.start + 2;
            (opens || stream.qualified_start(at) == cast.tokens.start)
                && name.is_some_and(|name| matches!(stream.word(name.end), ")" | ">" | "(" | "{"))
        };
        if let Some(named) =
            alias_of(reference).filter(|_| is_cast && is_whole() && is_accessed(tree, &around[..around.len() - 1]))
        {
            found.push(Cast { tokens: cast.tokens.clone(), named });
        }
    }
    found
}

/// Whether the last of some nested nodes is dereferenced as the program runs. A constant must stay one.
fn is_accessed(tree: &Tree, nodes: &[&Node]) -> bool {
    let (stream, start) = (tree.stream, |node: &Node| tree.stream.word(node.tokens.start));
    let Some(body) = nodes.iter().rposition(|node| node.cursor.kind() == CXCursor_CompoundStmt) else { return false };
    let may_be_constant = |pair: &[&Node]| match pair[0].cursor.kind() {
        CXCursor_UnaryOperator => start(pair[0]) == "&",
        CXCursor_CaseStmt => pair[1].tokens.start == pair[0].tokens.start + 1,
        CXCursor_UnaryExpr => true,
        CXCursor_VarDecl => (pair[0].tokens.start..pair[0].name).any(|at| {
            matches!(stream.word(at), "static" | "constexpr" | "constinit" | "thread_local" | "_Thread_local")
        }),
        _ => !matches!(pair[0].role, Role::Statement | Role::Expression),
    };
    let mut outwards = nodes[body..].windows(2).rev();
    let user = outwards.find(|pair| {
        let is_sum = pair[0].cursor.kind() == CXCursor_BinaryOperator
            && pair[0].tokens.start == pair[1].tokens.start
            && matches!(stream.word(pair[1].tokens.end), "+" | "-");
        !(is_sum
            || pair[0].tokens == pair[1].tokens
            || matches!(pair[0].cursor.kind(), CXCursor_ParenExpr | CXCursor_ConditionalOperator))
    });
    let dereferences = |pair: &[&Node]| match pair[0].cursor.kind() {
        CXCursor_UnaryOperator => start(pair[0]) == "*",
        _ => matches!(stream.word(pair[1].tokens.end), "[" | "->"),
    };
    user.is_some_and(dereferences) && !nodes[body..].windows(2).any(may_be_constant)
}

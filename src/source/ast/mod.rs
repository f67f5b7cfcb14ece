//! Asks libclang what tokens cannot answer.
//!
//! libclang parses the preprocessed stream without our specifiers, so an offset there is an offset here.
#![allow(non_upper_case_globals)]

pub mod libclang;
mod queries;
mod reader;
pub mod text;

pub use queries::{Passing, call_operator};
pub use reader::UNSEEN;

use super::Stream;
use clang_sys::*;
use libclang::Cursor;
use std::cell::OnceCell;
use std::ops::Range;

/// What a node is, as far as the readers care.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// The unit, a namespace or `extern "C"`.
    Namespace,
    Class,
    Enum,
    Function,
    /// A lambda, a block or a method of Objective-C.
    Closure,
    Parameter,
    /// A variable or a field.
    Object,
    Alias,
    /// It holds one declaration, and adds `friend` or `template <…>` to it.
    Wrapper,
    OtherDeclaration,
    Statement,
    Expression,
    /// A reference, an attribute, a template's parameter.
    Detail,
}

pub struct Node {
    pub cursor: Cursor,
    pub role: Role,
    /// Without its leading attributes, and most often without its `;`.
    pub tokens: Range<usize>,
    /// The token of its name.
    pub name: usize,
    children: OnceCell<Vec<Node>>,
}

fn role(cursor: &Cursor, first: &str, name: &str) -> Role {
    match cursor.kind() {
        CXCursor_TranslationUnit | CXCursor_Namespace | CXCursor_LinkageSpec => Role::Namespace,
        CXCursor_StructDecl | CXCursor_UnionDecl | CXCursor_ClassDecl => Role::Class,
        CXCursor_ClassTemplate | CXCursor_ClassTemplatePartialSpecialization => Role::Class,
        CXCursor_EnumDecl => Role::Enum,
        CXCursor_FunctionDecl | CXCursor_FunctionTemplate | CXCursor_CXXMethod => Role::Function,
        CXCursor_Constructor | CXCursor_Destructor | CXCursor_ConversionFunction => Role::Function,
        CXCursor_LambdaExpr | CXCursor_BlockExpr => Role::Closure,
        CXCursor_ObjCInstanceMethodDecl | CXCursor_ObjCClassMethodDecl => Role::Closure,
        CXCursor_ParmDecl => Role::Parameter,
        CXCursor_VarDecl | CXCursor_FieldDecl => Role::Object,
        CXCursor_TypedefDecl | CXCursor_TypeAliasDecl => Role::Alias,
        CXCursor_FriendDecl | CXCursor_TypeAliasTemplateDecl => Role::Wrapper,
        CXCursor_TemplateTypeParameter..=CXCursor_TemplateTemplateParameter => Role::Detail,
        // libclang has no kinds for a structured binding and a variable template.
        CXCursor_UnexposedDecl if name == "[" || first == "template" => Role::Object,
        CXCursor_ObjCImplementationDecl | CXCursor_ObjCCategoryImplDecl => Role::Namespace,
        CXCursor_UnexposedDecl..=CXCursor_CXXAccessSpecifier | CXCursor_ModuleImportDecl..=699 => {
            Role::OtherDeclaration
        }
        CXCursor_UnexposedExpr..=199 | CXCursor_BuiltinBitCastExpr => Role::Expression,
        CXCursor_UnexposedStmt..CXCursor_TranslationUnit => Role::Statement,
        _ => Role::Detail,
    }
}

/// The syntax tree of a stream. Its nodes are made as they are visited.
pub struct Tree<'s> {
    pub stream: &'s Stream,
    pub root: Node,
}

impl<'s> Tree<'s> {
    pub fn new(stream: &'s Stream, cursor: Cursor) -> Self {
        let root = Node { cursor, role: Role::Namespace, tokens: 0..stream.len(), name: 0, children: OnceCell::new() };
        Self { stream, root }
    }

    fn node(&self, cursor: Cursor) -> Node {
        let (stream, extent) = (self.stream, cursor.extent());
        let (tokens, name) = (stream.token_at(extent.start)..stream.token_at(extent.end), self.token_of(&cursor));
        let role = role(&cursor, stream.word(tokens.start), stream.word(name));
        Node { cursor, role, tokens, name, children: OnceCell::new() }
    }

    pub fn token_of(&self, cursor: &Cursor) -> usize {
        self.stream.token_at(cursor.offset())
    }

    /// In the order of the text. What has no text, or lies outside its parent as a default argument does, is left out.
    pub fn children<'n>(&self, node: &'n Node) -> &'n [Node] {
        node.children.get_or_init(|| {
            let mut cursors = node.cursor.children();
            if node.cursor.kind() == CXCursor_BlockExpr {
                // Its parameters and its body are in a declaration that libclang has no kind for.
                cursors = cursors.iter().flat_map(Cursor::children).collect();
            }
            let mut children: Vec<_> = cursors.into_iter().map(|child| self.node(child)).collect();
            if node.cursor.kind() == CXCursor_LambdaExpr {
                // libclang shows the parts of a lambda in a capture's initialiser as if they were this one's.
                let captures = self.stream.after(node.tokens.start);
                children.retain(|child| {
                    child.tokens.start >= captures || !matches!(child.role, Role::Parameter | Role::Statement)
                });
            }
            let is_in_parent =
                |child: &Node| child.role != Role::Expression || node.tokens.contains(&child.tokens.start);
            children.retain(|child| !child.tokens.is_empty() && is_in_parent(child));
            children.sort_by_key(|child| child.tokens.start);
            children
        })
    }

    /// The nodes that overlap some tokens, each before those inside it.
    pub fn descendants(&self, tokens: Range<usize>) -> impl Iterator<Item = &Node> {
        let mut pending = vec![&self.root];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            let overlaps = |child: &&Node| child.tokens.start < tokens.end && tokens.start < child.tokens.end;
            pending.extend(self.children(node).iter().rev().filter(overlaps));
            Some(node)
        })
    }

    /// The declaration whose name is at a token.
    pub fn declared_at(&self, name: usize) -> Option<&Node> {
        use Role::*;
        let declares = |node: &&Node| matches!(node.role, Function | Parameter | Object | Alias) && node.name == name;
        self.descendants(name.saturating_sub(1)..name + 1).find(declares)
    }
}

impl Drop for Node {
    /// Without recursion, since a long expression is a deep tree.
    fn drop(&mut self) {
        let mut pending = self.children.take().unwrap_or_default();
        while let Some(mut node) = pending.pop() {
            pending.extend(node.children.take().into_iter().flatten());
        }
    }
}

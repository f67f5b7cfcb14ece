//! A thin wrapper over libclang, for the two questions that tokens cannot answer: whether a statement is a
//! declaration, and which type a declaration names.
//!
//! The library is loaded on first use, from the clang in use. `clang_sys::load` would search the machine for the
//! newest one, which takes longer than most parses.
#![allow(unsafe_code, non_upper_case_globals, non_snake_case)]

use clang_sys::*;
use std::collections::HashSet;
use std::ffi::{CString, OsString, c_char, c_int, c_uint};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr::null_mut;

/// What a parse found. Offsets are into the parsed text.
#[derive(Default)]
pub struct Facts {
    /// Where each declaration statement starts.
    pub declaration_statements: HashSet<usize>,
    pub declarations: Vec<Typed>,
    /// The name in each using-declaration, with the place of what it names. Its uses have no reference of their own.
    pub imports: Vec<(usize, usize)>,
}

/// A variable, field, parameter, function, lambda or alias, with what its type (or result type) refers to.
pub struct Typed {
    /// Where its name is, or would be.
    pub name: usize,
    /// The same for its first declaration.
    pub first: usize,
    pub is_function: bool,
    /// The names of types written in it, each with the place of its declaration.
    pub references: Vec<(usize, usize)>,
    /// Where the class is declared that its type is, or is an array of. Then, where that class's template is.
    pub class: Option<(usize, usize)>,
}

macro_rules! functions {
    ($($name:ident($($parameter:ty),*) $(-> $result:ty)?;)*) => {
        struct Library {
            $($name: unsafe extern "C" fn($($parameter),*) $(-> $result)?,)*
        }

        impl Library {
            fn load(path: &Path) -> Result<Self, libloading::Error> {
                // SAFETY: libclang's initialisers are harmless, and the signatures are those of `clang-c/Index.h`.
                // The library is never unloaded, so the pointers stay valid.
                unsafe {
                    let library = std::mem::ManuallyDrop::new(libloading::Library::new(path)?);
                    Ok(Self { $($name: *library.get(stringify!($name).as_bytes())?,)* })
                }
            }
        }
    };
}

functions! {
    clang_createIndex(c_int, c_int) -> CXIndex;
    clang_disposeIndex(CXIndex);
    clang_parseTranslationUnit(CXIndex, *const c_char, *const *const c_char, c_int, *mut CXUnsavedFile, c_uint, c_int) -> CXTranslationUnit;
    clang_disposeTranslationUnit(CXTranslationUnit);
    clang_getTranslationUnitCursor(CXTranslationUnit) -> CXCursor;
    clang_visitChildren(CXCursor, CXCursorVisitor, CXClientData) -> c_uint;
    clang_getCursorLocation(CXCursor) -> CXSourceLocation;
    clang_getCursorExtent(CXCursor) -> CXSourceRange;
    clang_getRangeEnd(CXSourceRange) -> CXSourceLocation;
    clang_getFileLocation(CXSourceLocation, *mut CXFile, *mut c_uint, *mut c_uint, *mut c_uint);
    clang_getCursorReferenced(CXCursor) -> CXCursor;
    clang_getCursorDefinition(CXCursor) -> CXCursor;
    clang_getCanonicalCursor(CXCursor) -> CXCursor;
    clang_getOverloadedDecl(CXCursor, c_uint) -> CXCursor;
    clang_getSpecializedCursorTemplate(CXCursor) -> CXCursor;
    clang_getCursorType(CXCursor) -> CXType;
    clang_getCursorResultType(CXCursor) -> CXType;
    clang_getCanonicalType(CXType) -> CXType;
    clang_getArrayElementType(CXType) -> CXType;
    clang_getTypeDeclaration(CXType) -> CXCursor;
}

/// A node of a translation unit that is alive: cursors exist only inside [`parse`].
#[derive(Clone, Copy)]
struct Cursor<'l> {
    raw: CXCursor,
    library: &'l Library,
}

impl Cursor<'_> {
    fn children(self) -> Vec<Self> {
        extern "C" fn collect(child: CXCursor, _: CXCursor, list: CXClientData) -> CXChildVisitResult {
            // SAFETY: `list` is the vector below, which nothing else touches during the visit.
            unsafe { (*list.cast::<Vec<CXCursor>>()).push(child) };
            CXChildVisit_Continue
        }
        let mut list: Vec<CXCursor> = Vec::new();
        // SAFETY: the cursor is alive, and `collect` gets the type that it expects.
        unsafe { (self.library.clang_visitChildren)(self.raw, collect, (&raw mut list).cast()) };
        list.into_iter().map(|raw| Self { raw, ..self }).collect()
    }

    fn offset_of(self, location: CXSourceLocation) -> usize {
        let mut offset = 0;
        // SAFETY: the location is of this unit, and libclang skips null outputs.
        unsafe { (self.library.clang_getFileLocation)(location, null_mut(), null_mut(), null_mut(), &mut offset) };
        offset as usize
    }

    fn offset(self) -> usize {
        // SAFETY: the cursor is alive. A null cursor gives the null location, at offset 0.
        self.offset_of(unsafe { (self.library.clang_getCursorLocation)(self.raw) })
    }

    fn end(self) -> usize {
        // SAFETY: as in `offset`.
        self.offset_of(unsafe { (self.library.clang_getRangeEnd)((self.library.clang_getCursorExtent)(self.raw)) })
    }

    /// The definition of what a cursor refers to, or else its declaration.
    fn target(self) -> Self {
        // SAFETY: the cursor is alive. Both calls give a null cursor where there is no answer.
        let (definition, declaration) = unsafe {
            ((self.library.clang_getCursorDefinition)(self.raw), (self.library.clang_getCursorReferenced)(self.raw))
        };
        Self { raw: if definition.kind == CXCursor_InvalidFile { declaration } else { definition }, ..self }
    }

    fn first_declaration(self) -> Self {
        // SAFETY: the cursor is alive. One that is no declaration comes back as it is.
        Self { raw: unsafe { (self.library.clang_getCanonicalCursor)(self.raw) }, ..self }
    }

    fn first_overload(self) -> Self {
        // SAFETY: the cursor is alive. One that has no overloads gives a null cursor.
        Self { raw: unsafe { (self.library.clang_getOverloadedDecl)(self.raw, 0) }, ..self }
    }

    fn class(self, is_function: bool) -> Option<(usize, usize)> {
        let library = self.library;
        // SAFETY: the cursor is alive. Each call takes an invalid type or null cursor, and gives one back.
        unsafe {
            let written = if is_function { library.clang_getCursorResultType } else { library.clang_getCursorType };
            let outermost = (library.clang_getCanonicalType)(written(self.raw));
            let element = |&array: &CXType| {
                Some((library.clang_getArrayElementType)(array)).filter(|element| element.kind != CXType_Invalid)
            };
            let record =
                std::iter::successors(Some(outermost), element).last().filter(|last| last.kind == CXType_Record)?;
            let class = Self { raw: (library.clang_getTypeDeclaration)(record), library }.target();
            let template = Self { raw: (library.clang_getSpecializedCursorTemplate)(class.raw), library }.target();
            Some((class.offset(), template.offset()))
        }
    }
}

/// Parses a preprocessed file and reports on what ends after offset `from`. Errors are left for the compile to report.
pub fn parse(library: &Path, file: &Path, arguments: &[OsString], from: usize) -> Result<Facts, String> {
    let library = &Library::load(library).map_err(|error| error.to_string())?;
    let strings = std::iter::once(file.as_os_str()).chain(arguments.iter().map(OsString::as_os_str));
    let strings: Vec<_> = strings
        .map(|text| CString::new(text.as_bytes()))
        .collect::<Result<_, _>>()
        .map_err(|error| error.to_string())?;
    let pointers: Vec<_> = strings.iter().map(|string| string.as_ptr()).collect();
    // SAFETY: the strings outlive the call, and no cursor outlives the unit, as `gather` returns plain offsets.
    unsafe {
        let index = (library.clang_createIndex)(0, 0);
        let (arguments, count) = (pointers[1..].as_ptr(), arguments.len() as c_int);
        let unit = (library.clang_parseTranslationUnit)(
            index,
            pointers[0],
            arguments,
            count,
            null_mut(),
            0,
            CXTranslationUnit_KeepGoing,
        );
        let facts = (!unit.is_null())
            .then(|| gather(Cursor { raw: (library.clang_getTranslationUnitCursor)(unit), library }, from));
        (library.clang_disposeTranslationUnit)(unit);
        (library.clang_disposeIndex)(index);
        facts.ok_or_else(|| "it did not accept the command line".into())
    }
}

fn gather(root: Cursor, from: usize) -> Facts {
    let mut facts = Facts::default();
    let mut pending: Vec<_> = root.children().into_iter().filter(|top| top.end() >= from).collect();
    while let Some(cursor) = pending.pop() {
        let children = cursor.children();
        let kind = cursor.raw.kind;
        let is_function = matches!(
            kind,
            CXCursor_FunctionDecl
                | CXCursor_CXXMethod
                | CXCursor_ConversionFunction
                | CXCursor_FunctionTemplate
                | CXCursor_LambdaExpr
        );
        let is_object = matches!(kind, CXCursor_VarDecl | CXCursor_FieldDecl | CXCursor_ParmDecl);
        if kind == CXCursor_DeclStmt {
            facts.declaration_statements.insert(cursor.offset());
        } else if kind == CXCursor_OverloadedDeclRef {
            facts.imports.push((cursor.offset(), cursor.first_overload().offset()));
        } else if is_function || is_object || matches!(kind, CXCursor_TypedefDecl | CXCursor_TypeAliasDecl) {
            let names =
                children.iter().filter(|child| matches!(child.raw.kind, CXCursor_TypeRef | CXCursor_TemplateRef));
            let references = names.map(|name| (name.offset(), name.target().offset())).collect();
            let (name, first) = (cursor.offset(), cursor.first_declaration().offset());
            facts.declarations.push(Typed { name, first, is_function, references, class: cursor.class(is_function) });
        }
        pending.extend(children);
    }
    facts.declarations.sort_by_key(|typed| typed.name);
    facts.declarations.dedup_by_key(|typed| typed.name);
    facts
}

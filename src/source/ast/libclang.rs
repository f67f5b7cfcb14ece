//! A thin wrapper over libclang.
//!
//! The library is loaded on first use, from the clang in use. `clang_sys::load` would search the machine for the
//! newest one, which takes longer than most parses.
#![allow(unsafe_code, non_upper_case_globals, non_snake_case)]

use clang_sys::*;
use std::ffi::{CStr, CString, OsString, c_char, c_int, c_longlong, c_uint};
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr::null_mut;
use std::rc::Rc;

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
    clang_getNumDiagnostics(CXTranslationUnit) -> c_uint;
    clang_getDiagnostic(CXTranslationUnit, c_uint) -> CXDiagnostic;
    clang_getDiagnosticLocation(CXDiagnostic) -> CXSourceLocation;
    clang_getDiagnosticSpelling(CXDiagnostic) -> CXString;
    clang_visitChildren(CXCursor, CXCursorVisitor, CXClientData) -> c_uint;
    clang_getCursorLocation(CXCursor) -> CXSourceLocation;
    clang_getCursorExtent(CXCursor) -> CXSourceRange;
    clang_getRangeStart(CXSourceRange) -> CXSourceLocation;
    clang_getRangeEnd(CXSourceRange) -> CXSourceLocation;
    clang_getExpansionLocation(CXSourceLocation, *mut CXFile, *mut c_uint, *mut c_uint, *mut c_uint);
    clang_getCursorSpelling(CXCursor) -> CXString;
    clang_getCString(CXString) -> *const c_char;
    clang_disposeString(CXString);
    clang_disposeStringSet(*mut CXStringSet);
    clang_getCursorReferenced(CXCursor) -> CXCursor;
    clang_getCursorDefinition(CXCursor) -> CXCursor;
    clang_getCanonicalCursor(CXCursor) -> CXCursor;
    clang_getCursorSemanticParent(CXCursor) -> CXCursor;
    clang_getOverloadedDecl(CXCursor, c_uint) -> CXCursor;
    clang_getSpecializedCursorTemplate(CXCursor) -> CXCursor;
    clang_CXXMethod_isVirtual(CXCursor) -> c_uint;
    clang_Cursor_getMangling(CXCursor) -> CXString;
    clang_Cursor_getCXXManglings(CXCursor) -> *mut CXStringSet;
    clang_getCursorType(CXCursor) -> CXType;
    clang_getCursorResultType(CXCursor) -> CXType;
    clang_getCanonicalType(CXType) -> CXType;
    clang_getArrayElementType(CXType) -> CXType;
    clang_getTypeDeclaration(CXType) -> CXCursor;
    clang_isConstQualifiedType(CXType) -> c_uint;
    clang_Type_getSizeOf(CXType) -> c_longlong;
    clang_Type_getNumTemplateArguments(CXType) -> c_int;
    clang_Type_getTemplateArgumentAsType(CXType, c_uint) -> CXType;
}

/// A translation unit. It lives as long as any cursor or type of it.
struct Unit {
    library: Library,
    index: CXIndex,
    raw: CXTranslationUnit,
}

impl Drop for Unit {
    fn drop(&mut self) {
        // SAFETY: nothing refers to the unit any more. libclang takes a null one.
        unsafe {
            (self.library.clang_disposeTranslationUnit)(self.raw);
            (self.library.clang_disposeIndex)(self.index);
        }
    }
}

/// Calls a function of libclang that only reads a cursor, a type or a location of a unit.
macro_rules! ask {
    ($unit:expr, $function:ident($($argument:expr),*)) => {
        // SAFETY: the arguments are of this unit, which the caller keeps alive. These functions take a null cursor or
        // an invalid type too, and then give one back.
        unsafe { ($unit.library.$function)($($argument),*) }
    };
}

impl Unit {
    fn offset(&self, location: CXSourceLocation) -> usize {
        let mut offset = 0;
        ask!(self, clang_getExpansionLocation(location, null_mut(), null_mut(), null_mut(), &mut offset));
        offset as usize
    }

    fn copy(&self, string: CXString) -> String {
        let start = ask!(self, clang_getCString(string));
        // SAFETY: a string that is not null ends in a NUL, and has not been disposed of.
        if start.is_null() { String::new() } else { unsafe { CStr::from_ptr(start) }.to_string_lossy().into() }
    }

    fn take(&self, string: CXString) -> String {
        let text = self.copy(string);
        // SAFETY: the string was given away, and is not read again.
        unsafe { (self.library.clang_disposeString)(string) };
        text
    }
}

/// Parses a file. Errors in it are left for the compile to report.
pub fn parse(library: &Path, file: &Path, arguments: &[OsString]) -> Result<Cursor, String> {
    let library = Library::load(library).map_err(|error| error.to_string())?;
    let strings = std::iter::once(file.as_os_str()).chain(arguments.iter().map(OsString::as_os_str));
    let strings: Result<Vec<_>, _> = strings.map(|text| CString::new(text.as_bytes())).collect();
    let strings = strings.map_err(|error| error.to_string())?;
    let pointers: Vec<_> = strings.iter().map(|string| string.as_ptr()).collect();
    let (list, count, options) = (pointers[1..].as_ptr(), arguments.len() as c_int, CXTranslationUnit_KeepGoing);
    // SAFETY: the strings outlive the call, and `count` is the length of the list.
    let unit = unsafe {
        let index = (library.clang_createIndex)(0, 0);
        let raw = (library.clang_parseTranslationUnit)(index, pointers[0], list, count, null_mut(), 0, options);
        Rc::new(Unit { library, index, raw })
    };
    if unit.raw.is_null() {
        return Err("it did not accept the command line".into());
    }
    Ok(Cursor { raw: ask!(unit, clang_getTranslationUnitCursor(unit.raw)), unit })
}

/// A node of the syntax tree. Offsets are into the parsed file.
#[derive(Clone)]
pub struct Cursor {
    raw: CXCursor,
    unit: Rc<Unit>,
}

impl Cursor {
    fn other(&self, raw: CXCursor) -> Option<Self> {
        let is_valid = !(CXCursor_InvalidFile..=CXCursor_InvalidCode).contains(&raw.kind);
        is_valid.then(|| Self { raw, unit: self.unit.clone() })
    }

    /// Clang's errors in the whole unit, each after its offset. The unit owns the diagnostics.
    pub fn errors(&self) -> Vec<(usize, String)> {
        let unit = &self.unit;
        let read = |index| {
            let error = ask!(unit, clang_getDiagnostic(unit.raw, index));
            let offset = unit.offset(ask!(unit, clang_getDiagnosticLocation(error)));
            (offset, unit.take(ask!(unit, clang_getDiagnosticSpelling(error))))
        };
        (0..ask!(unit, clang_getNumDiagnostics(unit.raw))).map(read).collect()
    }

    /// The definition of what it declares.
    pub fn definition(&self) -> Option<Self> {
        self.other(ask!(self.unit, clang_getCursorDefinition(self.raw)))
    }

    pub fn kind(&self) -> CXCursorKind {
        self.raw.kind
    }

    pub fn children(&self) -> Vec<Self> {
        extern "C" fn collect(child: CXCursor, _: CXCursor, list: CXClientData) -> CXChildVisitResult {
            // SAFETY: `list` is the vector below, which nothing else touches during the visit.
            unsafe { (*list.cast::<Vec<CXCursor>>()).push(child) };
            CXChildVisit_Continue
        }
        let mut list: Vec<CXCursor> = Vec::new();
        ask!(self.unit, clang_visitChildren(self.raw, collect, (&raw mut list).cast()));
        list.into_iter().filter_map(|raw| self.other(raw)).collect()
    }

    /// Where its name is, or would be.
    pub fn offset(&self) -> usize {
        self.unit.offset(ask!(self.unit, clang_getCursorLocation(self.raw)))
    }

    pub fn extent(&self) -> Range<usize> {
        let range = ask!(self.unit, clang_getCursorExtent(self.raw));
        let (start, end) = (ask!(self.unit, clang_getRangeStart(range)), ask!(self.unit, clang_getRangeEnd(range)));
        self.unit.offset(start)..self.unit.offset(end)
    }

    pub fn name(&self) -> String {
        self.unit.take(ask!(self.unit, clang_getCursorSpelling(self.raw)))
    }

    /// The definition of what it is or refers to, or else a declaration.
    pub fn target(&self) -> Option<Self> {
        let definition = self.other(ask!(self.unit, clang_getCursorDefinition(self.raw)));
        definition.or_else(|| self.other(ask!(self.unit, clang_getCursorReferenced(self.raw))))
    }

    pub fn first_declaration(&self) -> Option<Self> {
        self.other(ask!(self.unit, clang_getCanonicalCursor(self.raw)))
    }

    /// What it is a member or a parameter of.
    pub fn owner(&self) -> Option<Self> {
        self.other(ask!(self.unit, clang_getCursorSemanticParent(self.raw)))
    }

    pub fn first_overload(&self) -> Option<Self> {
        self.other(ask!(self.unit, clang_getOverloadedDecl(self.raw, 0)))
    }

    /// The template that it is a specialisation of.
    pub fn template(&self) -> Option<Self> {
        self.other(ask!(self.unit, clang_getSpecializedCursorTemplate(self.raw)))
    }

    pub fn is_virtual(&self) -> bool {
        ask!(self.unit, clang_CXXMethod_isVirtual(self.raw)) != 0
    }

    /// The symbols of a function or a variable. None if it is a template or in one, on which the mangler would crash.
    pub fn symbols(&self) -> Vec<String> {
        let is_template = |one: Self| {
            use clang_sys::{CXCursor_ClassTemplate as Class, CXCursor_ClassTemplatePartialSpecialization as Partial};
            matches!(
                one.kind(),
                Class | Partial | CXCursor_FunctionTemplate | CXCursor_FunctionDecl | CXCursor_CXXMethod
            )
        };
        if std::iter::successors(self.owner(), Self::owner).any(is_template) {
            return Vec::new();
        }
        match self.kind() {
            CXCursor_FunctionDecl | CXCursor_VarDecl | CXCursor_CXXMethod | CXCursor_ConversionFunction => {
                vec![self.unit.take(ask!(self.unit, clang_Cursor_getMangling(self.raw)))]
            }
            // SAFETY: the set holds `Count` strings, and is not read once it has been disposed of.
            CXCursor_Constructor | CXCursor_Destructor => unsafe {
                let set = (self.unit.library.clang_Cursor_getCXXManglings)(self.raw);
                let Some(&CXStringSet { Strings, Count }) = set.as_ref() else { return Vec::new() };
                let symbols = (0..Count as usize).map(|index| self.unit.copy(*Strings.add(index))).collect();
                (self.unit.library.clang_disposeStringSet)(set);
                symbols
            },
            _ => Vec::new(),
        }
    }

    pub fn ty(&self) -> Type {
        Type::new(ask!(self.unit, clang_getCursorType(self.raw)), &self.unit)
    }

    pub fn result_type(&self) -> Type {
        Type::new(ask!(self.unit, clang_getCursorResultType(self.raw)), &self.unit)
    }
}

/// A type with its aliases resolved.
#[derive(Clone)]
pub struct Type {
    raw: CXType,
    unit: Rc<Unit>,
}

impl Type {
    fn new(raw: CXType, unit: &Rc<Unit>) -> Self {
        Self { raw: ask!(unit, clang_getCanonicalType(raw)), unit: unit.clone() }
    }

    fn valid(self) -> Option<Self> {
        (self.raw.kind != CXType_Invalid).then_some(self)
    }

    pub fn kind(&self) -> CXTypeKind {
        self.raw.kind
    }

    pub fn is_const(&self) -> bool {
        ask!(self.unit, clang_isConstQualifiedType(self.raw)) != 0
    }

    /// Whether it has been defined, or instantiated, by the end of the unit.
    pub fn is_complete(&self) -> bool {
        ask!(self.unit, clang_Type_getSizeOf(self.raw)) >= 0
    }

    /// The types among the arguments of a template's specialisation.
    pub fn arguments(&self) -> Vec<Self> {
        let count = ask!(self.unit, clang_Type_getNumTemplateArguments(self.raw)).max(0) as c_uint;
        let argument = |index| ask!(self.unit, clang_Type_getTemplateArgumentAsType(self.raw, index));
        (0..count).filter_map(|index| Self::new(argument(index), &self.unit).valid()).collect()
    }

    /// The class that it is, or is an array of.
    pub fn class(&self) -> Option<Cursor> {
        let element =
            |array: &Self| Self::new(ask!(self.unit, clang_getArrayElementType(array.raw)), &self.unit).valid();
        let record =
            std::iter::successors(Some(self.clone()), element).last().filter(|one| one.kind() == CXType_Record)?;
        Cursor { raw: ask!(self.unit, clang_getTypeDeclaration(record.raw)), unit: self.unit.clone() }.target()
    }
}

//! Tells what the user wrote from what clang made up for it. A promise may land only on the former.
//!
//! ```cpp
//! return *(end - i);  // %idx.neg = sub i64 0, %i      the user wrote no subtraction of integers
//! return s->level;    // %bf.load = load i32, ptr %s   nor a load of the whole storage unit
//! ```
//!
//! Each test here lists the shapes that are the user's, and any other is not. Most go by the names that clang gives
//! to values, so the front end must keep those: see [`crate::catalog::Spec::needs_value_names`].

pub mod abi;
mod accesses;
pub mod branches;
mod calls;
pub mod mangling;
pub mod openmp;
mod operations;
mod references;

pub use accesses::Access;

use crate::ir::{CalleeSearch, Value};
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::rc::Rc;

/// Why a promise is left off something that LLVM would let it stand on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LeftOff {
    Invented,
    Narrowed,
    Sanitized,
    OpenMp,
    BitField,
    Lanes,
    Packed,
    InMemory,
    HiddenArguments,
    ReadsToStore,
    DeletingDestructor,
    Wrapper,
    Coroutine,
    VirtualCall,
    UnknownWay,
    UnknownLifetime,
    MayHaveChanged,
    MayBeCopy,
    Interrupted,
    Barrier,
    UnseenBarrier,
    Reused,
    Escaped,
    TooManyPointers,
    InLoop,
    HiddenReads,
    ValidArguments,
    MayBeReference,
    OnStack,
    CannotStream,
    InternalInstantiation,
    SharedWithOpenMp,
    Disabled,
    HasRemoval,
    BlockAddress,
    NoFixedObject,
}

impl fmt::Display for LeftOff {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Invented => "clang made this code up, and the source has no such operation",
            Self::Narrowed => "the source computes in 'int', and clang in the narrow type",
            Self::Sanitized => "the operation is checked for overflow at run time",
            Self::OpenMp => "it may be OpenMP's own code",
            Self::BitField => "a bit-field is accessed together with its neighbours",
            Self::Lanes => "a lane is accessed together with the rest of its vector",
            Self::Packed => "the ABI packs the value into another type",
            Self::InMemory => "the ABI passes the value in memory",
            Self::HiddenArguments => "the ABI accesses memory through arguments that the source does not show",
            Self::ReadsToStore => "clang reads memory in order to store a bit-field or a lane",
            Self::DeletingDestructor => "the deleting destructor also frees the object",
            Self::Wrapper => "this function wraps the user's, and does more",
            Self::Coroutine => "a coroutine keeps its state in memory, and returns before its body ends",
            Self::VirtualCall => "the source does not call through a pointer to a function here",
            Self::UnknownWay => "the IR does not show which way of this branch is the source's first",
            Self::UnknownLifetime => "the IR does not show how long the object that holds the pointer lives",
            Self::MayHaveChanged => "the pointer may be set again between its load and this access",
            Self::MayBeCopy => "another pointer here may be a copy of it, so accesses through that are not set apart",
            Self::Interrupted => {
                "the pointer may be set again or cease to be here, so accesses are not set apart across that point"
            }
            Self::Barrier => "other work-items may write through this parameter while the function waits at a barrier",
            Self::UnseenBarrier => "it calls code that this unit does not show, which may wait at a barrier",
            Self::Reused => "each iteration has a local of its own in the source, and all share one in the IR",
            Self::Escaped => {
                "a copy of the pointer escapes, so pointers that are loaded or returned may be based on it"
            }
            Self::InLoop => "it would hold for one iteration of a loop, and LLVM applies scopes across iterations",
            Self::HiddenReads => "clang reads a table of virtual functions, or the address that a reference holds",
            Self::ValidArguments => {
                "clang promises that 'this' and references are valid, which only a test before the call ensures"
            }
            Self::MayBeReference => "the IR does not tell a reference from a pointer here",
            Self::CannotStream => "x86 has no such load of this size, and its back end may crash on one",
            Self::OnStack => "the memory of a local or a temporary has other values before and after its life",
            Self::InternalInstantiation => {
                "this instantiation is internal, and another unit may have a different one of the same name"
            }
            Self::SharedWithOpenMp => "OpenMP runs a construct as another function, where the variable is not followed",
            Self::HasRemoval => "a directive in the function that is called says 'false', so it is not followed",
            Self::BlockAddress => "the function that is called takes the address of a label, so it cannot be copied",
            Self::NoFixedObject => "the object is set in several places, or has no known lifetime",
            Self::Disabled => "--umlaut-disable turns it off",
            Self::TooManyPointers => "there are more than 64 restricted pointers in one function",
        })
    }
}

/// Whether a promise may land.
pub type Verdict = Result<(), LeftOff>;

/// The name that clang gave a value, without the number that makes it unique.
pub fn stem(value: Value) -> String {
    let mut name = value.name();
    name.truncate(name.trim_end_matches(|last: char| last.is_ascii_digit()).len());
    name
}

fn is_named(value: Value, stems: &[&str]) -> bool {
    stems.contains(&stem(value).as_str())
}

/// What is worked out once for a function, before any directive has changed it.
struct Body<'c> {
    /// The loads of the pointer that a reference is kept as.
    references: HashSet<Value<'c>>,
    /// What computes with OpenMP's variables.
    openmp: HashSet<Value<'c>>,
    has_openmp: bool,
}

#[derive(Default)]
pub struct Written<'c> {
    /// The instructions that stand for calls of pseudo-intrinsics.
    pub expansions: HashSet<Value<'c>>,
    /// Whether the source's language has references.
    pub is_cxx: bool,
    /// Whether each local that has been asked about may be a reference.
    bound_once: RefCell<HashMap<Value<'c>, bool>>,
    bodies: RefCell<HashMap<Value<'c>, Rc<Body<'c>>>>,
    hidden_reads: CalleeSearch<'c>,
    partial_stores: CalleeSearch<'c>,
}

impl<'c> Written<'c> {
    fn body(&self, function: Value<'c>) -> Rc<Body<'c>> {
        let read = || {
            let code = function.instructions();
            let references = code.iter().copied().filter(|&one| references::is_marked(one)).collect();
            let openmp = openmp::own_operations(function, &code);
            let has_openmp = !openmp.is_empty() || code.iter().copied().any(openmp::is_construct);
            Rc::new(Body { references, openmp, has_openmp })
        };
        self.bodies.borrow_mut().entry(function).or_insert_with(read).clone()
    }

    /// What of some code in one function may belong to OpenMP's loops and clauses.
    pub fn openmp_clauses(&self, code: &[Value<'c>]) -> HashSet<Value<'c>> {
        if self.body(code[0].function()).has_openmp { openmp::clause_code(code) } else { HashSet::new() }
    }
}

/* Facts for the optimiser, in code that must also build without umlaut. Copy this file into your library.
 *
 * Under umlaut each macro is a directive. Under clang, GCC and MSVC it is their nearest attribute, or nothing.
 * It needs C99 or C++11. Most of these are promises, and a false one is undefined behaviour. */
#ifndef UMLAUT_PORTABLE_H
#define UMLAUT_PORTABLE_H

#define UMLAUT_PRAGMA(...) _Pragma(#__VA_ARGS__)
#define UMLAUT_TEXT(text) #text
#define UMLAUT_GROUP(line) "umlaut.independent." UMLAUT_TEXT(line)

#if defined(__UMLAUT__)

/** Any directives, and elsewhere nothing. Example: UMLAUT(llvm::function::attribute::nosync) void f(void); */
#define UMLAUT(...) [[__VA_ARGS__]]

/** C's `restrict`, after the `*` of a parameter, a local or a field. Example: float *UMLAUT_RESTRICT p */
#define UMLAUT_RESTRICT [[umlaut::pointee::restrict]]

/** On a field: `restrict` for each object on its own. Example: float *UMLAUT_RESTRICT_VIEW data; */
#define UMLAUT_RESTRICT_VIEW [[umlaut::pointee::restrict(per_object)]]

/** The parameter is an aligned pointer. Example: UMLAUT_ALIGNED(64) float *p */
#define UMLAUT_ALIGNED(bytes) [[llvm::parameter::attribute::align(bytes)]]

/** The parameter is not null. Example: UMLAUT_NONNULL float *p */
#define UMLAUT_NONNULL [[llvm::parameter::attribute::nonnull]]

/** The parameter can always be read. Example: UMLAUT_READABLE(4, 4) const int *p */
#define UMLAUT_READABLE(bytes, alignment) \
  [[llvm::parameter::attribute::dereferenceable(bytes), llvm::parameter::attribute::align(alignment)]]

/** The function depends on its arguments alone. Example: UMLAUT_CONST int f(int); */
#define UMLAUT_CONST \
  [[llvm::function::attribute::memory(none), llvm::function::attribute::nounwind, \
    llvm::function::attribute::willreturn]]

/** The function only reads memory. Example: UMLAUT_PURE int f(const int *); */
#define UMLAUT_PURE \
  [[llvm::function::attribute::memory(read), llvm::function::attribute::nounwind, \
    llvm::function::attribute::willreturn]]

/** UMLAUT_CONST, and safe for any arguments. Example: UMLAUT_SPECULATABLE int f(int); */
#define UMLAUT_SPECULATABLE UMLAUT_CONST [[llvm::function::attribute::speculatable]]

/** The function returns new memory, which holds no pointer. Example: UMLAUT_FRESH void *f(int); */
#define UMLAUT_FRESH [[llvm::result::attribute::noalias]]

/** The function is rarely called. Example: UMLAUT_COLD void f(void); */
#define UMLAUT_COLD [[llvm::function::attribute::cold]]

/** Unrolls a loop that has a condition. For GCC, `n` is a plain number. Example: UMLAUT_UNROLL(4) while (k--) {} */
#define UMLAUT_UNROLL(n) [[llvm::metadata::loop::unroll::count(n)]]

/** Vectorises the loop, and may reorder its sums. Example: UMLAUT_VECTORIZE while (n--) {} */
#define UMLAUT_VECTORIZE [[llvm::metadata::loop::vectorize::enable]]

/** No iteration depends on another by way of memory. Example: UMLAUT_INDEPENDENT while (n--) {} */
#define UMLAUT_INDEPENDENT \
  [[llvm::metadata::access::group(UMLAUT_GROUP(__LINE__)), \
    llvm::metadata::loop::parallel_accesses(UMLAUT_GROUP(__LINE__))]]

/** Floating point in a statement may be reordered. Example: UMLAUT_REASSOCIATE x = a + b + c; */
#define UMLAUT_REASSOCIATE [[llvm::instruction::flag::reassoc]]

/** Prefers conditional moves in a statement. Example: UMLAUT_UNPREDICTABLE if (a < b) a = b; */
#define UMLAUT_UNPREDICTABLE [[llvm::metadata::unpredictable]]

#else

#if defined(__clang__)
#define UMLAUT_NATIVE(clang, gcc, msvc) clang
#elif defined(__GNUC__) && __GNUC__ >= 8
#define UMLAUT_NATIVE(clang, gcc, msvc) gcc
#elif defined(_MSC_VER)
#define UMLAUT_NATIVE(clang, gcc, msvc) msvc
#else
#define UMLAUT_NATIVE(clang, gcc, msvc)
#endif

#define UMLAUT(...)
#define UMLAUT_RESTRICT UMLAUT_NATIVE(__restrict, __restrict, __restrict)
#define UMLAUT_RESTRICT_VIEW UMLAUT_NATIVE(__restrict, __restrict, __restrict)
#define UMLAUT_ALIGNED(bytes) UMLAUT_NATIVE(__attribute__((__align_value__(bytes))), , )
#define UMLAUT_NONNULL UMLAUT_NATIVE(__attribute__((__nonnull__)), , )
#define UMLAUT_READABLE(bytes, alignment)
#define UMLAUT_CONST UMLAUT_NATIVE(__attribute__((__const__)), __attribute__((__const__)), __declspec(noalias))
#define UMLAUT_PURE UMLAUT_NATIVE(__attribute__((__pure__)), __attribute__((__pure__)), )
#define UMLAUT_SPECULATABLE UMLAUT_CONST
#define UMLAUT_FRESH UMLAUT_NATIVE(__attribute__((__malloc__)), __attribute__((__malloc__)), __declspec(restrict))
#define UMLAUT_COLD UMLAUT_NATIVE(__attribute__((__cold__)), __attribute__((__cold__)), )
#define UMLAUT_UNROLL(n) UMLAUT_NATIVE(UMLAUT_PRAGMA(unroll(n)), UMLAUT_PRAGMA(GCC unroll n), )
#define UMLAUT_VECTORIZE UMLAUT_NATIVE(_Pragma("clang loop vectorize(enable)"), , )
/* Clang's `assume_safety` would also force vectors, and so reorder sums. */
#define UMLAUT_INDEPENDENT UMLAUT_NATIVE(, _Pragma("GCC ivdep"), __pragma(loop(ivdep)))
#define UMLAUT_REASSOCIATE
#define UMLAUT_UNPREDICTABLE

#endif
#endif

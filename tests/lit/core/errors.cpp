// Every independent error comes in one run, at the user's line, and nothing is written.
// RUN: touch %t.o && not umlaut-cxx -std=c++20 -ferror-limit=0 -c %s -o %t.o 2> %t.err && test ! -e %t.o
// RUN: python3 %S/../Inputs/expect.py %s < %t.err
// RUN: FileCheck %s < %t.err
// CHECK: errors.cpp:[[@LINE+3]]:30: error: unknown directive 'llvm::function::attribute::convergnet'; did you mean 'llvm::function::attribute::convergent'?
// CHECK-NEXT: {{\[\[}}llvm::function::attribute::convergnet]] void typo() {}
// CHECK-NEXT: {{^      \|                              \^$}}
[[llvm::function::attribute::convergnet]] void typo() {} // error: unknown directive
[[llvm::function::attribute::nonnull]] void group() {} // error: did you mean 'llvm::result::attribute::nonnull'
[[llvm::function::attribute::cold(1)]] void extra() {} // error: takes no arguments
[[llvm::function::attribute::alignstack]] void few() {} // error: too few arguments
[[llvm::function::attribute::alignstack(3)]] void odd() {} // error: a power of two up to 256, not 3
[[llvm::function::attribute::alignstack("4")]] void text() {} // error: a power of two
[[llvm::function::attribute::memory(argmen: read)]] void word() {} // error: did you mean 'argmem'
[[llvm::function::attribute::memory(read: argmem)]] void order() {} // error: is not valid as
[[llvm::function::attribute::cold]] int variable; // error: cannot stand on a variable
[[llvm::function::attribute::hot, llvm::function::attribute::cold]] void both() {} // error: contradicts
[[llvm::function::attribute::alignstack(4)]] void twice();
[[llvm::function::attribute::alignstack(8)]] void twice() {} // error: contradicts
[[llvm::function::attribute::memory(write), llvm::function::attribute::readonly]] void effects() {} // error: contradicts
[[llvm::result::attribute::nonnull]] void nothing() {} // error: has no value to describe
void integer([[llvm::parameter::attribute::nonnull]] int) {} // error: incompatible type
[[llvm::function::attribute::allocsize(3)]] void *index(long) { return nullptr; } // error: out of bounds
void passing([[llvm::parameter::attribute::byval]] int *) {} // error: it changes the ABI
struct pair { long a, b; };
void split([[llvm::parameter::attribute::noundef]] pair) {} // error: splits this parameter
struct empty {};
void dropped([[llvm::parameter::attribute::noundef]] empty) {} // error: drops this parameter
void taken([[llvm::parameter::attribute::inreg]] int) {} // error: whose address is taken
auto *pointer = taken;
int reversed(int *p) { [[llvm::metadata::range(5, 1)]] return *p; } // error: is empty
int wide(char *p) { [[llvm::metadata::range(0, 300)]] return *p; } // error: do not fit
void callee(void (*f)()) { [[llvm::metadata::callees(&variable)]] f(); } // error: to be a function
void rivals(int n) { [[llvm::metadata::loop::unroll::disable, llvm::metadata::loop::unroll::count(2)]] while (n--) {} } // error: contradicts
void trusted(int n) { [[llvm::metadata::loop::named("llvm.loop.unroll.count", "x")]] while (n--) {} } // error: an integer from 1
[[llvm::function::attribute::named("key", "a\0b")]] void nul() {} // error: cannot hold a NUL
void debug(int *p) { [[llvm::metadata::named("dbg")]] *p = 0; } // error: debug information
[[llvm::function::attribute::cold cold]] void syntax() {} // error: unexpected 'cold'
[[llvm::function::metadata::named("x", umlaut::arg(0))]] void no_call() {} // error: only a pseudo-intrinsic
template <int N> [[llvm::function::attribute::alignstack(N)]] void dependent() {} // error: not 12
template void dependent<12>();
template void dependent<16>();

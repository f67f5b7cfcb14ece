// A promise that its function plainly breaks is a warning. One that some calls keep is none.
// RUN: for level in -O0 -O2; do umlaut-cxx $level -Wno-invalid-noreturn -c %s -o %t.o 2>&1 | python3 %S/../Inputs/expect.py %s || exit; done
// RUN: umlaut-cxx -c %s -o %t.o 2>&1 | grep 'contradictions.cpp:12:.*note: it does so here'
// RUN: umlaut-cxx -Werror -Wno-invalid-noreturn -Wno-umlaut-contradicted -c %s -o %t.o
#include <stdlib.h>
#define FUNCTION llvm::function::attribute
#define PARAMETER llvm::parameter::attribute
int global, *kept;
extern const int table[4];
void work();
[[FUNCTION::memory(read)]] void set() { // warning: writes to memory that it rules out
  global = 1;
}
[[FUNCTION::memory(none)]] int get(const int &n) { return n; } // warning: reads memory
[[FUNCTION::memory(argmem: readwrite)]] void behind(int **p) { **p = 1; } // warning: writes to memory
[[FUNCTION::readnone]] int retired() { return global; } // warning: reads memory
void fill([[PARAMETER::readonly]] int *p, int n) { for (int i = 0; i < n; ++i) for (int j = 0; j < n; ++j) *p++ = 0; } // warning: writes
void copy([[PARAMETER::readonly]] int *p) { int *same = p + 1; *same = 0; } // warning: writes
int peek([[PARAMETER::writeonly]] int *p) { return *p; } // warning: reads
void keep([[PARAMETER::nocapture]] int *p) { kept = p; } // warning: stores the pointer
[[llvm::result::attribute::nonnull]] int *none() { return nullptr; } // warning: returns null
[[FUNCTION::nounwind]] void fail() { throw 1; } // warning: throws
[[FUNCTION::willreturn]] void end() { abort(); } // warning: ends the program
[[FUNCTION::noreturn]] void back() { global = 1; } // warning: returns
[[FUNCTION::nofree]] void give(void *p) { free(p); } // warning: frees

struct large { long a, b, c; };
[[FUNCTION::memory(none)]] large by_value(large v, int i) { int own[2] = {1, 2}; v.a = own[i] + table[i]; return v; }
void sometimes([[PARAMETER::readonly]] int *p, bool on) { if (on) *p = 0; }
void guarded([[PARAMETER::readonly]] int *p, int n) { for (int i = 0; i < n; ++i) if (p[i]) p[i] = 0; }
void other([[PARAMETER::readonly]] int *p, int *q) { p = q; *p = 0; }
void pointee([[PARAMETER::readonly]] int **p) { **p = 0; }
[[FUNCTION::nounwind]] void checked(int n) { if (n < 0) throw n; }
[[FUNCTION::nounwind]] void caught() { try { throw 1; } catch (int) {} }
[[FUNCTION::willreturn]] void asserted(int n) { if (n < 0) abort(); }
[[FUNCTION::noreturn]] void forwards() { work(); }
[[FUNCTION::noreturn]] void spins() { while (global) {} }
[[FUNCTION::memory(none)]] int lambda(int n) { return [n] [[FUNCTION::memory(none)]] () { return n; }(); }

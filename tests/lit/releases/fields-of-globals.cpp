// Clang makes no GEP to the first field of a global, and from release 23 on counts bytes to the others.
// RUN: for level in -O0 -O2; do umlaut-cxx -Werror $level %s -o %t && %t || exit; done
// RUN: %ir -Werror %s | FileCheck %s
// RUN: umlaut explain %s | FileCheck %s --check-prefix=EXPLAIN
// EXPLAIN-NOT: nothing for it to land on
#define NONNULL [[llvm::pointee::metadata::nonnull]]
struct first { NONNULL int **&r; int n; };
struct later { int n; NONNULL int **&r; };
struct outer { long n; later inner[2]; };
int *none, **slot = &none;
first a{slot, 0};
later b{0, slot};
outer c{0, {{0, slot}, {0, slot}}};

// What each refers to is not null, and what that points to is.
int main() {
  asm volatile("" ::: "memory");
  return (*a.r != nullptr) + (*b.r != nullptr) + (*c.inner[1].r != nullptr);
}

// To name a reference reads its field.
// CHECK: Attrs: {{.*}}memory(read
// CHECK-NEXT: @of_first(
extern "C" [[llvm::function::attribute::memory(none)]] int ***of_first() { return &a.r; }
// CHECK: Attrs: {{.*}}memory(read
// CHECK-NEXT: @of_later(
extern "C" [[llvm::function::attribute::memory(none)]] int ***of_later() { return &b.r; }

// CHECK-LABEL: @shifted(
// CHECK: !llvm.index.group
#include <umlaut/intel_fpga.hpp>
struct { int n, a[64]; } table;
extern "C" void shifted(int k) {
  [[intel::ivdep(table.a)]] for (int i = 0; i < 32; ++i) table.a[i] = table.a[i + k];
}

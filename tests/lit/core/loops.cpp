// RUN: %ir -fopenmp -Wall -Wextra -Werror %s > %t.ll && FileCheck %s < %t.ll
// RUN: python3 %S/Inputs/loops.py < %t.ll | FileCheck %s --check-prefix=LOOP --match-full-lines
// RUN: umlaut-cxx -O0 -std=c++20 -fopenmp -S -emit-llvm -o - %s | python3 %S/Inputs/loops.py | FileCheck %s --check-prefix=LOOP --match-full-lines
#define TAG(n) [[llvm::metadata::loop::named("tag", n)]]
struct item { item(); ~item(); };
bool more();
void work(int);
extern "C" {
// LOOP: kinds: 1 2 3 4 5 5
void kinds(int n, int (&all)[8]) {
  TAG(1) for (int i = 0; i < n; ++i) work(i);
  TAG(2) while (more()) work(0);
  TAG(3) do work(0); while (more());
  TAG(4) for (int one : all) work(one);
  TAG(5) while (true) { if (more()) continue; if (more()) break; }
}
// LOOP: nests: - 1 2 -
void nests(int n) {
  TAG(1) for (int i = 0; i < n; ++i) for (int j = 0; j < n; ++j) work(j);
  for (int i = 0; i < n; ++i) TAG(2) for (int j = 0; j < n; ++j) work(j);
}
// LOOP: regions: 2 3 2 1
TAG(1) void regions(int n) {
  TAG(2) { for (int i = 0; i < n; ++i) { while (more()) {} TAG(3) while (more()) {} } }
  while (more()) {}
}
// The loops that construct and destroy the array are clang's.
// LOOP: constructors: 1
void constructors() { TAG(1) for (item all[4]; more();) work(0); }
// LOOP: handlers: 1 -
void handlers() {
  TAG(1) while (more()) { try { work(0); if (more()) work(1); } catch (...) { work(2); } }
  while (more()) {}
}
// LOOP: unbraced: 1
void unbraced(bool on) { if (on) TAG(1) while (more()) work(0); else work(1); }
// LOOP: pragmas: 1 2 3
// CHECK-DAG: !{!"llvm.loop.unroll.count", i32 3}
// CHECK-DAG: !{!"llvm.loop.interleave.count", i32 2}
void pragmas(int n) {
#pragma unroll 3
  TAG(1) for (int i = 0; i < n; ++i) work(i);
  TAG(2)
#pragma clang loop interleave_count(2)
  for (int i = 0; i < n; ++i) work(i);
#pragma omp simd
  TAG(3) for (int i = 0; i < n; ++i) work(i);
}
// LOOP: parallel.omp_outlined: 1
// LOOP: parallel.omp_outlined.{{[0-9]+}}: 2
void parallel(int n) {
#pragma omp parallel for
  TAG(1) for (int i = 0; i < n; ++i) work(i);
#pragma omp parallel for collapse(2)
  for (int i = 0; i < n; ++i)
    TAG(2) for (int j = 0; j < n; ++j) work(j);
}
}

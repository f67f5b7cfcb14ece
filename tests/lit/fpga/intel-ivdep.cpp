// The groups of ivdep. Each line of facts is a subscript that has any, or the end of a loop.
// RUN: for level in "" -O0; do umlaut build %s --target fpga-intel --emit ir -o - -- $level -Wall -Wextra -Werror \
// RUN:   | %S/Inputs/facts.py | FileCheck %s --match-full-lines || exit; done
struct Pair { int a[8], b[8], *p; };
const int table[8] = {1, 2, 3};
const char text[] = "characters";

// CHECK-LABEL: function _Z9dependentILi6EEvPi
// CHECK-NEXT: subscript G1
// CHECK-NEXT: loop {"llvm.loop.parallel_access_indices", G1, i32 6}
template <int N> void dependent(int *p) { [[intel::ivdep(N, p)]] for (int i = 0; i < 8; ++i) p[i] = 0; }
SYCL_EXTERNAL void use(int *p) { dependent<6>(p); }

extern "C" {
// CHECK-LABEL: function every_array
SYCL_EXTERNAL void every_array(int *p, int n) {
  int a[8] = {}, m[4][4];
  Pair s = {};
  [[intel::ivdep]] for (int i = 0; i < n; ++i) {
    a[i] = p[i];                // CHECK-NEXT: subscript G1
                                // CHECK-NEXT: subscript G2
    m[i][i] = a[0];             // CHECK-NEXT: subscript G2
                                // CHECK-NEXT: subscript G3
    s.a[i] = s.p[i] + table[i]; // CHECK-NEXT: subscript G4
                                // CHECK-NEXT: subscript G5
                                // CHECK-NEXT: subscript G6
    ++p;
  } // CHECK-NEXT: loop {"llvm.loop.ivdep.enable"} {"llvm.loop.parallel_access_indices", G1, G2, G3, G4, G5, G6}
  *p = m[n][n];
}

// CHECK-LABEL: function kinds_of_loop
SYCL_EXTERNAL void kinds_of_loop(int *p, int (&r)[8], int n) {
  // CHECK-NEXT: loop {"llvm.loop.ivdep.safelen", i32 4}
  [[intel::ivdep(4)]] do p[n] = 1; while (--n);
  // CHECK-NEXT: loop {"llvm.loop.ivdep.enable"}
  [[intel::ivdep]] while (n--) *p = 1;
  // The start of a loop is outside it.
  // CHECK-NEXT: subscript G1
  // CHECK-NEXT: subscript G1
  // CHECK-NEXT: loop {"llvm.loop.parallel_access_indices", G1}
  [[intel::ivdep(r)]] for (int i = r[0]; i < r[1]; i += r[2]) p[i] = 1;
  // CHECK-NEXT: subscript G2
  // CHECK-NEXT: loop {"llvm.loop.parallel_access_indices", G2}
  [[intel::ivdep(text)]] while (n--) p[n] = text[n];
}

// CHECK-LABEL: function members
SYCL_EXTERNAL void members(Pair *s, int n) {
  // CHECK-NEXT: subscript G1
  // CHECK-NEXT: loop {"llvm.loop.parallel_access_indices", G1, i32 2}
  [[intel::ivdep(s->a, 2)]] for (int i = 0; i < n; ++i) s->a[i] = s->b[i];
}

// CHECK-LABEL: function nest
SYCL_EXTERNAL void nest(int *a, int *b, int *c, int n) {
  [[intel::ivdep(a, 4)]] for (int i = 0; i < n; ++i) {
    a[i] = b[i];   // CHECK-NEXT: subscript G1
    [[intel::ivdep(2)]] for (int j = 0; j < n; ++j) {
      a[j] = b[j]; // CHECK-NEXT: subscript G2
                   // CHECK-NEXT: subscript {G1, G3}
      [[intel::ivdep(a)]] for (int k = 0; k < n; ++k)
        c[k] = a[k]; // CHECK-NEXT: subscript {G1, G3, G4}
                     // CHECK-NEXT: subscript G5
      // CHECK-NEXT: loop {"llvm.loop.parallel_access_indices", G4}
    } // CHECK-NEXT: loop {"llvm.loop.ivdep.safelen", i32 2} {"llvm.loop.parallel_access_indices", G2, G3, G5, i32 2}
  }   // CHECK-NEXT: loop {"llvm.loop.parallel_access_indices", G1, i32 4}
}

// CHECK-LABEL: function several
SYCL_EXTERNAL void several(int *a, int *b, int *c, int n) {
  // CHECK-NEXT: subscript G1
  // CHECK-NEXT: subscript G2
  // CHECK-NEXT: subscript G3
  // CHECK-NEXT: loop {"llvm.loop.ivdep.safelen", i32 3} {"llvm.loop.parallel_access_indices", G1, i32 8} {"llvm.loop.parallel_access_indices", G2, i32 3} {"llvm.loop.parallel_access_indices", G3}
  [[intel::ivdep(b, 8)]] [[intel::ivdep(3), intel::ivdep(a)]] for (int i = 0; i < n; ++i) a[i] = b[i] + c[i];
}
}

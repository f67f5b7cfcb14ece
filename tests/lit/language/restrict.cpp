// RUN: umlaut-cxx -std=c++20 -Wall -Wextra -Werror -O2 -S -emit-llvm -o - %s | FileCheck %s
// RUN: for level in 0 2 3; do umlaut-cxx -std=c++20 -O$level %s -o %t && %t || exit; done
#include <cassert>
#define RESTRICT [[umlaut::pointee::restrict]]
#define TEST extern "C" [[gnu::noinline]]
struct two { RESTRICT int *a; RESTRICT int *b; int *plain; };

// CHECK-LABEL: @locals(
// CHECK: ret i32 1
TEST int locals(int *x, int *y) { RESTRICT int *a = x; *a = 1; *y = 2; return *a; }
[[gnu::noinline]] int *same(int *p) { asm("" : "+r"(p)); return p; }
// CHECK-LABEL: @from_calls(
// CHECK: ret i32 1
TEST int from_calls(int *x, int *y) { RESTRICT int *a = same(x); int *b = same(y); *a = 1; *b = 2; return *a; }
// CHECK-LABEL: @both_escape(
// CHECK: ret i32 1
TEST int both_escape(int *x, int *y) { RESTRICT int *a = same(x), *b = same(y); same(a), same(b); *a = 1; *b = 2; return *a; }
// CHECK-LABEL: @fields(
// CHECK: ret i32 1
TEST int fields(two &t) { *t.a = 1; *t.b = 2; return *t.a; }
// CHECK-LABEL: @named(
// CHECK: ret i32 1
TEST int named([[llvm::pointee::metadata::alias::scope("a")]] int *a, [[llvm::pointee::metadata::noalias("a", "b")]] int *b) {
  *a = 1; *b = 2; return *a;
}
// CHECK-LABEL: define internal {{.*}}captured{{.*}}cl
// CHECK-NOT: memcheck
// CHECK: <4 x i32>
TEST void captured(int *x, int *y, int n) {
  RESTRICT int *a = x;
  [=, &y](int n) __attribute__((noinline)) { for (int i = 0; i < n; ++i) a[i] = y[i] + 1; }(n);
}

// Each of these is valid with C's `restrict`, and goes wrong if a promise spreads too far.
int *leaked;
[[gnu::noinline]] void leak(int *p) { leaked = p; }
TEST int copied(int *x, int n) { RESTRICT int *a = x; int *b = a + n; *a = 1; *b = 2; return *a; }
TEST int escaped(int *x) { RESTRICT int *a = x; leak(a); *a = 1; *leaked = 2; return *a; }
TEST int returned(int *x) { RESTRICT int *a = x; int *b = same(a), *c = [&] { return a; }(); *a = 1; *b = 2; *c += *a; return *a; }
TEST int afterwards(int *x, int *y) { { RESTRICT int *a = x; *a = 1; } *y = 2; { RESTRICT int *a = x; return *a; } }
TEST int inner(int *x, int n) { RESTRICT int *a = x; *a = 1; { RESTRICT int *b = a + n; *b = 2; } return *a; }
TEST int sibling(two &t) { *t.a = 1; *t.plain = 2; return *t.a; }
TEST int objects(two &t, two &u) { *t.a = 1; *u.a = 2; return *t.a; }
TEST int through_integer(int *x, long n) { RESTRICT int *a = x; *a = 1; *(int *)((long)a + n) = 2; return *a; }
inline void step(int *x, int *y) { RESTRICT int *a = x, *b = y; *a = *b + 1; }
inline void scoped([[llvm::pointee::metadata::alias::scope("a")]] int *a, [[llvm::pointee::metadata::noalias("a")]] int *b) { *a = *b + 1; }
TEST int inlined(int *x, int *y, int *u, int *v) { step(x, y), step(u, v), scoped(x, y), scoped(u, v); return *y; }
TEST void unrolled(int *x, int *y, int n) {
#pragma unroll 4
  for (int i = 0; i < n; ++i) { RESTRICT int *a = x + i; *a = y[i] + 1; }
}
int main(int one, char **) {
  int x = 0, y = 0, row[65] = {};
  two t{&x, &y, &x};
  assert(locals(&x, &y) == 1 && fields(t) == 1 && named(&x, &y) == 1);
  assert(copied(&x, one - 1) == 2 && escaped(&x) == 2 && afterwards(&x, &x) == 2 && inner(&x, one - 1) == 2);
  assert(returned(&x) == 4 && sibling(t) == 2 && objects(t, t) == 2 && through_integer(&x, one - 1) == 2);
  y = 0;
  assert(inlined(&x, &y, &y, &x) == 4);
  unrolled(row + 1, row, 64 * one);
  assert(row[64] == 64);
}

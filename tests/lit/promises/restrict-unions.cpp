// A store to another member of a union ends the life of a restricted field.
// RUN: for level in 0 2; do umlaut-cxx -std=c++20 -Wall -Werror -O$level %s -o %t && %t || exit; done
// RUN: %ir %s | grep 'load i32, ptr @global,' | not grep noalias
// RUN: umlaut-cxx -std=c++20 -O2 -S -emit-llvm -o - %s | FileCheck %s
#define RESTRICT [[umlaut::pointee::restrict]]
#define TEST extern "C" [[gnu::noinline]]
int global;
// The field points to `global`, which is accessed by name only once the field is gone.
#define BODY(field, ending) { *field = 2; ending; return global; }

struct view { RESTRICT int *p; };
struct pair { short low, high; };
struct tagged { int tag; union { view v; pair n; pair list[2]; }; };
TEST int by_member(tagged &t) BODY(t.v.p, t.n.low = 0)
TEST int by_element(tagged &t) BODY(t.v.p, t.list[1].high = 0)
inline void clear(tagged &t) { t.n.high = 0; }
TEST int by_callee(tagged &t) BODY(t.v.p, clear(t))

struct direct { int tag; union { RESTRICT int *p; long n; }; };
TEST int in_union(direct &t) BODY(t.p, t.n = 0)
struct both { RESTRICT int *own; union { view v; long n; }; };
TEST int beside_union(both &t) { *t.own = 0; BODY(t.v.p, t.n = 0) }

// Clang gives this global a type of its own, which has no union.
tagged initialised{.tag = 1, .n = {1, 2}};
TEST int in_global() BODY(initialised.v.p, initialised.n.high = 0)

// A store beside an array of bytes leaves a field of the same class alone.
// CHECK-LABEL: @beside_bytes(
// CHECK: ret i32 1
struct named { RESTRICT int *p; short count; char name[6]; };
TEST int beside_bytes(named &t) { *t.p = 1; t.count = 0; global = 2; return *t.p; }

int main() {
  int faults = 0, other;
  auto expect = [&](int result) { faults = 2 * faults + (result != 2); global = 7; };
  tagged t[3] = {{0, {{&global}}}, {0, {{&global}}}, {0, {{&global}}}};
  direct d{0, {&global}};
  both b{&other, {{&global}}};
  initialised.v = {&global};
  expect(by_member(t[0])), expect(by_element(t[1])), expect(by_callee(t[2]));
  expect(in_union(d)), expect(beside_union(b)), expect(in_global());
  return faults;
}

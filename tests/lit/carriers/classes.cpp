// RUN: %ir -Wall -Wextra -Werror %s | FileCheck %s --implicit-check-not=umlaut_
#define NOTE(n) [[llvm::variable::metadata::named("note", n)]]
template <int N> struct NOTE(N) general { int data; };
extern template struct general<1>;
template <> struct general<2> { int plain; };
template <> struct NOTE(30) general<3> { int own; };
class NOTE(4) closed final { int hidden = 0; public: int get() { return hidden; } };
struct NOTE(5) empty {};
union NOTE(6) either { char small; long large; };
struct NOTE(7) dynamic { virtual void method() {} };
// These have no named type in the IR.
// CHECK-DAG: @short_member = {{.*}}!note
// CHECK-DAG: @with_table = {{.*}}!note
// CHECK-DAG: @_ZL7unnamed = {{.*}}!note
either short_member = {1};
dynamic with_table;
static struct NOTE(8) { int n; } unnamed;
void sink(...);
// CHECK-LABEL: @use(
// CHECK: %a = alloca {{.*}}!note
// CHECK: %b = alloca {{[^!]*$}}
// CHECK: %c = alloca {{.*}}!note
// CHECK: %d = alloca {{.*}}!note
// CHECK: %e = alloca {{.*}}!note
// CHECK: %f = alloca {{.*}}!note
extern "C" void use() {
  struct NOTE(9) local { int n; };
  general<1> a; general<2> b; general<3> c; closed d; empty e; local f;
  sink(&a, &b, &c, &d, &e, &f, &unnamed);
}

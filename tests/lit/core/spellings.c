// Both forms in C, out of macros, and the text that is no directive.
// RUN: for std in c89 c11 c23; do umlaut-cc -std=$std -Wall -Wextra -Werror -O2 -S -emit-llvm -Xclang -disable-llvm-passes -o - -x c <(sed 's|^//.*||' %s) | FileCheck %s || exit; done
#include <stdnoreturn.h>
#define ATTR(...) [[using clang::attribute::generic: __VA_ARGS__]]
#define NAMED(name) [[llvm::function::attribute::name]]
#define TWICE(n) (2 * (n))
#define convergent broken
/* [[llvm::no::such::thing]] */
#if 0
[[llvm::no::such::thing]]
#endif
const char *text = "[[llvm::no::such::thing]]";
// CHECK: Attrs: cold
// CHECK-NEXT: @long_form(
[[using clang::attribute::generic: llvm::function::attribute::cold]] void long_form(void) {}
// CHECK: Attrs: convergent noinline
// CHECK-NEXT: @mixed(
[[gnu::noinline, llvm::function::attribute::convergent]] void mixed(void) {}
// CHECK: Attrs: hot {{.*}}alignstack(16)
// CHECK-NEXT: @forwarded(
ATTR(llvm::function::attribute::hot, llvm::function::attribute::alignstack(TWICE(8))) void forwarded(void) {}
// CHECK: Attrs: nomerge
// CHECK-NEXT: @by_parameter(
NAMED(nomerge) void by_parameter(void) {}
// CHECK: Attrs: noreturn
// CHECK-NEXT: @shared_name(
[[llvm::function::attribute::noreturn]] void shared_name(void) { for (;;) {} }
// CHECK: Attrs: minsize
// CHECK-NEXT: @reserved(
[[__llvm__::__function__::__attribute__::__minsize__]] void reserved(void) {}
// CHECK: Attrs: norecurse
// CHECK-NEXT: @after_name(
void after_name [[llvm :: function :: attribute :: norecurse]] (void) {}
// CHECK: @statements(
// CHECK: load i32, {{.*}} !range
// CHECK: br {{.*}} !llvm.loop
int statements(int *p, int n) {
  int i, sum;
  [[llvm::metadata::range(0, 4)]] sum = *p;
  [[llvm::metadata::loop::unroll::count(4)]] for (i = 0; i < n; ++i) { int v = p[i]; sum += v; }
  return sum;
}

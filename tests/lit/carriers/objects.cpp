// RUN: %ir -Wall -Wextra -Werror %s | FileCheck %s --implicit-check-not='!on' --implicit-check-not=umlaut_
// RUN: umlaut-cxx -std=c++20 -O2 -S -emit-llvm -o - %s | FileCheck %s --check-prefix=OPT
#define ON [[llvm::metadata::named("on")]]
struct large { long a, b, c; };
struct copied { ON int first; int second; virtual void table() {} };
union either { ON int marked; int plain; };
struct counter { ON int n; counter(int n) : n(n) {} };
// The optimiser folds a constructor once the marks are gone.
// OPT: @folded = {{.*}}global %struct.counter { i32 3 }
counter folded(3);
// CHECK-LABEL: define {{.*}}@_ZN7counterC2Ei(
// CHECK: store i32 {{.*}}!on
extern "C" {
// CHECK-LABEL: @by_value(
// CHECK: load i64, ptr %b{{.*}}!on
long by_value(ON large one) { return one.b; }
// CHECK-LABEL: @returned(
// CHECK: store i64 1, {{.*}}!on
large returned() { ON large result; result.a = 1; return result; }
// A block copy covers the fields that follow too.
// CHECK-LABEL: @copy(
void copy(copied *to, copied *from) { *to = *from; }
// CHECK-LABEL: @unions(
// CHECK: store i32 1, {{.*}}!on
void unions(either *p) { p->marked = 1, p->plain = 2; }
// CHECK-LABEL: @bindings(
// CHECK: load i64, {{.*}}!on
long bindings() { ON auto [a, b, c] = large{1, 2, 3}; return b; }
// CHECK-LABEL: @heads(
// CHECK: load i32, {{.*}}!on
// CHECK: store i32 {{.*}}, ptr %n{{.*}}!on
// CHECK-COUNT-2: load i32, ptr %n{{.*}}!on
bool heads(int *p) { if (ON int n = *p) return n; return false; }
}

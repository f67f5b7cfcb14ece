// RUN: %ir -Wall -Wextra -Werror %s | FileCheck %s --implicit-check-not='!in' --implicit-check-not=umlaut_ --implicit-check-not='br i1 false'
// RUN: umlaut-cxx -O0 -g -c %s -o %t.o
#define IN [[llvm::metadata::named("in")]]
struct guard { ~guard(); };
extern "C" {
void inside(), outside();
bool more();
// CHECK-LABEL: @slots(
// CHECK: load i32, ptr %0{{.*}}!in
// CHECK: store i32 {{.*}}, ptr %arrayidx{{.*}}!in
IN void slots(int *p, int n) { int local = *p + n; p[1] = local; }
// CHECK-LABEL: @unwinding(
// CHECK: invoke void @inside()
// CHECK-NEXT: !in
// CHECK: invoke void @outside()
void unwinding() { guard outer; IN inside(); outside(); }
// CHECK-LABEL: @leaving(
// CHECK: call {{.*}}@more(){{.*}}!in
// CHECK: call void @inside(){{.*}}!in
void leaving() {
  while (true) { IN { if (more()) goto out; inside(); } outside(); }
out:
  outside();
}
// CHECK-LABEL: @returning(
// CHECK: call {{.*}}@more(){{.*}}!in
bool returning(bool on) { if (on) IN return more(); outside(); return false; }
// CHECK-LABEL: @cases(
// CHECK: call void @inside(){{.*}}!in
// CHECK: call void @inside(){{.*}}!in
void cases(int n) {
  switch (n) { case 0: IN inside(); [[fallthrough]]; case 1: outside(); break; default: IN { inside(); break; } }
  outside();
}
// CHECK-LABEL: @catching(
// CHECK: invoke {{.*}}@more()
// CHECK-NEXT: !in
// CHECK-DAG: call void @inside(){{.*}}!in
// CHECK-DAG: !in
void catching() { IN try { if (more()) return; } catch (...) { __builtin_trap(); } outside(); IN inside(); }
// CHECK-LABEL: @nested(
// CHECK: load i32, {{.*}}!range [[WIDE:![0-9]+]]
// CHECK: load i32, {{.*}}!range [[NARROW:![0-9]+]]
[[llvm::metadata::range(0, 100)]] int nested(int *p) { int a = p[0]; [[llvm::metadata::range(1, 5)]] a += p[1]; return a; }
// CHECK-LABEL: @weighted(
// CHECK: br i1 {{.*}}!prof [[WEIGHTS:![0-9]+]], !unpredictable
void weighted(bool on) { [[llvm::metadata::unpredictable, llvm::metadata::prof("branch_weights", 9, 1)]] if (on) outside(); }
}
// CHECK-DAG: [[WIDE]] = !{i32 0, i32 100}
// CHECK-DAG: [[NARROW]] = !{i32 1, i32 5}
// CHECK-DAG: [[WEIGHTS]] = !{!"branch_weights", i32 9, i32 1}

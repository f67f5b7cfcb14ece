// RUN: . %S/../Inputs/release.sh
// RUN: umlaut explain %s -- -std=c++20 -Wno-umlaut-unapplied | FileCheck %s -DONE=$(pick 19 4 8) -DOTHER=$(pick 19 8 4)
// RUN: umlaut explain %s --json -- -w | python3 -c 'import json, sys; [print(d["line"], d["instantiation"], d["status"], d["checkable"]) for d in json.load(sys.stdin)["directives"]]' | FileCheck %s --check-prefix=JSON
// RUN: umlaut explain %s -- -O0 -w | FileCheck %s --check-prefix=O0
// RUN: echo 'int x;' > %t.c && umlaut explain %t.c | grep -q 'No directive'
// RUN: echo '[[llvm::no::such]] int x;' > %t.c && not umlaut explain %t.c 2>&1 | grep -q 'error: unknown directive'
// RUN: echo "$sycl_external [[llvm::function::attribute::cold]] void f() {}" > %t.cpp
// RUN: umlaut explain %t.cpp -- -Werror $sycl_device | grep 'in f(): kept'
void work(int);
// CHECK: verdicts.cpp:[[@LINE+6]]:{{.*}}: llvm::function::attribute::named("shape", N)
// CHECK-NEXT: function in void shaped<[[ONE]]>(): kept
// CHECK-NEXT: "shape"="[[ONE]]"
// CHECK-NEXT: function in void shaped<[[OTHER]]>(): kept
// CHECK-NEXT: "shape"="[[OTHER]]"
// JSON: [[@LINE+1]] void shaped<4>() kept None
template <int N> [[llvm::function::attribute::named("shape", N)]] void shaped() { work(N); }
template void shaped<4>();
template void shaped<8>();
// CHECK: unroll::count(4)
// CHECK-NEXT: loop in unrolled(int): consumed
// CHECK-NEXT: !{!"llvm.loop.unroll.count", i32 4}
// O0: loop in unrolled(int): kept
void unrolled(int n) { [[llvm::metadata::loop::unroll::count(4)]] for (int i = 0; i < n; ++i) work(i); }
// CHECK: loop in tagged(int): kept
// CHECK: loop in tagged(int): lost (the loop is gone)
void tagged(int n) {
  [[llvm::metadata::loop::named("acme.ii", 2)]] for (int i = 0; i < n; ++i) work(i);
  [[llvm::metadata::loop::named("acme.ii", 3)]] for (int i = 0; i < 2; ++i) work(i);
}
// It is followed into the caller.
// CHECK: instruction in inner(int*): kept
// CHECK-NEXT: load i32, ptr %0, align 4, !range !{i32 0, i32 10}
// JSON: [[@LINE+1]] inner(int*) kept True
inline int inner(int *p) { [[llvm::metadata::range(0, 10)]] return *p; }
int outer(int *p) { return inner(p); }
// CHECK: instruction in folded(int*): unknown
bool folded(int *p) { [[llvm::metadata::range(0, 10)]] return *p < 10; }
// CHECK: instruction in dead(int*): lost
void dead(int *p) { [[llvm::metadata::named("acme.note")]] *p = 1; *p = 2; }
// CHECK: instruction in promoted(void (*)(int)): consumed
// CHECK-NEXT: call void @_Z4worki(
void promoted(void (*step)(int)) { [[llvm::metadata::callees(work)]] step(1); }
// CHECK: function in forced(): consumed
[[llvm::function::attribute::alwaysinline]] inline void forced() { work(1); }
// CHECK: parameter in apart(int, int*): kept
// CHECK-NEXT: nofree on IR parameter 1
// JSON: [[@LINE+1]] apart(int, int*) kept False
void apart(int, [[llvm::parameter::attribute::nofree]] int *p) { forced(), *p = 0; }
// CHECK: nowhere: lost (there is no loop
[[llvm::metadata::loop::unroll::full]] void straight() {}
// CHECK: instruction in added(unsigned int): kept
// CHECK-NEXT: add nuw i32
unsigned added(unsigned n) { [[llvm::instruction::flag::nuw]] return n + 7; }
// CHECK: Promises that cannot be checked by --umlaut-check:
// CHECK-NEXT: llvm::parameter::attribute::nofree
// CHECK-NOT: {{.}}

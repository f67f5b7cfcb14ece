// RUN: %ir -Wall -Wextra -Werror %s > %t.ll && FileCheck %s --implicit-check-not=set_tag --implicit-check-not=umlaut_ < %t.ll
// RUN: python3 %S/../core/Inputs/loops.py < %t.ll | FileCheck %s --check-prefix=LOOP --match-full-lines
// RUN: umlaut-cxx -std=c++20 -O0 -g -c %s -o %t.o && umlaut-cxx -std=c++20 -O2 -fsanitize=undefined -c %s -o %t.o
#define DECORATOR [[umlaut::marker::decorator]]
[[umlaut::marker::loop, llvm::metadata::loop::named("tag", umlaut::arg(0))]] void set_tag(int);
[[umlaut::marker::loop, llvm::metadata::loop::unroll::count(umlaut::arg(1))]] void set_unroll(...);
[[umlaut::marker::function, llvm::function::attribute::named("flow", umlaut::arg(0), umlaut::arg(1))]] void flow(const char *, unsigned);
[[umlaut::marker::argument(0), llvm::variable::annotation("{banks:", umlaut::arg(1), "}")]] void banks(void *, int);
[[umlaut::marker::argument(0), llvm::call::bundle("part", umlaut::arg(0), umlaut::arg(1))]] void part(void *, long);
[[umlaut::marker::argument(0), llvm::parameter::attribute::nonnull]] void port(void *);
template <int N, class F> DECORATOR void tagged(F body) { set_tag(N); body(); }
template <class F> DECORATOR void unrolled(int n, F body) { set_unroll("", n * 2); body(); }
template <class F> DECORATOR void both(F body) { tagged<7>([&] { unrolled(3, body); }); }
template <class F> DECORATOR void own_loop(F body) { for (int i = 0; i < 4; ++i) { set_tag(9); body(); } }
template <class F> DECORATOR void flowing(F body) { flow("all", ~0u); body(); }
struct memory { long before; float data[8]; DECORATOR memory(int n) { banks(data, n); part(this, 2); } };
struct guard { ~guard(); };
void work();
// CHECK-DAG: c"{banks:2}\00"
// CHECK-DAG: c"{banks:4}{banks:8}\00"
// CHECK-DAG: @llvm.global.annotations = {{.*}}@table
int table[4];
extern "C" {
// LOOP: direct: 2 1
void direct(int n) {
  guard needs_unwinding;
  for (int i = 0; i < n; ++i) { for (int j = 0; j < n; ++j) if (j == 3) { set_tag(2); break; } do set_tag(1); while (false); }
}
// LOOP: decorated: 3 4 7 -
void decorated(int n) {
  for (int i = 0; i < n; ++i) tagged<3>(work);
  for (int i = 0; i < n; ++i) unrolled(2, [&] { tagged<4>(work); });
  for (int i = 0; i < n; ++i) both(work);
  for (int i = 0; i < n; ++i) own_loop(work);
}
// LOOP: {{.*}}own_loop{{.*}}: 9
// CHECK: define {{.*}} @function() [[FLOW:#[0-9]+]]
void function() { flowing(work); }
// CHECK-LABEL: @objects(ptr noundef nonnull %p)
// CHECK-DAG: call void @llvm.var.annotation.p0.p0(ptr %local,
// CHECK-DAG: call void @llvm.sideeffect() [ "part"(ptr %local, i64 2) ]
// CHECK-DAG: call void @llvm.var.annotation.p0.p0(ptr %array,
void objects(int *p) {
  memory local(2);
  int array[4];
  banks(array, 4), [&] { banks(&array[1], 8); }(), banks(table, 2), port(p), [&] { *p = 0; }();
}
}
// CHECK: attributes [[FLOW]] = {{.*}}"flow"="all,4294967295"
// CHECK-DAG: !{!"llvm.loop.unroll.count", i32 4}
// CHECK-DAG: !{!"llvm.loop.unroll.count", i32 6}

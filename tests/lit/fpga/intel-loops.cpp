// Each attribute of loops but ivdep.
// RUN: for level in "" -O0; do umlaut build %s --target fpga-intel --emit ir -o - -- $level -Wall -Wextra -Werror \
// RUN:   | %S/Inputs/facts.py | FileCheck %s --match-full-lines || exit; done
#define LOOP for (int i = 0; i < n; ++i) *p += i

// CHECK-LABEL: function _Z9dependentILi3EEvPii
// CHECK-NEXT: loop {"llvm.loop.ii.count", i32 3} {"llvm.loop.max_concurrency.count", i32 6}
// CHECK-LABEL: function _Z9dependentILi5EEvPii
// CHECK-NEXT: loop {"llvm.loop.ii.count", i32 5} {"llvm.loop.max_concurrency.count", i32 10}
template <int II> void dependent(int *p, int n) { [[intel::initiation_interval(II), intel::max_concurrency(II * 2ull)]] LOOP; }

// CHECK-LABEL: function each
extern "C" SYCL_EXTERNAL void each(int *p, int n) {
  dependent<3>(p, n), dependent<5>(p, n);
  [[intel::loop_coalesce]] LOOP;              // CHECK-NEXT: loop {"llvm.loop.coalesce.enable"}
  [[intel::loop_coalesce(2)]] LOOP;           // CHECK-NEXT: loop {"llvm.loop.coalesce.count", i32 2}
  [[intel::disable_loop_pipelining]] LOOP;    // CHECK-NEXT: loop {"llvm.loop.intel.pipelining.enable", i32 0}
  [[intel::enable_loop_pipelining]] LOOP;     // CHECK-NEXT: loop {"llvm.loop.intel.pipelining.enable", i32 1}
  [[intel::max_interleaving(1)]] LOOP;        // CHECK-NEXT: loop {"llvm.loop.max_interleaving.count", i32 1}
  [[intel::speculated_iterations(0)]] LOOP;   // CHECK-NEXT: loop {"llvm.loop.intel.speculated.iterations.count", i32 0}
  [[intel::nofusion]] LOOP;                   // CHECK-NEXT: loop {"llvm.loop.fusion.disable"}
  [[intel::loop_count(7)]] LOOP;              // CHECK-NEXT: loop {"llvm.loop.intel.loopcount", i32 7}
  [[intel::max_reinvocation_delay(9)]] LOOP;  // CHECK-NEXT: loop {"llvm.loop.intel.max_reinvocation_delay.count", i32 9}
  [[intel::loop_count_min(1)]] [[intel::loop_count_max(30), intel::loop_count_avg(20)]] LOOP;
  // CHECK-NEXT: loop {"llvm.loop.intel.loopcount_avg", i32 20} {"llvm.loop.intel.loopcount_max", i32 30} {"llvm.loop.intel.loopcount_min", i32 1}
}

struct Filter {
  template <class T> SYCL_EXTERNAL static void run(T *p, int n) { [[intel::nofusion]] LOOP; }
};
template void Filter::run(int *, int);
void SYCL_EXTERNAL later(int *p, int n) { Filter::run(p, n); }

// CHECK-LABEL: function shapes
SYCL_EXTERNAL extern "C" void shapes(int *p, int n) {
  // CHECK-NEXT: loop {"llvm.loop.ii.count", i32 2}
  // CHECK-NEXT: loop
  // CHECK-NEXT: loop {"llvm.loop.ii.count", i32 1}
  [[intel::initiation_interval(1)]] while (*p < n)
    for (int j = 0; j < n; ++j) [[intel::initiation_interval(2), intel::initiation_interval(2)]] LOOP;
  // CHECK-NEXT: loop {"llvm.loop.ii.count", i32 3}
  [[intel::initiation_interval(3)]] do ++*p; while (*p < n);
  // CHECK-NEXT: loop {"llvm.loop.ii.count", i32 4}
  int all[4] = {};
  [[intel::initiation_interval(4)]] for (int one : all) *p += one;
  // CHECK-NEXT: loop {"llvm.loop.ii.count", i32 5} {"llvm.loop.unroll.count", i32 2}
#pragma unroll 2
  [[intel::initiation_interval(5)]] LOOP;
}

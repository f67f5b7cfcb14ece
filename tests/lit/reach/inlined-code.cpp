// With `umlaut::region::inlined`, a directive on code covers the inline functions that it calls, for this caller alone.
// RUN: for debug in '' -g; do umlaut-cxx -std=c++20 -O2 $debug -Wall -Werror -S -emit-llvm %s -o - | FileCheck %s || exit; done
// RUN: for flags in '-O0 -g' -O2 '-O1 --umlaut-check' '-O2 --coverage'; do umlaut-cxx -std=c++20 $flags %s -o %t && %t || exit; done
// RUN: umlaut-cxx -std=c++20 -O0 -S -emit-llvm %s -o - | not grep -E 'umlaut\.(followed|closed|written)'
// RUN: umlaut-cxx -std=c++20 -DWRONG -c %s -o %t.o 2>&1 | python3 %S/../Inputs/expect.py %s
// RUN: umlaut explain %s -- -std=c++20 | grep -A3 ': llvm::instruction::flag::reassoc' | grep 'accumulate.*inlined.*kept'
#include <algorithm>
#include <atomic>
#include <numeric>
#define INLINED umlaut::region::inlined
#define FLAG llvm::instruction::flag
#define META llvm::metadata
inline unsigned depth(unsigned n) { return n ? depth(n - 1) + 1 : 0; }
inline void own(int *p) { [[META::named("acme.level", 2)]] *p = 1; p[8] = 2; }
inline bool is_nan(float x) { [[FLAG::nnan(false)]] return x != x; }
inline int throwing(int n) { struct Guard { ~Guard() { std::atomic_signal_fence(std::memory_order_seq_cst); } } guard; if (n < 0) throw n; return n * 3; }
[[gnu::noinline]] unsigned apart(unsigned n) { return n + 5; }

extern "C" {
// CHECK-LABEL: @sum(
// CHECK: fadd reassoc <4 x float>
float sum(const float *p, int n) { [[INLINED, FLAG::reassoc]] return std::accumulate(p, p + n, 0.f); }
// CHECK-LABEL: @exact_sum(
// CHECK-NOT: reassoc
float exact_sum(const float *p, int n) { return std::accumulate(p, p + n, 0.f); }

// CHECK-LABEL: @whole(
// CHECK: atomicrmw {{.*}}!acme.fine
[[INLINED, META::named("acme.fine")]] void whole(std::atomic<int> &n) { ++n; }
// CHECK-LABEL: @initialiser(
// CHECK: load atomic {{.*}}!acme.fine
int initialiser(std::atomic<int> &n) { [[INLINED, META::named("acme.fine")]] int seen = n.load(); return seen; }

// CHECK-LABEL: @loop(
// CHECK: store <16 x i32>
void loop(int *p, int n) { [[INLINED, META::loop::vectorize::width(16)]] std::for_each(p, p + n, [](int &x) { x *= 3; }); }

// The callee's own directive is nearer.
// CHECK-LABEL: @nearer(
// CHECK: store i32 1, {{.*}}!acme.level ![[OWN:[0-9]+]]
// CHECK: store i32 2, {{.*}}!acme.level ![[OUTER:[0-9]+]]
void nearer(int *p) { [[INLINED, META::named("acme.level", 1)]] own(p); }
// CHECK-LABEL: @closed(
// CHECK: fcmp uno
bool closed(const float *p) { [[INLINED, FLAG::ninf, FLAG::nsz]] return is_nan(*p + 1); }
}
// CHECK-DAG: ![[OWN]] = !{i32 2}
// CHECK-DAG: ![[OUTER]] = !{i32 1}

#ifdef WRONG
void lost(std::atomic<int> &n) { [[META::named("acme.fine")]] ++n; } // warning: put 'umlaut::region::inlined' beside it
void none(int *p) { [[META::nontemporal]] std::fill(p, p + 4, 1); } // warning: put 'umlaut::region::inlined' beside it
float flags(float *p) { [[FLAG::reassoc]] return std::accumulate(p, p + 9, 0.f); } // warning: is lost when that is inlined
[[INLINED, llvm::function::attribute::cold]] void alone() {} // warning: no directive beside it
void external();
void stays() { [[META::named("acme.call")]] external(); }
#endif

int main() {
  unsigned total = 0;
  [[INLINED, FLAG::nuw]] total = depth(9) + apart(-1u);
  try { [[INLINED, FLAG::nsw]] total += throwing(2) + throwing(-1); } catch (int) { ++total; }
  return total != 14;
}

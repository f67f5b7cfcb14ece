// A restricted parameter does not hide a neighbour's store, wherever the barrier is.
// RUN: umlaut-cxx -std=c++20 -O2 -Werror -DOTHER -c %s -o %t.o
// RUN: umlaut-cxx -std=c++20 -O2 -Werror -DHOST %s %t.o -o %t && %t
// RUN: for target in nvptx64-nvidia-cuda amdgcn-amd-amdhsa; do \
// RUN:   %ir --target=$target -nogpulib -DDEVICE %s | FileCheck %s || exit; \
// RUN: done
// RUN: %ir -DDEVICE %s | FileCheck %s --check-prefix=PLAIN
// RUN: umlaut build %s --target nvptx --emit ir -o - -- -DHELPER | FileCheck %s --check-prefix=HELPER
// RUN: umlaut explain %s -- -DHOST | grep -q 'left off: it calls code that this unit does not show'
#define RESTRICT [[umlaut::pointee::restrict]]
extern "C" void wait_elsewhere();

#ifdef DEVICE
// Without a device, a kernel or a barrier, a unit has no work-items.
// CHECK: @unknown(ptr noundef %p)
// PLAIN: @unknown(ptr noalias
extern "C" int unknown(RESTRICT int *p) { *p = 1; wait_elsewhere(); return *p; }
// CHECK: @indirect(ptr noundef %p,
extern "C" int indirect(RESTRICT int *p, void (*wait)()) { *p = 1; wait(); return *p; }
// CHECK: @computes(ptr noalias
[[gnu::const]] int lane();
extern "C" int computes(RESTRICT int *p) { return *p = lane(); }
// CHECK: @as_in_clang(ptr noalias
extern "C" int as_in_clang(int *__restrict p) { *p = 1; wait_elsewhere(); return *p; }
#if defined __NVPTX__ || defined __AMDGCN__
// CHECK: @built_in(ptr noundef %p)
extern "C" int built_in(RESTRICT int *p) {
  *p = 1;
#ifdef __NVPTX__
  __nvvm_bar_sync(0);
#else
  __builtin_amdgcn_s_barrier();
#endif
  return *p;
}
#endif
#else
#include <umlaut/device.hpp>
#endif

#ifdef OTHER
void wait_elsewhere() { umlaut::barrier(); }
#elif !defined DEVICE
// The helper only reads, and its caller has written in another work-item.
// HELPER: call void @llvm.nvvm.bar{{[^!]*$}}
// HELPER-NEXT: load i32
static int after_barrier(RESTRICT const int *p) { umlaut::barrier(); return *p; }
[[umlaut::kernel]] void by_helper(int *tile, int *out) {
  auto i = umlaut::local_id();
  if (i == 3) *tile = 2;
  out[i] = after_barrier(tile) - (i == 0);
}
#endif

#ifdef HOST
#include <initializer_list>
template <class Wait> [[gnu::always_inline]] inline int shifted(int *tile, Wait wait) {
  auto i = umlaut::local_id();
  tile[i] = 1;
  wait();
  tile[i + 1] = 2;
  wait();
  return tile[i];
}
[[umlaut::kernel]] void by_other_unit(RESTRICT int *tile, int *out) {
  out[umlaut::local_id()] = shifted(tile, wait_elsewhere);
}
struct group { virtual void wait() { umlaut::barrier(); } } whole, *current = &whole;
[[umlaut::kernel]] void by_virtual_call(int *__restrict tile, int *out) {
  out[umlaut::local_id()] = shifted(tile, [] { current->wait(); });
}

int main() {
  int faults = 0;
  for (auto kernel : {by_helper, by_other_unit, by_virtual_call}) {
    int tile[5] = {}, out[4];
    umlaut::launch(1, 4, kernel, tile, out);
    faults = 2 * faults + (out[0] != 1 || out[3] != 2);
  }
  return faults;
}
#endif

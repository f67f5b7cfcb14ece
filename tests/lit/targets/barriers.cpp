// A neighbour's store is seen after a barrier, also through a restricted parameter.
// RUN: . %S/../Inputs/release.sh
// RUN: umlaut-cxx -O2 -DHOST %s -o %t && %t
// RUN: waits() { umlaut build %s --target $1 --emit ir -o - | FileCheck %s -DWAIT=$2; }
// RUN: waits nvptx $(pick 21 barrier bar.sync) && waits amdgcn barrier && waits $(pick 20 spirv spir) arrier
// RUN: umlaut explain %s | grep -q 'left off: other work-items may write'
// RUN: umlaut build %s --target nvptx -o - -- -DFENCE | grep -q 'entry fenced'
// RUN: umlaut build %s --target amdgcn --emit ir -o - | not grep -q amdgpu.no.fine.grained.memory
// RUN: if needs 20; then not umlaut build %s --target spirv --arch v1.0 -o %t.spv -- -DSHUFFLE 2>&1 | FileCheck %s --check-prefix=OLD; fi
#include <umlaut/cpu.hpp>
#include <umlaut/device.hpp>

// CHECK: @shift(ptr {{[^,]*}}%{{[^,]*}}, ptr {{[^,]*}}%{{[^,]*}}, ptr {{[^,]*}}noalias
// CHECK: [[WAIT]]
// CHECK: [[WAIT]]
// CHECK: load i32
extern "C" [[umlaut::kernel]] void shift([[umlaut::restricted]] int *tile, int *__restrict out, [[umlaut::restricted]] const int *in) {
  auto i = umlaut::local_id();
  int next = in[i];
  tile[i] = 1;
  umlaut::barrier();
  tile[i + 1] = next;
  umlaut::barrier();
  out[i] = tile[i];
}
extern "C" [[umlaut::kernel]] void add(double *total) { umlaut::atomic_add(total, 1.); }
#ifdef FENCE
extern "C" [[umlaut::kernel]] void fenced(int *p) { p[0] = 1; __atomic_signal_fence(__ATOMIC_SEQ_CST); p[1] = 2; }
#elif defined SHUFFLE
// OLD: barriers.cpp:[[@LINE+1]]:{{.*}}error: a shuffle needs SPIR-V v1.3
extern "C" [[umlaut::kernel]] void shuffled(int *p) { *p = umlaut::shuffle(*p, 1); }
#elif defined HOST
int main() {
  int tile[5], out[4], in[4] = {2, 2, 2, 2};
  umlaut::launch(1, 4, shift, tile, out, in);
  return out[0] != 1 || out[3] != 2;
}
#endif

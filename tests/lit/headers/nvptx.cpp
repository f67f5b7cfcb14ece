// REQUIRES: ptxas
// RUN: . %S/../Inputs/release.sh
// RUN: umlaut build %s --target nvptx --arch sm_90 -o %t.ptx -- -Wall -Wextra -Werror && FileCheck %s <%t.ptx \
// RUN:   --check-prefixes=CHECK$(needs 19 echo ,CONSTANT)$(needs 20 echo ,SHAPE) -DWORD=$(pick 21 b32 f32)
// RUN: ptxas -arch=sm_90 -v --entry hungry,limited %t.ptx -o %t.cubin 2>&1 | grep -E 'Compiling|Used' | paste - - \
// RUN:   | FileCheck %s --check-prefix=REPORT
// RUN: umlaut build %s --target nvptx --arch sm_90 --emit obj -o %t.cubin -- -O0
#include <umlaut/device.hpp>

namespace nv = umlaut::nvptx;

// CHECK-LABEL: .entry bounded(
// CHECK:      .maxntid 256
// CHECK-NEXT: .minnctapersm 2
// CHECK:      .maxclusterrank 4
// CHECK-DAG:  %laneid
// CHECK-DAG:  %smid
// CHECK-DAG:  %globaltimer
extern "C" [[umlaut::kernel, nvptx::launch_bounds(256, 2), nvptx::max_cluster_rank(4)]] void bounded(long *out) {
  *out = nv::laneid() + nv::smid() + nv::globaltimer() + nv::clock64() + nv::warpid() + nv::nsmid() + nv::lanemask_lt();
}

// CHECK-LABEL: .entry {{.*}}clustered{{.*}}(
// SHAPE: .reqnctapercluster 2, 1, 1
// CHECK: barrier.cluster.arrive
// CHECK: barrier.cluster.wait
// CHECK: %cluster_ctarank
#if __clang_major__ >= 20
[[nvptx::cluster_dims(2, 1, 1)]]
#endif
[[umlaut::kernel]] void clustered(unsigned *out) {
  nv::sync_cluster();
  *out = nv::cluster_ctarank() + nv::cluster_nctarank();
}

// A double moves as two words.
// CHECK-LABEL: .entry warp(
// CHECK-COUNT-2: shfl.sync.down.b32 {{.*}}, 1, 31, -1;
// CHECK: shfl.sync.up.b32 {{.*}}, 2, 0, -1;
// CHECK: shfl.sync.bfly.b32 {{.*}}, 4, 31, -1;
// CHECK: shfl.sync.idx.b32 {{.*}}, 3, 31, 15;
// CHECK: vote.sync.all.pred
// CHECK: vote.sync.any.pred
// CHECK: vote.sync.ballot.b32
// CHECK: bar.warp.sync
extern "C" [[umlaut::kernel]] void warp(double *wide, int *narrow) {
  *wide = nv::shuffle_down(*wide, 1);
  int value = nv::shuffle(nv::shuffle_xor(nv::shuffle_up(*narrow, 2), 4), 3, 0xF);
  *narrow = nv::ballot(nv::any(nv::all(value > 0)));
  nv::sync_warp();
}

// Only the promised loads go through the read-only cache.
// CHECK-LABEL: .entry cached(
// CHECK: ld.global.nc.[[WORD]]
// CHECK: ld.global.nc.[[WORD]]
// CHECK: ld.global.[[WORD]]
extern "C" [[umlaut::kernel]] void cached(float *out, const float *a, [[nvptx::read_only]] const float *b, float *c) {
  out[0] = nv::load_read_only(a);
  out[1] = *b;
  out[2] = *c;
}

struct Table {
  int entries[64];
};
__attribute__((noinline)) int look_up(const Table &table, int index) { return table.entries[index]; }

// CHECK-LABEL: .entry constant(
// CONSTANT-NOT: .local
// CONSTANT: cvta.param
#if __clang_major__ >= 19
#define CONSTANT [[nvptx::grid_constant]]
#else
#define CONSTANT
#endif
extern "C" [[umlaut::kernel]] void constant(CONSTANT const Table table, int *out) {
  *out = look_up(table, *out);
}

[[gnu::always_inline]] inline void keep_many_values(float *data) {
  [[umlaut::shared]] float tile[100];
  float values[64];
#pragma unroll
  for (int i = 0; i < 64; ++i) values[i] = data[i * umlaut::local_id(0)];
  tile[umlaut::local_id(0)] = values[0];
  umlaut::barrier();
#pragma unroll
  for (int i = 0; i < 64; ++i) data[i] = values[i] * tile[i];
}

// REPORT-DAG: 'hungry' {{.*}} Used {{[6-9][0-9]}} registers, {{.*}} 400 bytes smem
// REPORT-DAG: 'limited' {{.*}} Used 32 registers, {{.*}} 400 bytes smem
extern "C" [[umlaut::kernel]] void hungry(float *data) { keep_many_values(data); }
extern "C" [[umlaut::kernel, nvptx::maxnreg(32)]] void limited(float *data) { keep_many_values(data); }

// RUN: . %S/../Inputs/release.sh
// RUN: umlaut build %s --target amdgcn --arch gfx90a -o %t.s -- -Wall -Wextra -Werror && FileCheck %s <%t.s \
// RUN:   -DSWAP=$(pick 23 v_mov_b32_dpp ds_bpermute_b32)
// RUN: umlaut build %s --target amdgcn --arch gfx1100 -o %t.o -- -O0 && ld.lld -shared --no-undefined %t.o -o %t.hsaco
// RUN: llvm-readelf --notes %t.hsaco | FileCheck %s --check-prefixes=NOTES$(needs 19 echo ,GROUPS)
// RUN: not umlaut build %s --target amdgcn -o %t.o -- -DBAD 2>&1 | FileCheck %s --check-prefix=BAD
#include <umlaut/device.hpp>

namespace amd = umlaut::amdgcn;

// CHECK-LABEL: {{^}}lanes:
// CHECK-DAG: v_mbcnt_hi_u32_b32
// CHECK-DAG: [[SWAP]]
// CHECK-DAG: v_readlane_b32
// CHECK-DAG: v_readfirstlane_b32
// CHECK: ; Occupancy: 2
// NOTES: .max_flat_workgroup_size: 128
// NOTES-NEXT: .name: lanes
extern "C" [[umlaut::kernel, amdgcn::flat_work_group_size(64, 128), amdgcn::waves_per_eu(1, 2)]] void lanes(float *data) {
  float own = data[amd::lane_id()];
  data[amd::lane_id()] = amd::shuffle(own, amd::lane_id() ^ 1) + amd::read_lane(own, 3) + amd::read_first_lane(own) +
                         amd::ballot(own > 0) + amd::all(own > 1) + amd::wave_size();
}

// GROUPS: .max_num_workgroups_x: 7
#if __clang_major__ >= 19
[[amdgcn::max_work_groups(7, 1, 1)]]
#endif
[[umlaut::kernel]] void few(umlaut::size_t *out) {
  *out = umlaut::global_size(1);
}

#ifdef BAD
// BAD: amdgcn.cpp:[[@LINE+1]]:{{.*}} error: unknown key 'amdgpu-wave-per-eu'; did you mean 'amdgpu-waves-per-eu'?
[[umlaut::kernel, llvm::function::attribute::named("amdgpu-wave-per-eu", 2)]] void misspelt() {}
// BAD: amdgcn.cpp:[[@LINE+1]]:{{.*}} error: 'amdgpu-flat-work-group-size' takes a minimum and then a maximum
[[umlaut::kernel, llvm::function::attribute::named("amdgpu-flat-work-group-size", 128, 64)]] void backwards() {}
// BAD: amdgcn.cpp:[[@LINE+1]]:{{.*}} error: 'reqd_work_group_size' has no effect on a function that is not a kernel
[[umlaut::work_group_size(64)]] void helper() {}
#endif

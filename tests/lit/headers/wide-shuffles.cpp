// A shuffle reaches every lane of the wave. From gfx10 to gfx11, `ds_bpermute` stays within a half of 64 lanes.
// RUN: . %S/../Inputs/release.sh
// RUN: build() { umlaut build %s --target $1 --emit asm -o - -- $2 $3; }
// RUN: if since 22; then build amdgcn:gfx1100 -mwavefrontsize64 | grep v_permlane64; fi
// RUN: since 22 || build amdgcn:gfx1100 -mwavefrontsize64 | FileCheck %s --check-prefix=READS $(since 20 echo --implicit-check-not=ds_bpermute)
// RUN: build amdgcn:gfx1030 -mwavefrontsize64 | FileCheck %s --check-prefix=READS $(since 20 echo --implicit-check-not=ds_bpermute)
// RUN: build amdgcn:gfx1030 -mwavefrontsize64 -O0 | FileCheck %s --check-prefix=READS
// RUN: build amdgcn:gfx700 | FileCheck %s --check-prefix=READS
// RUN: for arch in gfx90a gfx1030 gfx1100; do \
// RUN:   build amdgcn:$arch | FileCheck %s --check-prefix=PULLS --implicit-check-not=v_permlane64 || exit; \
// RUN: done
// READS: v_readlane_b32
// PULLS: {{ds_bpermute_b32|ds_swizzle_b32|_dpp |v_permlanex16}}

// Lanes count round on SPIR-V, as they do elsewhere.
// RUN: if since 20; then build spirv | FileCheck %s --check-prefix=SPV; fi
// SPV: [[LANE:%[0-9]+]] = OpUMod
// SPV: OpGroupNonUniformShuffle {{.*}} [[LANE]]

// RUN: build nvptx | FileCheck %s --check-prefix=PTX
#include <umlaut/device.hpp>

extern "C" [[umlaut::kernel]] void across(int *data) {
  data[umlaut::global_id(0)] = umlaut::shuffle_xor(data[umlaut::global_id(0)], 33);
}

#ifdef __UMLAUT_NVPTX__
// No lane has a neighbour that far, so each keeps its own. The instruction would take 33 for 1.
// PTX: shfl.sync.down.b32 {{%r[0-9]+}}, {{%r[0-9]+}}, 0, 31
extern "C" [[umlaut::kernel]] void far(int *data) { *data = umlaut::nvptx::shuffle_down(*data, 33); }
#endif

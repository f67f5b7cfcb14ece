// A shuffle reaches every lane of the wave. From gfx10 to gfx11, `ds_bpermute` stays within a half of 64 lanes.
// RUN: . %S/../Inputs/release.sh
// RUN: build() { umlaut build %s --target $1 --emit asm -o - -- $2 $3; }
// RUN: ! since 22 || build amdgcn:gfx1100 -mwavefrontsize64 | grep v_permlane64
// RUN: since 22 || build amdgcn:gfx1100 -mwavefrontsize64 | FileCheck %s --check-prefix=READS $(needs 20 echo --implicit-check-not=ds_bpermute)
// RUN: build amdgcn:gfx1030 -mwavefrontsize64 | FileCheck %s --check-prefix=READS $(needs 20 echo --implicit-check-not=ds_bpermute)
// RUN: build amdgcn:gfx1030 -mwavefrontsize64 -O0 | FileCheck %s --check-prefix=READS
// RUN: build amdgcn:gfx700 | FileCheck %s --check-prefix=READS
// RUN: pulls() { build amdgcn:$1 | FileCheck %s --check-prefix=PULLS -DPULL=$2 --implicit-check-not=v_permlane64; }
// RUN: pulls gfx90a ds_bpermute_b32
// RUN: for arch in gfx1030 gfx1100; do pulls $arch $(pick 23 _dpp ds_bpermute_b32) || exit; done
// READS: v_readlane_b32
// PULLS: [[PULL]]

// Lanes count round on SPIR-V, as they do elsewhere.
// RUN: if needs 20; then build spirv | FileCheck %s --check-prefix=SPV; fi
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

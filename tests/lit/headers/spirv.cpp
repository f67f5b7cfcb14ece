// Debian's validator is older than the cache controls, so this takes conda-forge's.
// REQUIRES: spirv-translator
// REQUIRES: clang-20-or-later
// BECAUSE: LLVM has had its back end for SPIR-V since then
// RUN: . %S/../Inputs/release.sh
// RUN: for level in -O0 -O2; do \
// RUN:   umlaut build %s --target spirv -o %t.spv -- $level -Wall -Wextra -Werror && "$UMLAUT_SPIRV_TRANSLATOR/bin/spirv-val" %t.spv && \
// RUN:   "$UMLAUT_SPIRV_TRANSLATOR/bin/spirv-dis" %t.spv | FileCheck %s --check-prefixes=CHECK$(needs 22 echo ,BOUNDED) || exit; \
// RUN: done
#include <umlaut/device.hpp>

namespace spv = umlaut::spirv;

// CHECK-DAG: OpExecutionMode %{{.*}} LocalSizeHint 8 4 2
// CHECK-DAG: OpExecutionMode %{{.*}} SubgroupSize 16
// BOUNDED-DAG: OpExecutionMode %{{.*}} MaxWorkgroupSize{{.*}} 64 8 8
// CHECK-DAG: BuiltIn GlobalOffset
// CHECK-DAG: BuiltIn GlobalSize
// CHECK-DAG: BuiltIn WorkDim
// CHECK-DAG: BuiltIn NumSubgroups
// CHECK-DAG: BuiltIn SubgroupId
// CHECK-DAG: BuiltIn SubgroupSize
extern "C" [[umlaut::kernel, spirv::work_group_size_hint(8, 4, 2),
#if __clang_major__ >= 22
             spirv::max_work_group_size(64, 8, 8),
#endif
             spirv::sub_group_size(16)]] void built_ins(umlaut::size_t *out) {
  spv::sub_group_barrier();
  *out = spv::global_offset(1) + spv::global_size(2) + spv::work_dim() + spv::num_sub_groups() + spv::sub_group_id() +
         spv::sub_group_size();
}

// CHECK-DAG: OpDecorate %{{.*}} CacheControlLoadINTEL 1 StreamingINTEL
// CHECK-DAG: OpDecorate %{{.*}} CacheControlStoreINTEL 0 WriteBackINTEL
extern "C" [[umlaut::kernel]] void cached(const float *in, float *out) {
  auto i = umlaut::global_id(0);
  spv::store<spv::store_cache::write_back>(out + i, spv::load<spv::load_cache::streaming, 1>(in + i));
}

// CHECK-DAG: OpDecorate %{{.*}} Volatile
// CHECK-DAG: OpDecorate %{{.*}} MaxByteOffset 12
struct Row {
  int first;
  [[spirv::decorate(45, 12)]] int rest[3];
};
extern "C" [[umlaut::kernel]] void decorated(Row *row) {
  [[umlaut::shared, spirv::decorate(21)]] int flag;
  flag = row->first;
  umlaut::barrier();
  row->rest[flag] = 1;
}

// What LLVM's back end would refuse or write wrongly: padding in a constant, a large alignment, a mask, a prefetch.
// REQUIRES: spirv-val
// REQUIRES: clang-20-or-later
// BECAUSE: LLVM has had its back end for SPIR-V since then
// RUN: umlaut build %s --target spirv -o out.spv && spirv-val out.spv
// RUN: spirv-dis out.spv | FileCheck %s --implicit-check-not='Alignment {{0|[0-9][0-9][0-9]+}}'
// CHECK: OpBitwiseAnd %ulong %{{.*}} %ulong_255
#include <umlaut/device.hpp>

struct alignas(16) Padded { float x, y, z; };
static constexpr Padded corners[] = {{1, 2, 3}, {4, 5, 6}};
using Eight = int __attribute__((ext_vector_type(8)));

extern "C" [[umlaut::kernel]] void all(float *out, const Eight *lanes, int n) {
  alignas(256) volatile float own[8] = {};
#if __clang_major__ < 23 // It then refuses the call itself, as one of a variadic function.
  __builtin_prefetch(out);
#endif
  own[n] = corners[n].z;
  *out = own[1] + __builtin_reduce_or(*lanes > 0);
}

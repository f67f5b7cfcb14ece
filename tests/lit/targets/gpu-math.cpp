// A GPU's back end has only approximations of these, so each must become a call of umlaut's own function.
// REQUIRES: ptxas
// REQUIRES: clang-20-or-later
// BECAUSE: it uses clang's newer built-in functions
// RUN: umlaut build %s --target nvptx -o %t.ptx -- -O0 && ptxas -arch=sm_75 %t.ptx -o %t.cubin
// RUN: FileCheck %s --check-prefix=PTX --implicit-check-not=.extern <%t.ptx
// RUN: umlaut build %s --target amdgcn -o %t.s && not grep -E 'v_(sin|cos|exp)_f' %t.s
// RUN: umlaut build %s --target amdgcn -o %t.o && ld.lld -shared --no-undefined %t.o -o %t.hsaco
// RUN: umlaut build %s --target spirv --emit asm -o - -- -DFMOD | FileCheck %s --check-prefix=SPV --implicit-check-not=OpFRem
#include <cmath>
#include <umlaut/device.hpp>

using float2 = float __attribute__((ext_vector_type(2)));

// PTX-LABEL: .entry remainders(
// PTX: umlaut_fmod,
// PTX-COUNT-4: umlaut_fmodf,
// SPV-COUNT-5: OpExtInst {{.*}} fmod
extern "C" [[umlaut::kernel]] void remainders(double *d, float *f, float2 *v, _Float16 *h) {
  d[0] = std::fmod(d[1], d[2]);
  f[0] = std::fmod(f[1], f[2]);
  v[0] = __builtin_elementwise_fmod(v[1], v[2]);
  h[0] = __builtin_fmodf16(h[1], h[2]);
}

#ifndef FMOD
// PTX-LABEL: .entry others(
// PTX-COUNT-2: umlaut_sinf,
// PTX: umlaut_expf,
// PTX: umlaut_sinf,
// PTX: umlaut_cosf,
// PTX: umlaut_cbrt,
extern "C" [[umlaut::kernel]] void others(double *d, float *f, float2 *v, _Float16 *h) {
  v[0] = __builtin_elementwise_sin(v[1]);
  h[0] = __builtin_elementwise_exp(h[1]);
  __builtin_sincosf(f[0], f + 1, f + 2);
  d[0] = cbrtl(d[1]);
}
#endif

// Integers of odd widths give the CPU's values on PoCL, or are refused.
// REQUIRES: pocl, spirv-val
// REQUIRES: clang-20-or-later
// BECAUSE: LLVM has had its back end for SPIR-V since then
// RUN: . %S/../Inputs/release.sh
// RUN: source %S/Inputs/pocl.sh
// RUN: clang++ -DON_OPENCL -I %S/../../../examples/kernels %s -lOpenCL -o host
// RUN: for level in -O0 -O2; do \
// RUN:   umlaut build %s --target spirv -o %t.spv -- $level -Werror && spirv-val %t.spv && timeout 100 ./host %t.spv || exit; \
// RUN: done
// RUN: if needs 21; then not umlaut build %s --target spirv -o %t.spv -- -DVECTOR 2>&1 | FileCheck %s --check-prefix=VECTOR; fi
// RUN: not umlaut build %s --target spirv -o %t.spv -- -DWIDE 2>&1 | FileCheck %s --check-prefix=WIDE
// RUN: if needs 22; then not umlaut build %s --target spirv -o %t.spv -- -DROTATE 2>&1 | FileCheck %s --check-prefix=ROTATE; fi
using Signed = _BitInt(24);
using Unsigned = unsigned _BitInt(24);
constexpr int count = 11;

inline void compute(long *out, long x, long y) {
  Signed a = x, b = y;
  Unsigned c = x, d = y;
  out[0] = __builtin_elementwise_max(a, b), out[1] = __builtin_elementwise_min(a, b);
  out[2] = __builtin_elementwise_max(c, d), out[3] = __builtin_elementwise_min(c, d);
  out[4] = __builtin_elementwise_add_sat(a, b), out[5] = __builtin_elementwise_sub_sat(a, b);
  out[6] = __builtin_elementwise_add_sat(c, d), out[7] = __builtin_elementwise_sub_sat(c, d);
  out[8] = Unsigned(Signed(float(x / 2))) / Unsigned(3);
  out[9] = __builtin_popcountg(c);
  out[10] = __builtin_elementwise_abs(a);
}

#ifndef ON_OPENCL
#include <umlaut/device.hpp>
extern "C" [[umlaut::kernel]] void odd(long *out, long *in) { compute(out, in[0], in[1]); }

#ifdef VECTOR
using Nibbles = unsigned _BitInt(4) __attribute__((ext_vector_type(4)));
using Words = unsigned __attribute__((ext_vector_type(4)));
extern "C" [[umlaut::kernel]] void squares(Words *all) {
  // VECTOR: spirv-widths.cpp:[[@LINE+1]]:{{.*}}error: SPIR-V has no vectors of integers with 4 bits
  *all = __builtin_convertvector(__builtin_convertvector(*all, Nibbles) * __builtin_convertvector(*all, Nibbles), Words);
}
#elif defined WIDE
// WIDE: error: {{'high' computes with an integer of 128 bits, and SPIR-V has none over 64|expression requires 128 bit size}}
extern "C" [[umlaut::kernel]] void high(unsigned long *n) { n[0] = (unsigned __int128)n[1] * n[2] >> 64; }
#elif defined ROTATE
// ROTATE: error: 'rotate' needs 'llvm.fshl.i24'
extern "C" [[umlaut::kernel]] void rotate(unsigned *n) { *n = __builtin_elementwise_fshl(Unsigned(n[0]), Unsigned(n[1]), Unsigned(n[2])); }
#endif
#else
#include <runner.hpp>

int main(int, char **argv) {
  Device device(argv[1]);
  for (long x : {-8'000'000, -5, 0, 8'000'000})
    for (long y : {-8'000'000, -1, 7, 8'000'000}) {
      std::vector<long> out(count), wanted(count), in{x, y};
      device.run("odd", {1}, {1}, out, in);
      compute(wanted.data(), x, y);
      expect("odd widths", out == wanted);
    }
}
#endif

// An intrinsic for 8 lanes, on vectors that are narrower, as wide, wider, and not a multiple.
// RUN: . %S/../Inputs/release.sh
// RUN: umlaut-cxx -O0 -Wall -Wextra $(pick 22 '' -Wno-psabi) -Werror %s -o %t && %t
// RUN: umlaut-cxx -O2 %s -o %t && %t
// RUN: umlaut-cxx -O2 -S %s -o - | FileCheck %s
#include <cassert>
#include <umlaut/cpu.hpp>

using umlaut::simd;
using shorts = simd<short, 8>;

[[llvm::function::intrinsic("llvm.x86.sse2.pmulh.w")]] shorts multiply_high(shorts, shorts);
[[llvm::function::intrinsic("llvm.x86.sse2.pmadd.wd")]] simd<int, 4> multiply_add(shorts, shorts);
[[llvm::function::intrinsic("llvm.x86.sse2.psrai.w")]] shorts shift(shorts, int);

// CHECK-LABEL: {{^}}wide:
// CHECK-COUNT-3: pmulhw
// CHECK-NOT: pmulhw
// CHECK: ret
extern "C" void wide(simd<short, 20> &a, const simd<short, 20> &b) {
  a = umlaut::sliced<8>([](shorts x, shorts y) { return multiply_high(x, y); }, a, b);
}

template <int Lanes> void check() {
  simd<short, Lanes> a, b;
  for (int i = 0; i < Lanes; ++i) a[i] = 900 * i - 7000, b[i] = 300 * i + 1;
  auto high = umlaut::sliced<8>([](auto... parts) { return multiply_high(parts...); }, a, b);
  auto pairs = umlaut::sliced<8>([](auto... parts) { return multiply_add(parts...); }, a, b);
  auto shifted = umlaut::sliced<8>([](shorts part, int bits) { return shift(part, bits); }, a, 3);
  static_assert(__builtin_vectorelements(high) == Lanes && __builtin_vectorelements(pairs) == (Lanes + 1) / 2);
  for (int i = 0; i < Lanes; ++i) assert(high[i] == a[i] * b[i] >> 16 && shifted[i] == a[i] >> 3);
  for (int i = 0; i < Lanes; i += 2) assert(pairs[i / 2] == a[i] * b[i] + (i + 1 < Lanes ? a[i + 1] * b[i + 1] : 0));
}

int main() { check<3>(), check<8>(), check<13>(), check<32>(); }

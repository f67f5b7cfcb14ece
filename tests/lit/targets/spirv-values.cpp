// What SPIR-V or LLVM's back end lacks is built from what they have, and gives the CPU's values on PoCL.
// REQUIRES: pocl, spirv-val
// REQUIRES: clang-20-or-later
// BECAUSE: LLVM has had its back end for SPIR-V since then
// RUN: source %S/Inputs/pocl.sh
// RUN: clang++ -DON_OPENCL -I %S/../../../examples/kernels %s -lOpenCL -o host
// RUN: for level in -O0 -O2; do \
// RUN:   umlaut build %s --target spirv -o %t.spv -- $level -Werror && spirv-val %t.spv && timeout 100 ./host %t.spv && \
// RUN:   spirv-dis %t.spv | FileCheck %s --implicit-check-not='OpAtomic{{[A-Za-z]* %(uchar|ushort)}}' || exit; \
// RUN: done
// CHECK-DAG: OpAtomicLoad %ulong
// CHECK-DAG: OpAtomicStore
#include <cmath>
#include <tuple>

struct Counter { int value; };
// The first two share three bytes.
struct Bits { unsigned low : 11; int high : 13; unsigned char next; };

#ifndef ON_OPENCL
#include <umlaut/device.hpp>

extern "C" [[umlaut::kernel]] void odd_widths(Bits *bits, int *out) {
  out[0] = bits->high;
  out[1] = bits->high < out[1];
  bits->high = -bits->low;
}

extern "C" [[umlaut::kernel]] void narrow(unsigned char *bytes, short *shorts, long *longs) {
  [[umlaut::shared]] unsigned char count[1];
  int me = umlaut::local_id(0);
  if (me == 0) count[0] = 0;
  umlaut::barrier();
  umlaut::atomic_add(count, 9);
  umlaut::atomic_add(bytes + 1, 10);
  umlaut::atomic_xor(bytes + 2, 1 << me % 3);
  umlaut::atomic_min(shorts + 1, -me);
  umlaut::barrier();
  __atomic_store_n(bytes + 3, __atomic_load_n(count, __ATOMIC_ACQUIRE), __ATOMIC_RELEASE);
  __atomic_store_n(longs, __atomic_load_n(longs + 1, __ATOMIC_ACQUIRE), __ATOMIC_RELEASE);
}

extern "C" [[umlaut::kernel]] void arithmetic(long *n, double *x) {
  long product;
  unsigned long sum;
  n[0] = __builtin_mul_overflow(n[2], n[3], &product) + 2 * __builtin_mul_overflow(n[3], n[3], &product);
  n[1] = __builtin_add_overflow((unsigned long)n[2], (unsigned long)n[3], &sum) + unsigned((unsigned char)n[2]);
  n[4] = long(n[4] < 0 ? -(unsigned long)n[4] : n[4]) >> (n[3] >> 38);
  x[0] = __builtin_elementwise_minimum(x[0], x[1]);
  x[2] = std::fmod(x[2], x[3]);
}

extern "C" [[umlaut::kernel]] void by_value(int *out, std::tuple<char, int> pair, Counter own) {
  for (int i = 0; i < out[4]; ++i) (&own.value)[out[5]] += std::get<0>(pair);
  out[umlaut::global_id(0)] = own.value + std::get<1>(pair);
}
#else
#include <runner.hpp>

int main(int, char **argv) {
  Device device(argv[1]);
  std::vector<unsigned char> bytes{7, 0, 0, 0};
  std::vector<short> shorts{-3, 0};
  std::vector<long> longs{0, 1L << 40};
  device.run("narrow", {1}, {32}, bytes, shorts, longs);
  expect("bytes", bytes == decltype(bytes){7, 320 % 256, 3, 288 % 256});
  expect("shorts and longs", shorts == decltype(shorts){-3, -31} && longs[0] == 1L << 40);

  std::vector<long> n{0, 0, -2, 1L << 40, -0x7fffffffffffffff - 1};
  std::vector<double> x{1, NAN, 1e17, 3};
  device.run("arithmetic", {1}, {1}, n, x);
  expect("overflows", n[0] == 2 && n[1] == 255 && n[4] == -(1L << 59));
  expect("minimum and fmod", std::isnan(x[0]) && x[2] == 1);

  std::vector<Bits> bits{{5, -3, 0x55}};
  std::vector<int> read{0, 0};
  device.run("odd_widths", {1}, {1}, bits, read);
  expect("bit-fields", read == decltype(read){-3, 1} && bits[0].low == 5 && bits[0].high == -5 && bits[0].next == 0x55);

  std::vector<int> out{0, 0, 0, 0, 2, 0};
  device.run("by_value", {1}, {4}, out, std::tuple<char, int>(3, 100), Counter{10});
  expect("arguments", out == decltype(out){116, 116, 116, 116, 2, 0});
}
#endif

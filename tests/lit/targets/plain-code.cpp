// Ordinary code that a device's front end or back end would refuse without help.
// REQUIRES: spirv-val
// RUN: . %S/../Inputs/release.sh
// RUN: umlaut build %s --target $(spirv ,)nvptx,amdgcn -o out -- -std=c++20 -Werror
// RUN: if needs 20; then spirv-val out/plain-code.spirv.spv && spirv-dis out/plain-code.spirv.spv | FileCheck %s; fi
// RUN: umlaut build %s --target nvptx -o - -- -DTHREAD 2>&1 | grep 'warning: .* a device has no thread-local storage'
#include <atomic>
#include <mutex>
#include <umlaut/device.hpp>

extern "C" [[umlaut::kernel]] void triangle(unsigned long *data) {
  unsigned long sum = 0;
  for (unsigned long i = 0; i < data[0]; ++i) sum += i;
  data[1] = sum;
}

// CHECK: OpISub
// CHECK: OpSGreaterThan
// CHECK: OpSLessThan
// CHECK: OpLogicalNotEqual
extern "C" [[umlaut::kernel]] void overflows(int *data) {
  data[0] = __builtin_sub_overflow(data[1], data[2], &data[3]);
  data[4] = long(data[5]) + data[6] + 2147483648L > 4294967295UL;
}

#ifdef THREAD
__thread int own;
extern "C" [[umlaut::kernel]] void count() { ++own; }
#endif

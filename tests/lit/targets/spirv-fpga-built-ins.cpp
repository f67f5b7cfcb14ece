// LLVM's SPIR-V back end makes nothing of Intel's built-ins, so umlaut says so at each call.
// REQUIRES: clang-20-or-later
// BECAUSE: LLVM has had its back end for SPIR-V since then
// RUN: umlaut build %s --target spirv -o %t.spv 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: umlaut build %s --target spirv --emit ir -o - -- -Werror | grep -q llvm.annotation
#include <umlaut/device.hpp>
#include <umlaut/intel_fpga.hpp>

struct Point { int x, y; };

extern "C" [[umlaut::kernel]] void held(int *data, Point *points) {
  // CHECK-DAG: ins.cpp:[[@LINE+1]]:{{.*}} warning: '__builtin_intel_fpga_reg' cannot reach the SPIR-V output
  data[0] = __builtin_intel_fpga_reg(data[1]);
  // CHECK-DAG: ins.cpp:[[@LINE+1]]:{{.*}} warning: '__builtin_intel_fpga_reg' cannot reach the SPIR-V output
  points[0] = __builtin_intel_fpga_reg(points[1]);
  // CHECK-DAG: ins.cpp:[[@LINE+1]]:{{.*}} warning: '__builtin_intel_fpga_mem' cannot reach the SPIR-V output
  data[2] = *__builtin_intel_fpga_mem(data + 3, 1, 0);
}

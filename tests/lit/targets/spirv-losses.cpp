// LLVM's SPIR-V back end drops these without a word, so umlaut says so.
// REQUIRES: spirv-val
// REQUIRES: clang-22-or-later
// BECAUSE: SYCL's kernels and `sycl_external` came then
// RUN: umlaut build %s --target spirv -o %t.spv 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: spirv-val %t.spv
// RUN: not umlaut build %s --target spirv -o %t.spv -- -Werror 2>/dev/null && test ! -e %t.spv
// RUN: umlaut build %s --target spirv -o %t.spv -- -Werror -Wno-umlaut-unapplied 2>&1 | count 0

// They do reach IR.
// RUN: umlaut build %s --target spirv --emit ir -o - -- -Werror | grep llvm.loop.ii.count
#include <umlaut/device.hpp>
#include <umlaut/intel_fpga.hpp>

// CHECK: losses.cpp:[[@LINE+1]]:{{.*}} warning: {{.*}} cannot reach the SPIR-V output: {{.*}} annotations of variables
[[llvm::variable::annotation("{numbanks:2}")]] extern const int table[4] = {1, 2, 3, 4};

// CHECK: losses.cpp:[[@LINE+1]]:{{.*}} warning: {{.*}} the function is not a kernel [-Wumlaut-unapplied]
[[umlaut::work_group_size(8)]] int helper(int i) { return table[i]; }

// CHECK: losses.cpp:[[@LINE+1]]:{{.*}} warning: {{.*}}num_simd_work_items{{.*}} drops this metadata
[[umlaut::kernel, llvm::function::metadata::named("num_simd_work_items", 4)]] void kernel(int *data, int count) {
  // CHECK: losses.cpp:[[@LINE+1]]:{{.*}} warning: {{.*}} drops the properties of loops
  [[llvm::metadata::loop::named("llvm.loop.ii.count", 2)]] for (int i = 0; i < count; ++i) data[i] += helper(i);
  // CHECK: losses.cpp:[[@LINE+1]]:{{.*}} warning: {{.*}} drops the properties of loops
  [[llvm::metadata::loop::unroll::disable]] for (int i = 0; i < count; ++i) data[i] *= i;
  // CHECK: losses.cpp:[[@LINE+1]]:{{.*}} warning: {{.*}}acme.cache{{.*}} drops this metadata
  [[llvm::metadata::named("acme.cache", 1)]] data[0] = 1;

  // The optimiser has acted on these.
  [[llvm::metadata::loop::unroll::full]] for (int i = 0; i < 4; ++i) data[i] ^= count;
  [[llvm::metadata::range(0, 4)]] int index = data[1];
  data[2] = index % 4;
}

// CHECK: losses.cpp:[[@LINE+1]]:{{.*}} warning: {{.*}}no_global_work_offset{{.*}} drops this metadata
[[umlaut::kernel, intel::no_global_work_offset]] void from_an_extension(int *data) {
  // CHECK: losses.cpp:[[@LINE+1]]:{{.*}} warning: this attribute {{.*}} annotations of variables
  [[intel::numbanks(2)]] int banked[8] = {};
  // CHECK: losses.cpp:[[@LINE+1]]:{{.*}} warning: this attribute {{.*}} drops the properties of loops
  [[intel::ivdep]] for (int i = 1; i < *data; ++i) data[i] = banked[data[i]]++;
}

// The size reaches the lambda's entry point.
template <class Name, class... Arguments> void sycl_kernel_launch(const char *, Arguments &&...) {}
template <class Name, class Body> [[clang::sycl_kernel_entry_point(Name)]] void launch(Body body) { body(); }
void host(int *data) { launch<class Sized>([=]() [[umlaut::work_group_size(8)]] { *data = 0; }); }

// CHECK: losses.cpp:[[@LINE+1]]:{{.*}} warning: {{.*}}acme.version{{.*}} drops this metadata
[[llvm::module::metadata("acme.version", 1)]];

// CHECK: losses.cpp:[[@LINE+1]]:{{.*}} warning: 'nvvm.maxnreg' is for 'nvptx', and cannot reach the output of 'spirv'
[[umlaut::kernel, llvm::function::attribute::named("nvvm.maxnreg", 32)]] void foreign() {}

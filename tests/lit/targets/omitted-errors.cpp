// Beside a kernel, SYCL's device mode emits no function that is not called. Its directives are still checked.
// REQUIRES: clang-22-or-later
// BECAUSE: SYCL's kernels and `sycl_external` came then
// RUN: for target in cpu spirv spir fpga-intel; do for host in -DPLAIN -DTHROWS; do \
// RUN:   umlaut build %s --target $target --emit ir -o %t -- $host -Werror && \
// RUN:   not umlaut build %s --target $target --emit ir -o %t -- $host -DBAD 2>&1 | FileCheck %s || exit; \
// RUN: done; done
#include <umlaut/device.hpp>

extern "C" [[umlaut::kernel]] void entry(int *out) { *out = umlaut::global_id(0); }

// What only the host has is no error in host code, and what only the device has is none in a kernel.
#ifdef __x86_64__
[[llvm::function::intrinsic("llvm.x86.sse2.pause")]] void relax();
void on_host() { relax(); }
#endif
#ifndef __UMLAUT_CPU__
extern "C" [[llvm::function::convention::spir_kernel]] void raw() {}
#endif

#ifdef THROWS
int main() { throw 1; }
#endif

#ifdef BAD
// CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: no good
void checked() { [[umlaut::check::that(sizeof(int) == 1, "no good")]] int local; }
constexpr int three = 3;
// CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: {{.*}}power of two
void aligned([[llvm::parameter::attribute::align(three)]] int *) {}
#endif

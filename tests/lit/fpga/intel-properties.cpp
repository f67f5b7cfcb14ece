// The generic attributes behind SYCL's lists of properties, and `ivdep` of a capture.
// REQUIRES: clang-22-or-later
// BECAUSE: SYCL's kernels and `sycl_external` came then
// RUN: umlaut build %s --target fpga-intel --emit ir -o out.ll -- -Wall -Werror && FileCheck %s <out.ll
// RUN: %S/Inputs/facts.py <out.ll | FileCheck %s --check-prefix=FACT
struct Latency { static constexpr const char *name = "latency"; static constexpr int value = 3; };
struct Stable { static constexpr const char *name = "stable"; static constexpr decltype(nullptr) value = nullptr; };
struct Host { static constexpr const char *name = ""; static constexpr int value = 1; };

template <class... All> struct [[__sycl_detail__::add_ir_attributes_global_variable(All::name..., All::value...)]] global { int value; };
// CHECK-DAG: @state = {{.*}} #[[#STATE:]]
// CHECK-DAG: attributes #[[#STATE]] = { "latency"="3" }
global<Latency, Host> state;

template <class... All> struct handle {
  [[__sycl_detail__::add_ir_annotations_member(All::name..., All::value...)]] int *pointer;
  // CHECK-DAG: define {{.*}}__init{{.*}}, ptr addrspace(4) noundef "stable" %{{.*}}) #[[#INIT:]]
  // CHECK-DAG: attributes #[[#INIT]] = {{.*}} "latency"="3" {{.*}}"stable"
  [[__sycl_detail__::add_ir_attributes_function(All::name..., All::value...)]]
  void __init([[__sycl_detail__::add_ir_attributes_kernel_parameter({"stable"}, All::name..., All::value...)]] int *p) { pointer = p; }
};
// CHECK-DAG: [[NAME:@[.a-z0-9]+]] = {{.*}} c"latency\00"
// CHECK-DAG: [[THREE:@[.a-z0-9]+]] = {{.*}} c"3\00"
// CHECK-DAG: [[PAIRS:@[.a-z0-9]+]] = {{.*}} { ptr addrspace(1) [[NAME]], ptr addrspace(1) [[THREE]], ptr addrspace(1) @{{.*}}, ptr addrspace(1) null }
// CHECK-DAG: call {{.*}} @llvm.ptr.annotation{{.*}} [[PAIRS]])

// A kernel has the attributes of its `operator()`.
// CHECK-DAG: define {{.*}}spir_kernel {{.*}}Task{{.*}} #[[#TASK:]]
// CHECK-DAG: attributes #[[#TASK]] = {{.*}} "streaming"="true"
#include "Inputs/launch.hpp"
struct Task { [[__sycl_detail__::add_ir_attributes_function("streaming", true)]] void operator()() const {} };
void start() { launch<Task>(Task()); }

// FACT: function _Z3use
// FACT-NEXT: ptr sycl-properties
SYCL_EXTERNAL int use(int *p, int n) {
  handle<Latency, Stable> h;
  h.__init(p);
  // FACT: function _ZZ3use
  // FACT-NEXT: subscript G1
  // FACT-NEXT: loop {"llvm.loop.parallel_access_indices", G1}
  [=] { [[intel::ivdep(p)]] for (int i = 0; i < n; ++i) p[i] = 0; }();
  static_assert(__has_builtin(__builtin_intel_sycl_ptr_annotation) && __has_builtin(__builtin_intel_fpga_mem));
  return *__builtin_intel_sycl_ptr_annotation(p, "latency", 3) + state.value;
}

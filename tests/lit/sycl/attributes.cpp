// The attributes of a function object and of a launcher, and their properties, are the kernel's.
// RUN: umlaut build %s --target fpga-intel --emit ir -o out.ll 2>err && python3 %S/../Inputs/expect.py %s <err
// RUN: %S/../fpga/Inputs/facts.py <out.ll | FileCheck %s
// RUN: FileCheck --check-prefix=IR %s <out.ll
#include "Inputs/prefix/include/sycl/library.hpp"

template <class Name, class Body>
[[__sycl_detail__::add_ir_attributes_function("sycl-work-group-size", "sycl-pipelined", "sycl-streaming-interface", "2,4", 3, 1)]]
__attribute__((sycl_kernel)) void with_properties(const Body &body) { body(); }

struct [[__sycl_detail__::device_global, __sycl_detail__::global_variable_allowed,
         __sycl_detail__::add_ir_attributes_global_variable("sycl-init-mode", "sycl-host-access", 1, 0)]] Global { int value; };
Global global;
// IR: @global = {{.*}} !spirv.Decorations ![[GLOBAL:[0-9]+]]
// IR-DAG: ![[GLOBAL]] = !{![[MODE:[0-9]+]], ![[ACCESS:[0-9]+]]}
// IR-DAG: ![[MODE]] = !{i32 6148, i32 1}
// IR-DAG: ![[ACCESS]] = !{i32 6147, i32 0, !"_Z6global"}

class A; class B; class C; class D; class E; class F; class G;
void host(int *p) {
  // CHECK-LABEL: kernel _ZTS1A
  // CHECK-NEXT: !intel_reqd_sub_group_size {i32 8}
  // CHECK-NEXT: !reqd_work_group_size {i64 4, i32 2, i32 1}
  // CHECK-NEXT: !work_group_size_hint {i32 16, i32 1, i32 1}
  launch<A>([]() [[sycl::reqd_work_group_size(2, sizeof(int)), sycl::work_group_size_hint(16), sycl::reqd_sub_group_size(8)]] {});
  // CHECK-NEXT: kernel _ZTS1B
  // CHECK-NEXT: !intel_reqd_sub_group_size {"primary"}
  // CHECK-NEXT: !sycl_declared_aspects {{[{]}}{"fp64", i32 6}, {"cpu", i32 1}}
  launch<B>([]() [[sycl::device_has(sycl::aspect::fp64, sycl::aspect::cpu), intel::named_sub_group_size(primary)]] {});
  // CHECK-NEXT: kernel _ZTS1C
  // CHECK-NEXT: !reqd_work_group_size {i32 3, i32 2, i32 1}
  launch<C>([]() __attribute__((reqd_work_group_size(1, 2, 3))) {});
  // CHECK-NEXT: kernel _ZTS1D
  // CHECK-NEXT: !ip_interface {"streaming", "stall_free_return"}
  // CHECK-NEXT: !reqd_work_group_size {i64 4, i64 2, i64 1}
  // CHECK-NEXT: !spirv.Decorations {{[{]}}{i32 5919, i32 1}, {i32 5917, i32 3}}
  with_properties<D>([] {});
  // CHECK-NEXT: kernel _ZTS1E
  // CHECK-NEXT: loop {"llvm.loop.unroll.count", i32 3}
  // CHECK-NEXT: loop {"llvm.loop.unroll.disable"}
  // CHECK-NEXT: ptr {5921:\221\22}
  launch<E>([=] {
    [[clang::loop_unroll(3)]] for (int i = 0; i < 9; ++i) p[i] = global.value;
    [[clang::loop_unroll(1)]] for (int i = 0; i < 9; ++i) p[i] = 0;
    *__builtin_intel_sycl_ptr_annotation(p, "sycl-buffer-location", "sycl-alignment", 1, 64) = 0;
  });
  // A lambda that the kernel calls keeps its attributes to itself.
  // CHECK-NOT: kernel _ZTS1F
  // CHECK: function {{.*}}clEv
  // CHECK-NEXT: !scheduler_target_fmax_mhz {i32 300}
  launch<F>([] { []() [[intel::scheduler_target_fmax_mhz(300)]] {}(); });
  launch<G>([]() [[sycl::vec_type_hint(unsigned int)]] {}); // warning: is deprecated, and has no effect
}

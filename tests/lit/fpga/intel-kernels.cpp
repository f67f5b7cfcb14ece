// The attributes of kernels and functions.
// REQUIRES: clang-22-or-later
// BECAUSE: SYCL's kernels and `sycl_external` came then
// RUN: for level in "" -O0; do umlaut build %s --target fpga-intel --emit ir -o - -- $level -Wall -Wextra -Werror \
// RUN:   | %S/Inputs/facts.py | FileCheck %s --match-full-lines || exit; done
#include "Inputs/launch.hpp"

// CHECK-LABEL: kernel _ZTS6Lambda
// CHECK-NEXT: !initiation_interval {i32 2}
// CHECK-NEXT: !intel_reqd_sub_group_size {i32 8}
// CHECK-NEXT: !loop_fuse {i32 1, i32 0}
// CHECK-NEXT: !max_concurrency {i32 3}
// CHECK-NEXT: !max_global_work_dim {i32 2}
// CHECK-NEXT: !max_work_group_size {i32 4, i32 2, i32 1}
// CHECK-NEXT: !no_global_work_offset {}
// CHECK-NEXT: !num_simd_work_items {i32 2}
// CHECK-NEXT: !scheduler_target_fmax_mhz {i32 300}
// CHECK-NEXT: !stall_enable {i32 1}
// CHECK-NEXT: noalias 2
class Lambda;
void by_lambda(int *p, int *q, int n) {
  launch<Lambda>([=]() [[intel::max_work_group_size(1, 2, 4), intel::max_global_work_dim(2), intel::num_simd_work_items(2),
                         intel::no_global_work_offset, intel::scheduler_target_fmax_mhz(300), intel::reqd_sub_group_size(8),
                         intel::kernel_args_restrict, intel::use_stall_enable_clusters, intel::loop_fuse,
                         intel::initiation_interval(2), intel::max_concurrency(3)]] { *p = *q + n; });
}

// CHECK-LABEL: kernel _ZTS7FunctorILi3EE
// CHECK-NEXT: !loop_fuse {i32 3, i32 1}
// CHECK-NEXT: !pipeline_kernel {i32 0}
// CHECK-NEXT: !reqd_work_group_size {i32 3, i32 2, i32 1}
template <int Depth> struct Functor {
  int *p;
  [[intel::loop_fuse_independent(Depth), intel::disable_loop_pipelining, intel::no_global_work_offset(0)]]
  [[sycl::reqd_work_group_size(1, 2, 3)]] void operator()() const { *p = 0; }
};
void by_functor(int *p) { launch<Functor<3>>(Functor<3>{p}); }

// A reference is not restricted.
// CHECK-LABEL: function plain
// CHECK-NEXT: !loop_fuse {i32 0, i32 0}
// CHECK-NEXT: noalias 2
extern "C" [[intel::kernel_args_restrict, intel::loop_fuse(0)]] SYCL_EXTERNAL void plain(int *p, const int *q, int &r) {
  *p = *q + r;
}

// CHECK-LABEL: function soft
// CHECK-NEXT: !prefer_dsp {i32 0}
// CHECK-NEXT: !propagate_dsp_preference {i32 1}
extern "C" [[intel::prefer_softlogic, intel::propagate_dsp_preference]] SYCL_EXTERNAL void soft() {}

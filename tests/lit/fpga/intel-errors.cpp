// What the fork refuses is an error at the user's line, also for the CPU.
// RUN: for target in fpga-intel cpu; do not umlaut build %s --target $target --emit ir -o out.ll -- -ferror-limit=0 2>&1 \
// RUN:   | FileCheck %s && test ! -e out.ll || exit; done
#define LOOP for (int i = 0; i < n; ++i) p[i] = 0
struct Point { int x, y; };

SYCL_EXTERNAL void body(int *p, int n, Point x) {
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::initiation_interval' needs a positive 32-bit integer, not 0
  [[intel::initiation_interval(0)]] LOOP;
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::max_concurrency' needs a non-negative 32-bit integer, not -1
  [[intel::max_concurrency(-1)]] LOOP;
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::speculated_iterations' needs a non-negative 32-bit integer, not 1.5
  [[intel::speculated_iterations(1.5)]] LOOP;
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::loop_coalesce' needs a positive
  [[intel::loop_coalesce(0)]] LOOP;
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::max_reinvocation_delay' needs a positive
  [[intel::max_reinvocation_delay(0)]] LOOP;
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::loop_count_min' needs a non-negative
  [[intel::loop_count_min(-1)]] LOOP;
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: {{.*}} contradicts
  [[intel::initiation_interval(2), intel::initiation_interval(3)]] LOOP;
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::loop_coalesce(N)' and 'intel::loop_coalesce' are not compatible
  [[intel::loop_coalesce, intel::loop_coalesce(2)]] LOOP;
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::initiation_interval' and 'intel::disable_loop_pipelining' are not
  [[intel::disable_loop_pipelining, intel::initiation_interval(2)]] LOOP;
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::disable_loop_pipelining' and 'intel::ivdep' are not
  [[intel::ivdep, intel::disable_loop_pipelining]] LOOP;
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::ivdep' needs a non-negative
  [[intel::ivdep(-1)]] LOOP;
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::ivdep' takes an array, a safe length, or one of each
  [[intel::ivdep(2, 3)]] LOOP;
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::ivdep' takes an array
  [[intel::ivdep(p, p)]] LOOP;
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::ivdep' needs the name of an array or of a pointer
  [[intel::ivdep(x)]] LOOP;
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::numbanks' needs a positive power of two, not 3
  [[intel::numbanks(3)]] int a[8];
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::bankwidth' needs a positive power of two, not 0
  [[intel::bankwidth(0)]] int b[8];
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::fpga_memory' and 'intel::fpga_register' are not compatible
  [[intel::fpga_register, intel::fpga_memory]] int c[8];
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::fpga_register' and 'intel::numbanks' are not compatible
  [[intel::numbanks(2)]] [[intel::fpga_register]] int d[8];
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::doublepump' and 'intel::singlepump' are not compatible
  [[intel::singlepump, intel::doublepump]] int e[8];
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::fpga_memory' needs MLAB or BLOCK_RAM, not FLASH
  [[intel::fpga_memory("FLASH")]] int f[8];
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::merge' needs the direction depth or width, not height
  [[intel::merge("name", "height")]] int g[8];
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::bank_bits' needs non-negative integers that are consecutive
  [[intel::bank_bits(1, 3)]] int h[8];
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::numbanks' must be 2 to the power of
  [[intel::bank_bits(1, 2), intel::numbanks(2)]] int j[8];
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::max_replicates' needs a positive
  [[intel::max_replicates(0)]] int k[8];
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::force_pow2_depth' needs 0 or 1, not 2
  [[intel::force_pow2_depth(2)]] int l[8];
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::private_copies' does not apply to a static or a global
  [[intel::private_copies(2)]] static const int m[8] = {};
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'flags' of '__builtin_intel_fpga_mem' must be a constant integer
  *__builtin_intel_fpga_mem(p, n, 0) = 0;
  // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'cache_bytes' of '__builtin_intel_fpga_mem' must be at least 0, not -1
  *__builtin_intel_fpga_mem(p, 2, -1) = 0;
}

// CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::max_work_group_size' needs a positive
[[intel::max_work_group_size(0, 1, 1)]] SYCL_EXTERNAL void f0() {}
// CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::max_global_work_dim' needs an integer between 0 and 3, not 4
[[intel::max_global_work_dim(4)]] SYCL_EXTERNAL void f1() {}
// CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::num_simd_work_items' needs a positive
[[intel::num_simd_work_items(0)]] SYCL_EXTERNAL void f2() {}
// CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::reqd_sub_group_size' needs a positive
[[intel::reqd_sub_group_size(0)]] SYCL_EXTERNAL void f3() {}
// CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: {{.*}} contradicts
[[intel::loop_fuse, intel::loop_fuse_independent]] SYCL_EXTERNAL void f4() {}
// CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'max_work_group_size(2,1,1)' and 'max_global_work_dim(0)' are not
[[intel::max_global_work_dim(0), intel::max_work_group_size(2, 1, 1)]] SYCL_EXTERNAL void f5() {}
// CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'reqd_work_group_size(1,1,8)' and 'max_work_group_size(8,1,4)' are not
[[intel::max_work_group_size(8, 1, 4), sycl::reqd_work_group_size(1, 1, 8)]] SYCL_EXTERNAL void g0() {}
// CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'num_simd_work_items(4)' and 'reqd_work_group_size(4,1,6)' are not
[[sycl::reqd_work_group_size(4, 1, 6), intel::num_simd_work_items(4)]] SYCL_EXTERNAL void g1() {}
// CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'reqd_work_group_size(1,2,1)' and 'max_global_work_dim(0)' are not
[[intel::max_global_work_dim(0), sycl::reqd_work_group_size(1, 2, 1)]] SYCL_EXTERNAL void g2() {}
[[sycl::reqd_work_group_size(1, 3, 8), intel::max_work_group_size(1, 4, 8), intel::num_simd_work_items(4)]]
SYCL_EXTERNAL void g3() {}
// CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::max_concurrency' and 'intel::disable_loop_pipelining' are not
[[intel::disable_loop_pipelining, intel::max_concurrency(2)]] SYCL_EXTERNAL void f6() {}

// CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::numbanks' needs a positive power of two, not 6
template <int N> void dependent() { [[intel::numbanks(N)]] int a[8]; }
SYCL_EXTERNAL void use() { dependent<4>(), dependent<6>(); }

// CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}} error: 'intel::numbanks' needs a positive power of two, not 5
struct Unused { [[intel::numbanks(5)]] int a[8]; };

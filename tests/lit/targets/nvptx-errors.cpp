// What LLVM ignores, and what only ptxas would refuse, is an error at the user's line.
// REQUIRES: clang-20-or-later
// BECAUSE: the back end has had clusters since then
// RUN: touch %t.ptx && not umlaut build %s --target nvptx --arch sm_80 -o %t.ptx 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: test ! -e %t.ptx
// RUN: not umlaut build %s --target nvptx --arch sm_90 -o %t.ptx 2>&1 | FileCheck %s --check-prefix=SM90

// With the device's own flags, these are warnings.
// RUN: umlaut-cxx --target=nvptx64-nvidia-cuda -march=sm_80 --cuda-feature=+ptx80 -S -emit-llvm -DDROP_IN %s -o %t.ll 2>&1 | FileCheck %s --check-prefix=DROP-IN
// DROP-IN: warning: unknown key 'nvvm.maxntdi'{{.*}} [-Wumlaut-unapplied]
// DROP-IN: warning: 'nvvm.maxntid' has no effect on a function that is not a kernel
#include <umlaut/device.hpp>

// CHECK: errors.cpp:[[@LINE+1]]:{{.*}} error: shared memory cannot have an initial value
[[umlaut::shared]] int filled[2] = {1, 2};

// CHECK: errors.cpp:[[@LINE+1]]:{{.*}} error: unknown key 'nvvm.maxntdi'; did you mean 'nvvm.maxntid'?
[[umlaut::kernel, llvm::function::attribute::named("nvvm.maxntdi", 64)]] void misspelt() {}

// CHECK: errors.cpp:[[@LINE+1]]:{{.*}} error: unknown key 'maxnreg'; did you mean 'nvvm.maxnreg'?
[[umlaut::kernel, llvm::function::attribute::named("maxnreg", 32)]] void bare() {}

// CHECK: errors.cpp:[[@LINE+1]]:{{.*}} warning: 'nvvm.minctasm' has no effect without 'nvvm.maxntid' or 'nvvm.reqntid'
[[umlaut::kernel, llvm::function::attribute::named("nvvm.minctasm", 2)]] void unbounded() {}

// CHECK: errors.cpp:[[@LINE+1]]:{{.*}} warning: unknown key 'nvvm.from_the_future'; {{.*}} [-Wumlaut-unapplied]
[[umlaut::kernel, llvm::function::attribute::named("nvvm.from_the_future")]] void unknown() {}

// CHECK: errors.cpp:[[@LINE+1]]:{{.*}} warning: NVPTX ignores 'reqd_work_group_size'
[[umlaut::kernel, llvm::function::metadata::reqd_work_group_size(8, 1, 1)]] void opencl() {}

// CHECK: errors.cpp:[[@LINE+1]]:{{.*}} error: 'nvvm.maxntid' has no effect on a function that is not a kernel
[[nvptx::launch_bounds(64)]] void helper() {}

// CHECK: errors.cpp:[[@LINE+1]]:{{.*}} error: 'nvvm.maxntid' conflicts with 'nvvm.reqntid'
[[umlaut::kernel, umlaut::work_group_size(64, 1, 1), nvptx::launch_bounds(128)]] void both() {}

// CHECK-COUNT-2: errors.cpp:[[@LINE+2]]:{{.*}} error: {{.*}} needs sm_90 or later, and has no effect on sm_80
// SM90: errors.cpp:[[@LINE+1]]:{{.*}} error: 'nvvm.maxclusterrank' conflicts with 'nvvm.cluster_dim'
[[umlaut::kernel, nvptx::cluster_dims(2, 1, 1), nvptx::max_cluster_rank(4)]] void clusters() {}

// CHECK: errors.cpp:[[@LINE+1]]:{{.*}} error: 'nvvm.maxnreg' takes one positive number, not 'few'
[[umlaut::kernel, llvm::function::attribute::named("nvvm.maxnreg", "few")]] void words() {}

// CHECK: errors.cpp:[[@LINE+1]]:{{.*}} error: 'nvvm.reqntid' may be at most 1024
[[umlaut::kernel, llvm::function::attribute::named("nvvm.reqntid", 64, 64)]] void large() {}

// CHECK: errors.cpp:[[@LINE+1]]:{{.*}} error: 'nvvm.grid_constant' must stand on a parameter that is a struct
[[umlaut::kernel]] void scalar([[nvptx::grid_constant]] int) {}

// CHECK: errors.cpp:[[@LINE+1]]:{{.*}} error: 'nvvm.maxnreg' has no effect here; put it on the kernel
[[umlaut::kernel]] void on_a_call() { [[llvm::function::attribute::named("nvvm.maxnreg", 32)]] helper(); }

#ifndef DROP_IN
// CHECK: errors.cpp:[[@LINE+1]]:{{.*}} error: a kernel must return 'void'
[[umlaut::kernel]] int returns() { return 0; }

// CHECK: errors.cpp:[[@LINE+1]]:{{.*}} error: a kernel cannot be called on a device
[[umlaut::kernel]] void inner() {}
[[umlaut::kernel]] void outer() { inner(); }
#endif

// Clang's own -fsycl is a device job and a host job, and both are lowered.
// REQUIRES: clang-22-or-later
// BECAUSE: SYCL's kernels and `sycl_external` came then
// RUN: umlaut-cxx -fsycl -O2 -Wall -Werror -c %s -o all.o
// RUN: llvm-objcopy --dump-section .llvm.offloading=images all.o && llvm-offload-binary images --image=file=device.bc,kind=sycl
// RUN: llvm-dis device.bc -o - | FileCheck %s --implicit-check-not=annotation
// RUN: umlaut-cxx -fsycl -fsycl-host-only -S -emit-llvm %s -o - | grep 'call i32 @llvm.ctpop.i32'
template <class Name, class... Arguments> void sycl_kernel_launch(const char *, Arguments &&...) {}
template <class Name, class Kernel> [[clang::sycl_kernel_entry_point(Name)]] void launch(Kernel kernel) { kernel(); }
template <class T> [[llvm::function::intrinsic("llvm.ctpop")]] T ones(T);

int run(int *p) {
  launch<class Count>([=] [[llvm::function::metadata::reqd_work_group_size(64, 1, 1)]] () { *p = ones(*p); });
  return ones(*p);
}
// CHECK: define {{.*}}spir_kernel void @{{.*}}Count({{.*}} !reqd_work_group_size
// CHECK: call {{.*}} @llvm.ctpop.i32

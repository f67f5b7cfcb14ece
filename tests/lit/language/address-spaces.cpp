// RUN: . %S/../Inputs/release.sh
// RUN: for level in 0 2; do umlaut-cxx --target=nvptx64-nvidia-cuda -march=sm_70 --cuda-feature=+ptx80 -O$level -g -S %s -o - | FileCheck %s || exit; done
// RUN: umlaut-cxx --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -O2 -S -emit-llvm -Xclang -disable-llvm-passes %s -o - | FileCheck %s --check-prefix=IR
// RUN: umlaut-cxx $sycl_device -O2 -S -Xclang -disable-llvm-passes %s -o - | FileCheck %s --check-prefix=IR
// CHECK-DAG: .const {{.*}} table[8]
// CHECK-DAG: .shared .align 16 .b8 {{.*}}[256]
// IR-DAG: @table = {{.*}}addrspace(4) {{.*}}[2 x i32] [i32 1, i32 2]
// IR-DAG: = internal addrspace(3) global [64 x float] undef, align 16
// IR-NOT: alloca [64
[[llvm::variable::address_space(4)]] extern const int table[2] = {1, 2};
#ifdef __SYCL_DEVICE_ONLY__
[[clang::sycl_external]]
#endif
float use(int i, int j) {
  [[llvm::variable::address_space(3)]] alignas(16) float tile[64];
  tile[i] = table[j];
  return tile[j];
}

// RUN: umlaut-cxx --umlaut-check --target=nvptx64-nvidia-cuda -march=sm_70 --cuda-feature=+ptx80 -O2 -S %s -o - | FileCheck %s --implicit-check-not=printf
// RUN: umlaut-cxx --umlaut-check --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -O2 -S %s -o - | FileCheck %s --implicit-check-not=printf
// CHECK: trap
int level(int *p) { [[llvm::metadata::range(0, 10)]] return *p; }

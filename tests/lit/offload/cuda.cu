// One command is three front-end jobs, and each is lowered.
// REQUIRES: ptxas
// RUN: cuda='umlaut-cxx -nocudainc -nocudalib -Wall -Werror -Wno-unknown-cuda-version --cuda-feature=+ptx80 -Qunused-arguments --offload-arch=sm_70 --offload-arch=sm_80'
// RUN: $cuda --cuda-device-only -S %s && for arch in 70 80; do FileCheck %s --check-prefix=PTX < cuda-cuda-*sm_$arch.s || exit; done
// RUN: $cuda --cuda-host-only -S -emit-llvm %s -o - | FileCheck %s --check-prefix=HOST --implicit-check-not=annotation
// The new driver packs the device code without NVIDIA's fatbinary.
// RUN: $cuda --offload-new-driver -fgpu-rdc -c %s -o all.o && llvm-objdump --offloading all.o | grep 'arch  *sm_' | count 2
// RUN: not grep -a _Z4ones all.o
// RUN: not $cuda -DWRONG --offload-new-driver -fgpu-rdc -c %s -o wrong.o 2>&1 | FileCheck %s --check-prefix=WRONG --implicit-check-not=error: && test ! -e wrong.o
#define __global__ __attribute__((global))
struct dim3 { unsigned x, y, z; };
extern "C" int cudaLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
extern "C" int cudaConfigureCall(dim3, dim3, unsigned long = 0, void * = 0);

template <class T> [[llvm::function::intrinsic("llvm.ctpop")]] T ones(T);
__global__ void kernel(int *p) { *p = ones(*p); }
int host(int x) { return ones(x); }
// PTX: .entry _Z6kernelPi
// PTX: popc.b32
// HOST: call i32 @llvm.ctpop.i32

#ifdef WRONG
// WRONG: cuda.cu:[[@LINE+2]]:30: error: unknown directive
// WRONG: 1 error generated when compiling for sm_70.
[[llvm::function::attribute::clod]] void wrong();
#endif

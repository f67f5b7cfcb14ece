// The object holds the host's code and that of two devices, each lowered.
// REQUIRES: own-tools
// BECAUSE: HIP's device code is linked as bitcode, which an older lld cannot read
// REQUIRES: clang-19-or-later
// BECAUSE: an older clang names its targets in a way that the tests' bundler refuses
// RUN: umlaut-cxx -nogpuinc -nogpulib -O2 -Wall -Werror --offload-arch=gfx900 --offload-arch=gfx1030 -mpopcnt -c %s -o all.o
// RUN: llvm-objdump -d all.o | grep popcnt
// RUN: llvm-objcopy --dump-section .hip_fatbin=bundle all.o
// RUN: for arch in gfx900 gfx1030; do clang-offload-bundler --unbundle --type=o --targets=hipv4-amdgcn-amd-amdhsa--$arch --input=bundle --output=$arch \
// RUN:   && llvm-objdump -d $arch | grep _bcnt || exit; done
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);

template <class T> [[llvm::function::intrinsic("llvm.ctpop")]] T ones(T);
__attribute__((global)) void kernel(int *p) { *p = ones(*p); }
int host(int x) { return ones(x); }

// The drop-in wrapper, given a device triple.
// RUN: . %S/../Inputs/release.sh
// RUN: umlaut-cxx --target=nvptx64-nvidia-cuda -march=sm_70 --cuda-feature=+ptx80 -O2 -S %s -o - | FileCheck %s --check-prefix=PTX
// RUN: if needs 20; then umlaut-cxx --target=spirv64 -fintegrated-objemitter -O2 -c %s -o %t.spv && spirv-dis %t.spv | FileCheck %s --check-prefix=SPV; fi
#ifdef __NVPTX__
[[llvm::function::intrinsic("llvm.nvvm.read.ptx.sreg.tid.x")]] int lane();
#define KERNEL [[llvm::function::convention::ptx_kernel, llvm::function::attribute::named("nvvm.maxntid", 256, 1, 1)]]
#else
inline int lane() { return 0; }
#define KERNEL [[llvm::function::convention::spir_kernel, llvm::function::metadata::reqd_work_group_size(64, 2, 1)]]
#endif
extern "C" KERNEL void fill(__attribute__((address_space(1))) int *out) { out[lane()] = 1; }
// PTX: .entry fill(
// PTX: .maxntid 256, 1, 1
// PTX: %tid.x
// SPV: OpEntryPoint Kernel {{.*}} "fill"
// SPV: LocalSize 64 2 1
// SPV-NOT: UserSemantic

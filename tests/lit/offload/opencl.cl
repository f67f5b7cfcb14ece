// REQUIRES: spirv-val
// RUN: . %S/../Inputs/release.sh
// RUN: if needs 20; then umlaut-cc --target=spirv64 -fintegrated-objemitter -cl-std=CL2.0 -O2 -Wall -Werror -c %s -o a.spv && spirv-val a.spv; fi
// RUN: if needs 20; then spirv-dis a.spv | FileCheck %s; fi
// Clang's annotations are ill-typed on each of these.
// RUN: for target in nvptx64 amdgcn spirv32; do umlaut-cc --target=$target -nogpulib -S -emit-llvm %s -o - | grep llvm.ctpop || exit; done
// RUN: umlaut-cc --target=spir64 -cl-std=CL1.2 -S -emit-llvm -Xclang -disable-llvm-passes %s -o - | FileCheck %s --check-prefix=IR
[[llvm::function::intrinsic("llvm.ctpop")]] uint ones(uint);
[[llvm::function::attribute::nounwind, llvm::function::metadata::reqd_work_group_size(64, 1, 1)]] kernel void count(global uint *p) {
  p[get_global_id(0)] = ones(p[get_global_id(0)]);
}
// CHECK: OpExecutionMode {{.*}} LocalSize 64 1 1
// IR: define {{.*}}spir_kernel void @count({{.*}} !reqd_work_group_size
// IR: call {{.*}} @llvm.ctpop.i32

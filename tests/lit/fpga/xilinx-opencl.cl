// Xilinx's attributes and pipes for OpenCL.
// RUN: umlaut build %s --target fpga-xilinx --emit ir -o out.ll -- -fno-discard-value-names -Werror
// RUN: FileCheck %s <out.ll && %S/Inputs/facts.py <out.ll | FileCheck %s --check-prefix=LOOP
// CHECK: @link = external {{.*}} !xilinx.attributes
pipe int link __attribute__((xcl_reqd_pipe_depth(32)));
__constant int most = 64;

// CHECK: define {{.*}} @k({{.*}} #[[#K:]]
// LOOP: !xcl_max_work_group_size {i32 8, i32 1, i32 1}
// LOOP: !xcl_zero_global_work_offset {}
__kernel __attribute__((xcl_dataflow, xcl_max_work_group_size(8), xcl_zero_global_work_offset))
void k(__global int *p, int n) {
  // CHECK-DAG: [ "xlx_array_partition"(ptr %a, i32 0, i32 4, i32 1) ]
  // CHECK-DAG: [ "xlx_array_reshape"(ptr addrspace(3) @k.b, i32 2, i32 0, i32 2) ]
  int a[16] __attribute__((xcl_array_partition(cyclic, 4, 1)));
  __local int b[2][2] __attribute__((xcl_array_reshape(complete, 2)));
  // LOOP: loop {"llvm.loop.name", "copy"} {"llvm.loop.pipeline.enable", i32 2, i1 false, i8 -1} {"llvm.loop.tripcount", i32 1, i32 64, i32 32} {"llvm.loop.unroll.count", i32 2}
  __attribute__((opencl_unroll_hint(2))) __attribute__((xcl_pipeline_loop(2), xcl_loop_tripcount(1, most)))
  copy: for (int i = 0; i < n; ++i) a[i] = b[i][i] = p[i];
  // LOOP: loop {"llvm.loop.unroll.full"}
  // CHECK: call {{.*}} @__write_pipe_block(ptr addrspace(2) noundef @link,
  __attribute__((opencl_unroll_hint)) for (int i = 0; i < 4; ++i) write_pipe_block(link, &a[i]);
}
// CHECK: attributes #[[#K]] = {{.*}} "fpga.dataflow.func"="0"
// CHECK: !{!"xcl_reqd_pipe_depth", i32 32}

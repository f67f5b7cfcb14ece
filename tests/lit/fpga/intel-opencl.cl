// Intel's pragmas, attributes and channels for OpenCL.
// RUN: umlaut build %s --target fpga-intel --emit ir -o out.ll -- -Werror
// RUN: FileCheck %s --check-prefix=STORAGE <out.ll && %S/Inputs/facts.py <out.ll | FileCheck %s
// RUN: printf 'void f(int n) {\n#pragma ii 2\nwhile (n--); }' >pragma.c
// RUN: umlaut build pragma.c --target fpga-intel --emit ir -o - | grep '"llvm.loop.ii.count", i32 2'
#pragma OPENCL EXTENSION cl_intel_channels : enable
#define EACH for (int i = 0; i < n; ++i)
#define CYCLES 2

// STORAGE-DAG: @words.storage = {{.*}} [1 x { i32, i32, i32 }] [{ i32, i32, i32 } { i32 4, i32 4, i32 8 }], !io
// STORAGE-DAG: @lanes.storage = {{.*}} [6 x { i32, i32, i32 }] [{ i32, i32, i32 } { i32 16, i32 16, i32 0 },
channel int words __attribute__((depth(8), io("eth0")));
channel float4 lanes[2][3];

// CHECK: global a_loops {memory:MLAB}{sizeinfo:4,16}{pump:2}{numbanks:4}
// CHECK-LABEL: kernel a_loops
// CHECK: !max_global_work_dim {i32 1}
// CHECK: !max_work_group_size {i32 8, i32 2, i32 1}
// CHECK: !no_global_work_offset {}
// CHECK: !num_compute_units {i32 2, i32 1, i32 1}
__attribute__((max_global_work_dim(1), max_work_group_size(8, 2, 1), uses_global_work_offset(0), num_compute_units(2)))
__kernel void a_loops(__global int *p, __global int *q, int n) {
  // CHECK: var {register:1}
  int __attribute__((register)) own[4];
  __local int shared[16] __attribute__((memory("MLAB"), doublepump, numbanks(4)));
  // CHECK: loop {"llvm.loop.coalesce.count", i32 2} {"llvm.loop.ii.count", i32 2}
#pragma ii CYCLES
#pragma loop_coalesce 2
  EACH own[i] = shared[i];
  // CHECK: subscript G1
  // CHECK-NEXT: loop {"llvm.loop.parallel_access_indices", G1, i32 4} {"llvm.loop.unroll.count", i32 2}
#pragma unroll 2
#pragma ivdep array(p) safelen(4)
  EACH p[i] = q[i];
  // CHECK: loop {"llvm.loop.fusion.disable"} {"llvm.loop.intel.pipelining.enable", i32 0}
#pragma disable_loop_pipelining
#pragma nofusion
  EACH *p = 0;
}

// CHECK-LABEL: kernel b_channels
// CHECK: !autorun {i1 true}
// CHECK: __spirv_ReadPipeBlockingINTEL
// CHECK: __spirv_WritePipeBlockingINTEL
__attribute__((max_global_work_dim(0), autorun)) __kernel void b_channels(void) {
  int word = read_channel_intel(words);
  bool is_valid;
  write_channel_intel(lanes[1][word], (float4)(1, 2, 3, 4));
  // CHECK: i32 __builtin_intel_fpga_reg
  // CHECK: ptr __builtin_intel_fpga_reg
  word = __fpga_reg(word + 1.f) + __fpga_reg((int4)word).x;
  word = read_channel_nb_intel(words, &is_valid);
  // CHECK: __spirv_ReadPipe{{$}}
  // CHECK: __spirv_WritePipe{{$}}
  write_channel_nb_intel(words, word);
}

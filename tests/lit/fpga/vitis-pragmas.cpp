// Each `#pragma HLS` that has IR, in the forms of the open front end of Vitis.
// RUN: for language in c++ c; do umlaut build %s --target fpga-xilinx --top ports --top a_loops --emit ir -o out.ll -- \
// RUN:   -x $language -fno-discard-value-names -Wall -Wextra -Wno-unused -Wno-unused-parameter -Werror \
// RUN:   && FileCheck %s <out.ll && %S/Inputs/facts.py <out.ll | FileCheck %s --check-prefix=LOOP --match-full-lines || exit; done
#define EACH for (int i = 0; i < n; ++i)
#define DEPTH 16
static const int most = 10;
#ifdef __cplusplus
extern "C" {
#endif

// LOOP-LABEL: function a_loops
void a_loops(int *p, int n) {
first:
  EACH {
#pragma HLS PIPELINE II = 2 rewind style = flp
#pragma HLS LOOP_TRIPCOUNT min = 2 max = most
  } // LOOP-NEXT: loop {"llvm.loop.name", "first"} {"llvm.loop.pipeline.enable", i32 2, i1 true, i8 1} {"llvm.loop.tripcount", i32 2, i32 10, i32 6}
  EACH {
#pragma HLS pipeline
#pragma HLS unroll
  } // LOOP-NEXT: loop {"llvm.loop.pipeline.enable", i32 -1, i1 false, i8 -1} {"llvm.loop.unroll.full"}
  EACH {
#pragma HLS pipeline off
#pragma HLS unroll factor=1
  } // LOOP-NEXT: loop {"llvm.loop.pipeline.enable", i32 0, i1 false, i8 -1} {"llvm.loop.unroll.disable"}
  EACH {
#pragma HLS dataflow
#pragma HLS unroll factor=DEPTH/4
  } // LOOP-NEXT: loop {"llvm.loop.dataflow.enable", i1 false} {"llvm.loop.unroll.count", i32 4}
  EACH {
#pragma HLS unroll skip_exit_check factor=2
#pragma HLS loop_flatten off
#pragma HLS latency min=1 max=3
  } // LOOP-NEXT: loop {"llvm.loop.flatten.enable", i1 false} {"llvm.loop.latency", i32 1, i32 3} {"llvm.loop.unroll.withoutcheck", i32 2}
}

// CHECK-LABEL: define {{.*}} @ports(
// CHECK-SAME: #[[#PORTS:]]
void ports(int *a, int *b, short n, int *c, int *d, char e, int f[8]) {
  // CHECK: call void @llvm.sideeffect() #[[#POINTER:]] [ "xlx_m_axi"(ptr %a, [4 x i8] c"gmem", i64 16, [5 x i8] c"slave", [0 x i8] zeroinitializer, i64 2, i64 -1, i64 64, i64 -1, i64 -1, i64 512) ]
#pragma HLS INTERFACE m_axi port=a offset=slave bundle=gmem depth=DEPTH max_read_burst_length=64 \
    num_read_outstanding=2 max_widen_bitwidth=512
  // CHECK: [ "xlx_axis"(ptr %b, i1 true, i64 2, i64 0, [0 x i8] zeroinitializer, [0 x i8] zeroinitializer) ]
#pragma HLS interface mode=axis port=b
  // CHECK: call void @llvm.sideeffect() #[[#SHORT:]] [ "xlx_s_axilite"(i16 %n, [7 x i8] c"control", i64 32, i1 false, [0 x i8] zeroinitializer, [0 x i8] zeroinitializer, [0 x i8] zeroinitializer) ]
  // CHECK: [ "xlx_s_axilite"(ptr null, [0 x i8] zeroinitializer, i64 -1,
#pragma HLS interface s_axilite port=n bundle=control offset=0x20
#pragma HLS interface s_axilite port=return
  // CHECK: [ "xlx_ap_fifo"(ptr %c, i1 false, [0 x i8] zeroinitializer, i64 4) ]
  // CHECK: [ "xlx_ap_hs"(ptr %d, i1 true, [3 x i8] c"out") ]
  // CHECK: [ "xlx_ap_none"(i8 %e, i1 false,
  // CHECK: [ "xlx_bram"(ptr %f, i64 666, i64 208, i64 2, [0 x i8] zeroinitializer, i64 -1, [6 x i8] c"ram_2p") ]
  // CHECK: [ "xlx_ap_ctrl_chain"(ptr null, [0 x i8] zeroinitializer) ]
#pragma HLS interface ap_fifo port=c depth=4
#pragma HLS interface ap_hs port=d register name=out
#pragma HLS interface ap_none port=e
#pragma HLS interface bram port=f storage_type=RAM_2P latency=2
#pragma HLS interface ap_ctrl_chain port=return
#pragma HLS dataflow
}

struct pair { int one, other; };
// CHECK-LABEL: define {{.*}} @variables(ptr noundef %p, i32 noundef "fpga.func.instantiate" %n)
void variables(int *p, int n) {
  int a[4][8];
  static struct pair s;
  // CHECK: call void @llvm.sideeffect() #[[#ARRAY:]] [ "xlx_array_partition"(ptr %a, i32 2, i32 0, i32 1) ]
  // CHECK: [ "xlx_array_partition"(ptr %a, i32 0, i32 2, i32 2) ]
  // CHECK: [ "xlx_array_reshape"(ptr %a, i32 1, i32 4, i32 1) ]
  // CHECK: [ "xlx_bind_storage"(ptr %a, i32 666, i32 24, i32 -1) ]
  // CHECK: [ "xlx_bind_storage"(ptr %a, i32 666, i32 18, i32 3) ]
#pragma HLS array_partition variable=a
#pragma HLS array_partition variable=a cyclic factor=2 dim=2
#pragma HLS array_reshape variable=a type=block factor=4
#pragma HLS bind_storage variable=a type=RAM_2P impl=uram
#pragma HLS resource variable=a core=RAM_1P_BRAM latency=3
  // CHECK: [ "xlx_reqd_pipe_depth"(ptr %a, i32 16) ]
  // CHECK: [ "xcl_fpga_pipo_depth"(ptr %a, i32 3, i32 1) ]
  // CHECK: [ "stable"(ptr %p) ]
  // CHECK: [ "aggregate"(ptr @{{.*}}s, i64 2) ]
  // CHECK: [ "disaggr"(ptr @{{.*}}s) ]
  // CHECK: [ "xlx_reset"(ptr @{{.*}}s, i1 false) ]
#pragma HLS stream variable=a depth=DEPTH
#pragma HLS stream variable=a type=pipo depth=3
#pragma HLS stable variable=p
#pragma HLS aggregate variable=s compact=byte
#pragma HLS disaggregate variable=s
#pragma HLS reset variable=s off
#pragma HLS function_instantiate variable=n
  // CHECK: for.body:
  // CHECK: [ "fpga.dependence"(ptr %p, i32 0, i32 0, i32 1, i32 0, i32 1) ]
  EACH {
#pragma HLS dependence variable=p inter WAR false
  }
}

// CHECK: define {{.*}} @pipelined() #[[#PIPELINED:]]
void pipelined(void) {
#pragma HLS inline off
#pragma HLS pipeline II=3
#pragma HLS latency max=9
}

// CHECK-LABEL: define {{.*}} @caller(
// CHECK-NOT: call
// CHECK: ret
static int inlined(int n) {
#pragma HLS inline
  return n + 1;
}
int caller(int n) { return inlined(n); }
#ifdef __cplusplus
}
#endif
// CHECK-DAG: attributes #[[#PORTS]] = {{.*}} noinline {{.*}}"fpga.dataflow.func"="0" {{.*}}"fpga.top.func"="ports"
// CHECK-DAG: "fpga.top.func"="a_loops"
// CHECK-DAG: attributes #[[#PIPELINED]] = {{.*}} noinline {{.*}}"fpga.latency"="0.9" "fpga.static.pipeline"="3.-1"
// CHECK-DAG: attributes #[[#POINTER]] = { nounwind memory(inaccessiblemem: readwrite) "xlx.port.bitwidth"="0" }
// CHECK-DAG: attributes #[[#SHORT]] = {{.*}} "xlx.port.bitwidth"="16"
// CHECK-DAG: attributes #[[#ARRAY]] = {{.*}} "xlx.port.bitwidth"="1024"

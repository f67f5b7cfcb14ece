// The loop tuples, bundles and attributes that Vitis HLS reads.
// RUN: for level in "" -O0; do umlaut build %s --target fpga-xilinx --emit ir -o out.ll -- $level -fno-discard-value-names -Wall -Wextra -Werror \
// RUN:   && FileCheck %s <out.ll --implicit-check-not='{{call.*(_ssdm|3raw)}}' \
// RUN:   && %S/Inputs/facts.py <out.ll | FileCheck %s --check-prefix=LOOP --match-full-lines || exit; done
// RUN: opt -O2 -S out.ll | grep -c 'call void @llvm.sideeffect.*"xlx_' | grep -x "1[345]"
// RUN: not umlaut build %s --target fpga-xilinx --emit obj -o out.o 2>&1 | grep 'only Vitis HLS can take the IR further'
// RUN: printf '#include <umlaut/device.hpp>\nextern "C" [[umlaut::kernel]] void k() {}' \
// RUN:   | umlaut build - --target fpga-xilinx --emit ir -o - | grep '"fpga.top.func"="k"'
#include <array>
using namespace umlaut::xilinx;
#define EACH for (int i = 0; i < n; ++i)

extern "C" {
// A source's own declaration, as in triSYCL.
void _ssdm_op_SpecPipeline(...) __attribute__((nothrow, weak));

// CHECK-LABEL: define {{.*}} @arrays(
void arrays() {
  // CHECK: call void @llvm.sideeffect() [ "xlx_array_partition"(ptr %turns, i32 0, i32 4, i32 1) ]
  partition_array<int, 16, partition::cyclic<4>> turns;
  // CHECK: [ "xlx_array_partition"(ptr %runs, i32 1, i32 2, i32 2) ]
  partition_array<float[8], 4, block<2, 2>> runs(uninitialised);
  // CHECK: [ "xlx_array_partition"(ptr %all, i32 2, i32 0, i32 0) ]
  // CHECK: [ "xlx_array_partition"(ptr %copy, i32 2, i32 0, i32 0) ]
  partition_array<char, 3, complete<0>> all{1, 2, 3}, copy = all;
  // CHECK: [ "xlx_array_partition"(ptr %arrayctor.cur, i32 2, i32 0, i32 1) ]
  partition_array<int, 2> several[3];
  std::array<int, 64> table;
  // CHECK: [ "xlx_bind_storage"(ptr %table, i32 666, i32 18, i32 -1) ]
  // CHECK: [ "xlx_bind_storage"(ptr %turns, i32 666, i32 31, i32 2) ]
  bind_storage<ram_1p_bram>(table);
  bind_storage<ram_t2p_uram, 2>(turns);
  int plain[8];
  // CHECK: [ "xlx_array_partition"(ptr %{{.*}}, i32 0, i32 2, i32 1) ]
  // CHECK: [ "xlx_array_partition"(ptr %{{.*}}, i32 1, i32 4, i32 1) ]
  // CHECK: [ "xlx_array_partition"(ptr %{{.*}}, i32 2, i32 0, i32 0) ]
  _ssdm_SpecArrayPartition(&plain[0], 1, "CYCLIC", 2, "");
  _ssdm_SpecArrayPartition(plain, 1, "BLOCK", 4, "");
  _ssdm_SpecArrayPartition(plain, 0, "COMPLETE", 0, "");
}

// LOOP-LABEL: function attributes
void attributes(int *p, int n) {
  [[xilinx::pipeline(2), xilinx::flatten]] EACH ++*p;
  // LOOP-NEXT: loop {"llvm.loop.flatten.enable", i1 true} {"llvm.loop.pipeline.enable", i32 2, i1 false, i2 -1}
  [[xilinx::unroll(4), xilinx::trip_count(1, 9, 5), xilinx::loop_name("rows"), xilinx::dataflow]] EACH ++*p;
  // LOOP-NEXT: loop {"llvm.loop.dataflow.enable"} {"llvm.loop.name", "rows"} {"llvm.loop.tripcount", i32 1, i32 9, i32 5} {"llvm.loop.unroll.count", i32 4}
}

// LOOP-LABEL: function decorators
void decorators(int *p, int n) {
  auto body = [&] { ++*p; };
  EACH pipeline(body);         // LOOP-NEXT: loop {"llvm.loop.pipeline.enable", i32 -1, i1 false, i2 -1}
  EACH pipeline<3, true, pipeline_style::flushable>(body); // LOOP-NEXT: loop {"llvm.loop.pipeline.enable", i32 3, i1 true, i2 1}
  EACH dataflow(body);         // LOOP-NEXT: loop {"llvm.loop.dataflow.enable"}
  EACH unroll(body);           // LOOP-NEXT: loop {"llvm.loop.unroll.full"}
  EACH unroll<4>(body);        // LOOP-NEXT: loop {"llvm.loop.unroll.count", i32 4}
  EACH unroll<2, false>(body); // LOOP-NEXT: loop {"llvm.loop.unroll.withoutcheck", i32 2}
  EACH pipeline<2>([&] { unroll<2>(body); });
  // LOOP-NEXT: loop {"llvm.loop.pipeline.enable", i32 2, i1 false, i2 -1} {"llvm.loop.unroll.count", i32 2}
}

// CHECK: define {{.*}} @pseudo_intrinsics({{.*}} #[[PSEUDO:[0-9]+]]
// LOOP-LABEL: function pseudo_intrinsics
void pseudo_intrinsics(int *p, int n) {
  _ssdm_op_SpecDataflowPipeline(-1, "");
  _ssdm_op_SpecPipeline(4, 1, 0, 0, "");
  EACH {
    _ssdm_op_SpecDataflowPipeline(-1, "");
    _ssdm_op_SpecLoopName("outer");
    while (*p < n) {
      _ssdm_op_SpecPipeline(1, 1, 0, 0, "");
      _ssdm_op_SpecLoopTripCount(0, 8, 4, "");
      ++*p;
    } // LOOP-NEXT: loop {"llvm.loop.pipeline.enable", i32 1, i1 false, i2 -1} {"llvm.loop.tripcount", i32 0, i32 8, i32 4}
  }   // LOOP-NEXT: loop {"llvm.loop.dataflow.enable"} {"llvm.loop.name", "outer"}
}

// CHECK: define {{.*}} @top({{.*}} #[[TOP:[0-9]+]]
// CHECK: [ "xlx_m_axi"(ptr %a, [7 x i8] c"ddrmem1", i64 -1, [5 x i8] c"slave", [0 x i8] zeroinitializer{{(, i64 -1){6}\) ]}}
// CHECK: [ "xlx_m_axi"(ptr %b, [7 x i8] c"hbmem12",
// CHECK: [ "xlx_m_axi"(ptr %c, [7 x i8] c"ddrmem0",
[[xilinx::top, xilinx::kernel_param("--optimize 2")]]
void top([[xilinx::ddr_bank(1)]] int *a, [[xilinx::hbm_bank(12)]] const int *b, int *c) {
  ddr_bank<0>(c), ddr_bank<1>(a);
  pipeline_kernel<2, pipeline_style::free_running>([&] { *a = *b; });
  dataflow_kernel([&] { *c = *b; });
}
}
// CHECK: attributes #[[PSEUDO]] = {{.*}} "fpga.dataflow.func"="0" "fpga.static.pipeline"="4.-1"
// CHECK: attributes #[[TOP]] = {{.*}} "fpga.dataflow.func"="0" "fpga.demangled.name"="top" "fpga.static.pipeline"="2.2" "fpga.top.func"="top" "fpga.vpp.extraargs"="--optimize 2"

// Helpers in the styles of triSYCL, which know nothing of umlaut, put their hints on the user's loop, kernel or array.
// RUN: umlaut build %s --target fpga-xilinx --emit ir -o out.ll -- -std=c++20 -fno-discard-value-names -Wall -Werror
// RUN: FileCheck %s <out.ll && %S/Inputs/facts.py <out.ll | FileCheck %s --check-prefix=LOOP --match-full-lines
extern "C" {
void _ssdm_op_SpecPipeline(...) __attribute__((nothrow, weak));
void _ssdm_op_SpecDataflowPipeline(...) __attribute__((nothrow, weak));
void _ssdm_SpecArrayPartition(...) __attribute__((nothrow, weak));
}
auto each_cycle = [](auto body) noexcept { _ssdm_op_SpecPipeline(1, 1, 0, 0, ""), body(); };
auto streamed = [](auto body) noexcept { _ssdm_op_SpecDataflowPipeline(-1, ""), body(); };
template <class T, unsigned long Size> struct spread {
  T elements[Size];
  spread() { _ssdm_SpecArrayPartition(&(*this)[0], 1ul, "CYCLIC", Size / 2, ""); }
  spread(T first) : spread() { elements[0] = first; }
  T &operator[](unsigned long index) { return elements[index]; }
};

// LOOP-LABEL: function a_older
// LOOP-NEXT: loop {"llvm.loop.pipeline.enable", i32 1, i1 false, i2 -1}
// LOOP-NEXT: loop
// CHECK: define {{.*}} @a_older({{.*}} #[[#OLDER:]]
// CHECK: [ "xlx_array_partition"(ptr %{{.*}}, i32 0, i32 4, i32 1) ]
extern "C" void a_older(int *p, int n) {
  spread<int, 8> values(1);
  for (int j = 0; j < n; ++j)
    for (int i = 0; i < 8; ++i) each_cycle([&] { p[i] += values[i]; });
  streamed([&] { *p = 0; });
}

enum struct style : unsigned char { stall, flush };
template <int II, class F> __attribute__((annotate("xilinx_pipeline", II, true, style::flush), always_inline))
inline void paced(F &&body) { body(); }
template <int Factor, class F> __attribute__((always_inline)) inline void unrolled(F &&body) {
  __attribute__((annotate("xilinx_unroll", Factor, false))) int dummy;
  (void)dummy;
  body();
}
template <class Pointer> __attribute__((annotate("xilinx_partition_array"), always_inline))
inline void partition(Pointer, int, int, int) {}
template <class Pointer> __attribute__((annotate("xilinx_bind_storage"), always_inline))
inline void storage(Pointer, int, int, int) {}

// LOOP-LABEL: function b_later
// LOOP-NEXT: loop {"llvm.loop.pipeline.enable", i32 2, i1 true, i2 1} {"llvm.loop.unroll.withoutcheck", i32 4}
// CHECK: define {{.*}} @b_later({{.*}} #[[#LATER:]]
// CHECK: [ "xlx_array_partition"(ptr %table, i32 1, i32 2, i32 0) ]
// CHECK: [ "xlx_bind_storage"(ptr %table, i32 666, i32 18, i32 -1) ]
extern "C" __attribute__((annotate("vitis_kernel"))) void b_later(int *p) {
  int table[8] = {};
  partition(&table, 1, 2, 0);
  storage(&table, 666, 18, -1);
  for (int i = 0; i < 8; ++i) {
    paced<2>([&] { p[i] = table[i]; });
    unrolled<4>([] {});
  }
}
// CHECK-DAG: attributes #[[#OLDER]] = {{.*}} "fpga.dataflow.func"="0"
// CHECK-DAG: attributes #[[#LATER]] = {{.*}} "fpga.top.func"="b_later"

// A pragma that has no IR is kept, and one that can do nothing where it stands is reported.
// RUN: umlaut build %s --target fpga-xilinx --top top --emit ir -o out.ll 2>&1 | python3 %S/../Inputs/expect.py %s
// RUN: FileCheck %s <out.ll
// RUN: umlaut build %s --target fpga-xilinx --emit ir -o out.ll -- -Wno-umlaut-vendor 2>&1 | not grep -E 'no IR|outside the top'
// RUN: printf 'void f(int p) {\n#pragma HLS interface mode=s_axilight port=p\n}' \
// RUN:   | not umlaut build - --target fpga-xilinx -o out.ll 2>&1 | grep "one of m_axi, s_axilite, axis.*did you mean 's_axilite'"

// `--top` takes a name with or without its scopes, and refuses what is not one function.
// RUN: top() { umlaut build %s --target fpga-xilinx --emit ir -o - --top "$@" -- -w 2>&1; }
// RUN: for name in inner n::inner _ZN1n5innerEPi; do top $name | grep '"fpga.top.func"="inner"' || exit; done
// RUN: (! top innre) | grep "error: '--top innre' names no function .*did you mean 'inner'?"
// RUN: (! top twice) | grep "error: '--top twice' names several functions; give one of the symbols _Z5twicei, _Z5twicef"
namespace n {
void inner(int *p) {
#pragma HLS interface m_axi port=p // warning: has no effect outside the top function
}
} // namespace n
static void small() {
#pragma HLS inline
#pragma HLS pipeline // warning: has no effect where its function is inlined
}
void twice(int) { small(); }
// The hardware has one thread, so a static has no race for its initialiser.
int twice(float x) { static int last = x; return ++last; }

extern "C" void top(int *in, int n) {
#pragma HLS cache port=in lines=8 depth=128 // warning: there is no IR for 'cache' here; it is kept in '!xlx.pragmas'
#pragma HLS unroll // warning: 'unroll' has no effect: it must stand directly in the braces of a loop
  while (n--) {
#pragma HLS performance target_ti=32 // warning: there is no IR for 'performance'
    if (n) {
#pragma HLS pipeline // warning: 'pipeline' has no effect
    }
  }
}
// CHECK: !xlx.pragmas = !{![[#CACHE:]], ![[#PERFORMANCE:]]}
// CHECK: ![[#CACHE]] = !{!"cache", ptr @top, !"variable", !"in", !"bits", i64 0, !"lines", i32 8, !"depth", i32 128,
// CHECK: ![[#PERFORMANCE]] = !{!"performance", ptr @top, !"target_ti", i32 32,

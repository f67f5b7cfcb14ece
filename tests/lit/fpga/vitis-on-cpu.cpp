// A source for Vitis gives on the CPU what it gives with plain clang, which ignores its pragmas.
// RUN: clang++ -w %s -o plain && ./plain >plain.txt && grep -x '30 62 3' plain.txt
// RUN: for level in -O0 -O2; do umlaut build %s --target cpu -o own.o -- $level -Wunknown-pragmas -Werror \
// RUN:   && clang++ own.o -o own && ./own | cmp plain.txt - || exit; done

// The pragmas suit any version of the language, and leave the user's names alone. On the CPU they are not read.
// RUN: printf 'int numbanks; void f(int n) { while (n--) {\n#pragma HLS pipeline II=II\n#pragma HLS stable variable=V\n} }\n' >old.c
// RUN: for target in cpu fpga-xilinx; do for language in '-std=c99' '-xc++ -std=c++98' '-xc++ -std=c++11' -xc++; do \
// RUN:   umlaut build old.c --target $target --emit ir -o - -- $language -DII=2 -DN -DT -DV=n -Werror | grep 'define.*void @.*f' || exit; done; done
// RUN: umlaut build old.c --target fpga-xilinx --emit ir -o - -- -DII=2 -DV=n | grep 'pipeline.enable", i32 2'
// RUN: umlaut build old.c --target cpu -o old.o -- -std=c89 -pedantic -DII=2 -DV=n -Werror
// RUN: umlaut build old.c --target cpu -o old.o -- -Wall -Werror
// RUN: not umlaut build old.c --target fpga-xilinx -o old.ll -- -DII=2 2>&1 | grep "old.c:3:1: error: use of undeclared identifier 'V'"
#include <cstdio>

struct Node { int *next; };
struct Copied { int value = 0; Copied() {} Copied(const Copied &) { std::puts("copied"); } };

// To name an object does not read it or capture it.
int first(Node *node, Copied copied) {
#pragma HLS stable variable=node->next
#pragma HLS cache port=node
  return [=] {
#pragma HLS stable variable=copied.value
    return node ? *node->next : 0;
  }();
}

static int calls;
static int *counted(int *p) { return ++calls, p; }

template <int N> int filter(int sample) {
#pragma HLS inline
#pragma HLS interface s_axilite port=sample bundle=control
  static int taps[N];
#pragma HLS array_partition variable=taps complete
  int sum = sample;
shift:
  for (int i = N - 1; i > 0; --i) {
#pragma HLS unroll factor=2 skip_exit_check
#pragma HLS dependence variable=taps inter false
    sum += taps[i] = taps[i - 1];
  }
  taps[0] = sample;
  return sum;
}

// CHECK: call {{.*}}replaceable
// RUN: umlaut build %s --target cpu --emit ir -o - | FileCheck %s
__attribute__((weak)) int replaceable() {
#pragma AP inline
  return 0;
}

int main() {
#pragma HLS dataflow
  int results[3] = {first(nullptr, {})};
  for (int i = 0; i < 3; ++i)
#pragma HLS pipeline II=1
    *counted(results + i) = filter<4>(10 + i * i * 5 + (i == 2) * 7);
  std::printf("%d %d %d\n", results[0] + results[1] - 5, results[2], calls + replaceable());
}

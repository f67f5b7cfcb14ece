// A source for Vitis gives on the CPU what it gives with plain clang, which ignores its pragmas.
// RUN: clang++ -w %s -o plain && ./plain >plain.txt && grep -x '30 62 3' plain.txt
// RUN: for level in -O0 -O2; do umlaut build %s --target cpu -o own.o -- $level -Wunknown-pragmas -Werror \
// RUN:   && clang++ own.o -o own && ./own | cmp plain.txt - || exit; done
#include <cstdio>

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

int main() {
#pragma HLS dataflow
  int results[3] = {};
  for (int i = 0; i < 3; ++i)
#pragma HLS pipeline II=1
    *counted(results + i) = filter<4>(10 + i * i * 5 + (i == 2) * 7);
  std::printf("%d %d %d\n", results[0] + results[1] - 5, results[2], calls);
}

// On the CPU, channels and pipes are queues, so kernels that feed each other can run in turn.
// RUN: echo 'void produce(void), consume(int *); int printf(const char *, ...); int main(void) { int r[6]; produce();' \
// RUN:   'consume(r); for (int i = 0; i < 6; ++i) printf("%%d ", r[i]); }' >main.c
// RUN: for level in -O0 -O2; do umlaut build %s --target cpu -o kernels.o -- $level -Werror \
// RUN:   && clang main.c kernels.o -o run && ./run | grep -x '4950 7 5 0 1 42 ' || exit; done

// Only a source that has such a queue loses the word.
// RUN: printf '#ifdef cl_intel_channels\n#endif\nint f(int pipe, int channel, int n_pipe_blocks);\n' >words.cl
// RUN: umlaut build words.cl --target cpu -o words.o
#pragma OPENCL EXTENSION cl_intel_channels : enable
typedef struct { char small; long large; } Packet;
channel int numbers __attribute__((depth(2)));
channel float4 lanes;
channel Packet grid[2][3];
pipe short link __attribute__((xcl_reqd_pipe_depth(16)));

void produce(void) {
  for (int i = 0; i < 100; ++i) write_channel_intel(numbers, i);
  for (int i = 0; i < 6; ++i) write_channel_intel(grid[i / 3][i % 3], (Packet){i, i + 2});
  short answer = 42;
  write_pipe_block(link, &answer);
}

void consume(__global int *results) {
  results[0] = 0;
#pragma ii 1
  for (int i = 0; i < 100; ++i) results[0] += read_channel_intel(numbers);
  Packet last = read_channel_intel(grid[1][2]);
  results[1] = __fpga_reg(last).large, results[2] = __fpga_reg(__fpga_reg(last.small + 0.5f));
  bool is_valid;
  results[3] = read_channel_nb_intel(lanes, &is_valid).w;
  read_channel_nb_intel(grid[1][2], &is_valid), results[3] += is_valid;
  read_channel_nb_intel(grid[0][2], &is_valid), results[4] = is_valid;
  read_pipe_block(link, &results[5]);
}

// On the CPU, channels and pipes are queues, so kernels that feed each other can run in turn.
// RUN: echo 'void produce(void), consume(int *); int printf(const char *, ...); int main(void) { int r[6]; produce();' \
// RUN:   'consume(r); for (int i = 0; i < 6; ++i) printf("%%d ", r[i]); }' >main.c
// RUN: for level in -O0 -O2; do umlaut build %s --target cpu -o kernels.o -- $level -Werror \
// RUN:   && clang main.c kernels.o -o run && ./run | grep -x '4950 7 5 0 1 42 ' || exit; done
#pragma OPENCL EXTENSION cl_intel_channels : enable
typedef struct { char small; long large; } Packet;
channel int numbers __attribute__((depth(2)));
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
  results[1] = last.large, results[2] = last.small;
  bool is_valid;
  read_channel_nb_intel(grid[1][2], &is_valid), results[3] = is_valid;
  read_channel_nb_intel(grid[0][2], &is_valid), results[4] = is_valid;
  read_pipe_block(link, &results[5]);
}

// A FIR filter as one writes it for Intel's FPGA compiler: it takes one sample each cycle.
//
//   umlaut build fir.cpp --target fpga-intel -o fir.spv
constexpr int taps = 8;
[[intel::fpga_register]] const int weights[taps] = {1, -2, 3, 4, 4, 3, -2, 1};

[[intel::kernel_args_restrict]] SYCL_EXTERNAL void fir(const int *in, int *out, int count) {
  [[intel::fpga_register]] int window[taps] = {};
  [[intel::initiation_interval(1), intel::speculated_iterations(0)]]
  for (int i = 0; i < count; ++i) {
#pragma unroll
    for (int tap = taps - 1; tap > 0; --tap) window[tap] = window[tap - 1];
    window[0] = *__builtin_intel_fpga_mem(in + i, /* coalesce bursts */ 1, 0);

    // A register after each addition keeps the paths short.
    int sum = 0;
#pragma unroll
    for (int tap = 0; tap < taps; ++tap) sum = __builtin_intel_fpga_reg(sum) + window[tap] * weights[tap];
    out[i] = sum;
  }
}

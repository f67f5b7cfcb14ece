// The FIR filter for AMD/Xilinx.
//
//   umlaut build fir_xilinx.cpp --target fpga-xilinx -o fir.ll
#include <umlaut/xilinx_fpga.hpp>
using namespace umlaut::xilinx;

constexpr int taps = 8;

extern "C" [[xilinx::top]]
void fir_xilinx([[xilinx::ddr_bank(0)]] const int *in, [[xilinx::ddr_bank(1)]] int *out, int count) {
  const partition_array<int, taps, complete<>> weights{1, -2, 3, 4, 4, 3, -2, 1};
  partition_array<int, taps, complete<>> window;
  for (int i = 0; i < count; ++i)
    pipeline<1>([&] {
      for (int tap = taps - 1; tap > 0; --tap) unroll([&] { window[tap] = window[tap - 1]; });
      window[0] = in[i];
      int sum = 0;
      for (int tap = 0; tap < taps; ++tap) unroll([&] { sum += window[tap] * weights[tap]; });
      out[i] = sum;
    });
}

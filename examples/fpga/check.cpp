// Runs the same sources on the CPU, and compares them with the plain formulas.
//
//   for name in fir stencil fir_xilinx; do umlaut build $name.cpp --target cpu -o $name.o; done
//   clang++ check.cpp fir.o stencil.o fir_xilinx.o -o check && ./check
#include <cstdio>

void fir(const int *in, int *out, int count);
extern "C" void fir_xilinx(const int *in, int *out, int count);
void stencil(const float *in, float *out, int height);

static int wrong_samples(void (*filter)(const int *, int *, int)) {
  constexpr int count = 64, weights[] = {1, -2, 3, 4, 4, 3, -2, 1};
  int in[count], out[count], wrong = 0;
  for (int i = 0; i < count; ++i) in[i] = i * i % 23 - 11;
  filter(in, out, count);
  for (int i = 0; i < count; ++i) {
    int sum = 0;
    for (int tap = 0; tap < 8 && tap <= i; ++tap) sum += weights[tap] * in[i - tap];
    wrong += out[i] != sum;
  }
  return wrong;
}

static int wrong_cells() {
  constexpr int width = 16, height = 10;
  float in[height * width], out[height * width];
  for (int i = 0; i < height * width; ++i) in[i] = float(i * i % 31);
  stencil(in, out, height);
  int wrong = 0;
  for (int y = 1; y < height - 1; ++y)
    for (int at = y * width + 1; at < (y + 1) * width - 1; ++at)
      wrong += out[at] != in[at] / 2 + (in[at - width] + in[at - 1] + in[at + 1] + in[at + width]) / 8;
  return wrong;
}

int main() {
  int intel = wrong_samples(fir), xilinx = wrong_samples(fir_xilinx), cells = wrong_cells();
  std::printf("wrong values: fir %d, fir_xilinx %d, stencil %d\n", intel, xilinx, cells);
  return intel || xilinx || cells;
}

#include <algorithm>
#include <runner.hpp>

#include "modern.hpp"

template <class Real, class Wanted> static void compare(const char *name, const std::vector<Real> &got, Wanted wanted) {
  bool close = true;
  for (int i = 0; i < 64; ++i) close &= std::fabs(got[i] - wanted(i)) <= 1e-5 * std::fabs(wanted(i));
  expect(name, close);
}

int main(int, char **argv) {
  Device device(argv[1]);
  std::vector<float> count(64);
  for (int i = 0; i < 64; ++i) count[i] = i;
  Weights weights;
  std::copy_n(count.begin(), 40, weights.of);

  auto got = count;
  device.run("_Z6affineIfEvPT_6Affine7Weightsb", {2}, {32}, got, Affine{3, 2.0}, weights, true);
  compare("affine", got, [](int i) { return -(2.0 * i + 3 + i % 40); });

  device.run("mirror", {2}, {32}, got = count);
  compare("mirror", got, [](int i) { return (i ^ 31) + 2.0; });

  device.run("library", {2}, {32}, got = count);
  compare("library", got, [](int i) { return std::max(i, 2) + i + 6.0 + "\3\1\4\1"[i % 4] + (i % 20 == i / 2 % 20); });

  std::vector<double> wide(count.begin(), count.end());
  device.run("math", {2}, {32}, got = count, wide);
  compare("float", got, [](int i) { return formula<float>(i); });
  compare("double", wide, [](int i) { return formula<double>(i); });
}

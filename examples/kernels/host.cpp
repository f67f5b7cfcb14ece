// Runs kernels.cpp on the device that runner.hpp chooses, and compares the results with plain loops.
#include "runner.hpp"

/// Small whole numbers, whose sums are exact in any order.
template <class Number> static std::vector<Number> numbers(unsigned count, unsigned below) {
  std::vector<Number> result(count);
  for (Number &number : result) number = Number(std::rand() % below);
  return result;
}

int main(int, char **argv) {
  Device device(argv[1]);
  constexpr unsigned count = 1024, size = 32;
  auto x = numbers<float>(count, 100), y = numbers<float>(count, 100);

  auto got = y, wanted = y;
  device.run("saxpy", {count / 64}, {64}, 2.0f, x, got, count - 5);
  for (unsigned i = 0; i < count - 5; ++i) wanted[i] += 2 * x[i];
  expect("saxpy", got == wanted);

  got = wanted = std::vector<float>(count / 64);
  device.run("reduce", {count / 64}, {64}, x, got);
  for (unsigned i = 0; i < count; ++i) wanted[i / 64] += x[i];
  expect("reduce", got == wanted);

  got = wanted = std::vector<float>(count);
  device.run("multiply", {size / 8, size / 8}, {8, 8}, x, y, got, size);
  for (unsigned i = 0; i < count; ++i)
    for (unsigned k = 0; k < size; ++k) wanted[i] += x[i / size * size + k] * y[k * size + i % size];
  expect("multiply", got == wanted);

  auto values = numbers<unsigned>(count, 16);
  std::vector<unsigned> bins(16), counted(16);
  device.run("histogram", {count / 128}, {128}, values, bins);
  for (unsigned value : values) ++counted[value];
  expect("histogram", bins == counted);

  got = wanted = {0};
  device.run("total", {count / 64}, {64}, x, got);
  for (float number : x) wanted[0] += number;
  expect("total", got == wanted);
}

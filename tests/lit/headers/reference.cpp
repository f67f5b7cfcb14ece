// On a CPU, the headers do what they say where the IR beneath them means something else.
// RUN: for level in -O0 -O2; do umlaut-cxx $level -std=c++20 -Wall -Wextra -Werror %s -o %t && %t || exit; done
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <umlaut/detail/math.hpp>
#include <umlaut/device.hpp>
#include <umlaut/intel_fpga.hpp>
#include <umlaut/nvptx.hpp>

static int failures;
#define EXPECT(condition) (void)((condition) || (std::printf("line %d: %s\n", __LINE__, #condition), ++failures))

// `read_only` holds while the kernel runs. `!invariant.load` would hold between two launches too.
extern "C" [[umlaut::kernel]] void twice([[nvptx::read_only]] const int *in, int *out) { *out = *in * 2; }
[[gnu::noinline]] void refill(int *in) { *in = 5; }
[[gnu::noinline]] void between_launches(int *in, int *out) {
  twice(in, out);
  refill(in);
  twice(in, out);
  EXPECT(*out == 10);
}

static unsigned char byte_of(const bool &flag) {
  unsigned char byte;
  std::memcpy(&byte, &flag, 1);
  return byte;
}

// As `+=` and `-=` do, these leave 0 or 1.
static void atomics_on_bool() {
  bool sum = true, difference = false;
  EXPECT(umlaut::atomic_add(&sum, true) && byte_of(sum) == 1);
  EXPECT(!umlaut::atomic_sub(&difference, true) && byte_of(difference) == 1);
}

// `volatile` changes nothing. `atomicrmw fmin` would replace a NaN, and may choose either zero.
template <class Float> static void extremes() {
  Float least = NAN, most = NAN;
  umlaut::atomic_min(&least, 1);
  umlaut::atomic_max(&most, 1);
  EXPECT(std::isnan(least) && std::isnan(most));
}
static void atomics_on_volatile() {
  extremes<float>(), extremes<volatile float>(), extremes<volatile double>();
  volatile int count = 1;
  EXPECT(umlaut::atomic_compare_exchange(&count, 1, 2) == 1 && umlaut::atomic_add(&count, 1) == 2 && count == 3);
}

// A pipe moves the value, wherever its `operator&` points.
struct Handle {
  int id, other;
  int *operator&() { return &other; }
  const int *operator&() const { return &other; }
};
static void pipe_of_handles() {
  using Handles = umlaut::intel::pipe<Handle, Handle>;
  Handle sent[2] = {{1, 2}, {3, 4}};
  bool success;
  Handles::write(sent[0]), Handles::write(sent[0], success);
  EXPECT(Handles::read().id == 1);
  EXPECT(Handles::read(success).id == 1);
}

// The error of the logarithm counts most for a base near the root of 2, and a result near the end of the range.
static void large_powers() {
  long double worst = 0;
  for (int round = 0; round < 20000; ++round) {
    double x = 1.3 + 0.2 * drand48(), y = (round % 2 ? 700 : -700) / std::log(x);
    long double exact = powl(x, y), ulp = std::ldexp(1.0L, std::ilogb(exact) - 52);
    worst = std::fmax(worst, std::fabs(umlaut::detail::math::umlaut_pow(x, y) - exact) / ulp);
  }
  EXPECT(worst <= 4);
}

int main() {
  int in = 1, out;
  between_launches(&in, &out);
  atomics_on_bool();
  atomics_on_volatile();
  pipe_of_handles();
  large_powers();
  return failures != 0;
}

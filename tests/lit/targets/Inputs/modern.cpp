// Kernels with templates, lambdas, structs and the standard library, in a file that has host code too.
#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <iostream>
#include <numeric>
#include <optional>
#include <tuple>
#include <umlaut/device.hpp>

#include "modern.hpp"

template <class Element> struct View {
  Element *data;
  Element &operator[](size_t index) const { return data[index]; }
};

template <class Step> __attribute__((noinline)) void twice(Step step) { step(), step(); }

// Instantiated as _Z6affineIfEvPT_6Affine7Weightsb.
template <class Element> [[umlaut::kernel]] void affine(Element *data, Affine map, Weights weights, bool negate) {
  auto i = umlaut::global_id(0);
  Element value = data[i] * map.scale + map.offset + weights.of[i % 40];
  data[i] = negate ? -value : value;
}
template void affine(float *, Affine, Weights, bool);

extern "C" [[umlaut::kernel, umlaut::work_group_size(32)]] void mirror(float *data) {
  [[umlaut::shared]] static float tile[32];
  View<float> shared{tile};
  auto me = umlaut::local_id(0);
  shared[me] = data[umlaut::global_id(0)];
  twice([&] { shared[me] += 1; });
  umlaut::barrier();
  data[umlaut::global_id(0)] = shared[31 - me];
}

extern "C" [[umlaut::kernel]] void library(float *data) {
  static constexpr std::array<int, 4> table{3, 1, 4, 1};
  auto i = umlaut::global_id(0);
  assert(data != nullptr);
  std::array<float, 3> own{data[i], 2, 1};
  std::array<int, 20> zeros{};
  zeros[i % 20] = 1;
  std::optional<float> most = *std::max_element(own.begin(), own.end());
  auto [sum, count] = std::make_tuple(std::accumulate(own.begin(), own.end(), 0.0f), own.size());
  data[i] = most.value() + sum + count + table.at(i % 4) + zeros[i / 2 % 20];
}

extern "C" [[umlaut::kernel]] void math(float *narrow, double *wide) {
  auto i = umlaut::global_id(0);
  narrow[i] = formula(narrow[i]);
  wide[i] = formula(wide[i]);
}

int main() { std::cout << "only a host can run this\n"; }

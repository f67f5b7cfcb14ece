// Constant tables, locals with a large alignment, and masks.
#include "common.hpp"

struct Sphere { sycl::float4 centre; float radius; };
struct alignas(16) Padded { float x, y, z; };
static constexpr Padded corners[] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
static constexpr const char *words[] = {"zero", "one", "two"};
struct Large {
  short squares[70000];
  constexpr Large() : squares() { for (int i = 0; i < 70000; i += 1000) squares[i] = short(i / 1000 * (i / 1000)); }
};
static constexpr Large large;
using Eight = int __attribute__((ext_vector_type(8)));

int main() {
  sycl::queue queue;
  each<float>(queue, "padding", 3, [](float *out, int i) {
    const Sphere spheres[] = {{{1, 2, 3, 4}, 5}, {{6, 7, 8, 9}, 10}, {{0, 0, 0, 0}, 11}};
    out[i] = spheres[i].radius + corners[i].z + words[i][1];
  });
  each<int>(queue, "large", 3, [](int *out, int i) { out[i] = large.squares[34000 * i]; });
  each<float>(queue, "aligned", 3, [](float *out, int i) {
    alignas(128) volatile float one[32];
    for (int at = 0; at < 32; ++at) one[at] = at * i;
    out[i] = one[i + 5] + reinterpret_cast<size_t>(one) % 128;
  });
  each<int>(queue, "mask", 3, [](int *out, int i) {
    Eight lanes = {0, -1, -2, 0, -4, 0, -1, -7};
    out[i] = __builtin_reduce_or(lanes + i > 0) + 2 * __builtin_reduce_and(lanes - i < 0);
  });
}

// One source for every target. `umlaut build kernels.cpp --target spirv -o kernels.spv`
#include <umlaut/device.hpp>

/// y = a x + y
extern "C" [[umlaut::kernel]] void saxpy(float a, const float *x, float *y, unsigned count) {
  auto i = umlaut::global_id(0);
  if (i < count) y[i] += a * x[i];
}

/// Each group sums 64 numbers in shared memory.
extern "C" [[umlaut::kernel, umlaut::work_group_size(64, 1, 1)]] void reduce(const float *in, float *sums) {
  [[umlaut::shared]] float partial[64];
  auto me = umlaut::local_id(0);
  partial[me] = in[umlaut::global_id(0)];
  for (unsigned stride = 32; stride > 0; stride /= 2) {
    umlaut::barrier();
    if (me < stride) partial[me] += partial[me + stride];
  }
  if (me == 0) sums[umlaut::group_id(0)] = partial[0];
}

constexpr unsigned tile = 8;

/// c = a b, for square matrices whose size is a multiple of the tile's.
extern "C" [[umlaut::kernel, umlaut::work_group_size(tile, tile, 1)]] void
multiply(const float *a, const float *b, float *c, unsigned size) {
  [[umlaut::shared]] float from_a[tile][tile];
  [[umlaut::shared]] float from_b[tile][tile];
  auto x = umlaut::local_id(0), y = umlaut::local_id(1);
  auto column = umlaut::global_id(0), row = umlaut::global_id(1);
  float sum = 0;
  for (unsigned start = 0; start < size; start += tile) {
    from_a[y][x] = a[row * size + start + x];
    from_b[y][x] = b[(start + y) * size + column];
    umlaut::barrier();
    for (unsigned k = 0; k < tile; ++k) sum += from_a[y][k] * from_b[k][x];
    umlaut::barrier();
  }
  c[row * size + column] = sum;
}

/// Counts values below 16: first for the group in shared memory, and then for all.
extern "C" [[umlaut::kernel]] void histogram(const unsigned *values, unsigned *bins) {
  [[umlaut::shared]] unsigned own[16];
  auto me = umlaut::local_id(0);
  if (me < 16) own[me] = 0;
  umlaut::barrier();
  umlaut::atomic_add(&own[values[umlaut::global_id(0)]], 1);
  umlaut::barrier();
  if (me < 16) umlaut::atomic_add(&bins[me], own[me]);
}

/// Each sub-group sums its lanes by shuffles, and adds the result to the total.
extern "C" [[umlaut::kernel]] void total(const float *in, float *out) {
  float sum = in[umlaut::global_id(0)];
  for (unsigned distance = umlaut::sub_group_size() / 2; distance > 0; distance /= 2)
    sum += umlaut::shuffle_down(sum, distance);
  if (umlaut::lane_id() == 0) umlaut::atomic_add(out, sum);
}

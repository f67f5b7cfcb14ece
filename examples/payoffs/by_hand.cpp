// The same loops, rewritten until plain clang gives the fast code. They are the yardstick.
#include "kernels.hpp"

static void brighten(const View &out, const View &in, unsigned char amount) {
  View to = out, from = in;
  for (size_t i = 0; i < from.size; ++i) to.data[i] = from.data[i] + amount;
}

static void amplify(float *out, const float *values, size_t count, float setting) {
  float factor = gain(setting);
  for (size_t i = 0; i < count; ++i) out[i] = values[i] > 0 ? values[i] * factor : values[i];
}

static int sum_squares(const int *values, size_t count) {
  int sum = 0;
  for (size_t i = 0; i < count; ++i) sum += values[i] * (values[i] + 1);
  return sum;
}

static int weigh(const int *values, size_t count, const int *weight) {
  int sum = 0, factor = *weight;
  for (size_t i = 0; i < count; ++i)
    if (values[i] > 0) sum += values[i] * factor;
  return sum;
}

static size_t search(const int *sorted, size_t size, const int *keys, size_t count) {
  size_t total = 0;
  for (size_t i = 0; i < count; ++i) {
    size_t first = 0;
    for (size_t step = size / 2; step > 0; step /= 2)
      if (__builtin_unpredictable(keys[i] >= sorted[first + step])) first += step;
    total += first;
  }
  return total;
}

static void multiply_raw(int *__restrict out, size_t out_pitch, const int *in, size_t in_pitch, const int *mix,
                         size_t mix_pitch, size_t rows) {
  for (size_t row = 0; row < rows; ++row)
    for (size_t from = 0; from < channels; ++from)
      for (size_t to = 0; to < channels; ++to)
        out[row * out_pitch + to] += in[row * in_pitch + from] * mix[from * mix_pitch + to];
}
static void multiply(Matrix out, Matrix in, Matrix mix) {
  multiply_raw(out.cells, out.columns, in.cells, in.columns, mix.cells, mix.columns, in.rows);
}

static void tally_raw(int *__restrict totals, const int *frames, size_t count) {
  for (; count >= channels; frames += channels, count -= channels)
    for (size_t channel = 0; channel < channels; ++channel) totals[channel] += frames[channel];
}
static void tally(std::span<int> totals, std::span<const int> frames) {
  tally_raw(totals.data(), frames.data(), frames.size());
}

static float dot(std::span<const float> left, std::span<const float> right) {
#pragma clang fp reassociate(on)
  float sum = 0;
  for (size_t i = 0; i < left.size(); ++i) sum += left[i] * right[i];
  return sum;
}

static void record(Ring &ring, unsigned seed, size_t count) {
  unsigned char *__restrict bytes = ring.bytes;
  size_t head = ring.head, mask = ring.mask;
  for (size_t i = 0; i < count; ++i) bytes[head++ & mask] = seed + i;
  ring.head = head;
}

#pragma float_control(precise, off)
static float maximum(const float *values, size_t count) {
  float most = values[0];
  for (size_t i = 0; i < count; ++i) most = values[i] > most ? values[i] : most;
  return most;
}

const Kernels by_hand{brighten, amplify, sum_squares, weigh, search, maximum, multiply, tally, dot, record};

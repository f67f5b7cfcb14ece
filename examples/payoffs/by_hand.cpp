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

#pragma float_control(precise, off)
static float maximum(const float *values, size_t count) {
  float most = values[0];
  for (size_t i = 0; i < count; ++i) most = values[i] > most ? values[i] : most;
  return most;
}

const Kernels by_hand{brighten, amplify, sum_squares, weigh, search, maximum};

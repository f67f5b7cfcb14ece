// The loops as one would write them, with the facts that make them fast. Plain clang ignores the facts.
#include "kernels.hpp"

#include <algorithm>
#include <numeric>

// A byte store could change either view, so clang reloads them each time round and cannot vectorise.
static void brighten(const View &out, const View &in, unsigned char amount) {
  for (size_t i = 0; i < in.size; ++i) out.data[i] = in.data[i] + amount;
}

// `gain` might trap, so clang calls it only where the source does.
static void amplify(float *out, const float *values, size_t count, float setting) {
  for (size_t i = 0; i < count; ++i) out[i] = values[i] > 0 ? values[i] * gain(setting) : values[i];
}

// Clang removes an unneeded `malloc`, but knows nothing of this pool.
static int sum_squares(const int *values, size_t count) {
  int sum = 0;
  for (size_t i = 0; i < count; ++i) {
    auto *scratch = static_cast<int *>(pool_take(2 * sizeof(int)));
    scratch[0] = values[i];
    scratch[1] = values[i] + 1;
    sum += scratch[0] * scratch[1];
    pool_give(scratch);
  }
  return sum;
}

// `weight` might be null when no value is positive, so clang must branch around the load.
static int weigh(const int *values, size_t count, umlaut::readable_ptr<const int> weight) {
  int sum = 0;
  for (size_t i = 0; i < count; ++i)
    if (values[i] > 0) sum += values[i] * *weight;
  return sum;
}

static bool before(int left, int right) { return left < right; }

// Clang turns the conditional move back into a branch, which is guessed wrong half the time.
static size_t search(const int *sorted, size_t size, const int *keys, size_t count) {
  size_t total = 0;
  for (size_t i = 0; i < count; ++i) {
    size_t first = 0;
    for (size_t step = size / 2; step > 0; step /= 2) {
      [[umlaut::unpredictable]] if (!before(keys[i], sorted[first + step])) first += step;
    }
    total += first;
  }
  return total;
}

// With NaNs and signed zeros, the order of the comparisons matters.
static float maximum(const float *values, size_t count) {
  float most = values[0];
  for (size_t i = 0; i < count; ++i) {
    [[umlaut::no_nans, umlaut::no_signed_zeros]] most = values[i] > most ? values[i] : most;
  }
  return most;
}

// A row is too short to pay for a test of overlap, so clang stores each partial sum and loads the factors again.
static void multiply(Matrix out, Matrix in, Matrix mix) {
  for (size_t row = 0; row < in.rows; ++row)
    for (size_t from = 0; from < channels; ++from)
      for (size_t to = 0; to < channels; ++to) out(row, to) += in(row, from) * mix(from, to);
}

// The totals might lie among the frames, so clang adds one channel at a time.
static void tally([[umlaut::restricted]] std::span<int> totals, std::span<const int> frames) {
  for (; frames.size() >= channels; frames = frames.subspan(channels)) {
    std::span frame = frames.first<channels>();
    std::transform(frame.begin(), frame.end(), totals.begin(), totals.begin(), std::plus());
  }
}

// The additions are the standard library's.
static float dot(std::span<const float> left, std::span<const float> right) {
  [[umlaut::inlined, umlaut::reassociate]]
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.f);
}

// Each byte might change the ring itself, so clang keeps its members in memory.
static void record(Ring &ring, unsigned seed, size_t count) {
  for (size_t i = 0; i < count; ++i) ring.push(seed + i);
}

#ifdef __UMLAUT__
const Kernels with_umlaut{brighten, amplify, sum_squares, weigh, search, maximum, multiply, tally, dot, record};
#else
const Kernels with_clang{brighten, amplify, sum_squares, weigh, search, maximum, multiply, tally, dot, record};
#endif

// Checks that the three versions of each loop agree. With a number of rounds as its argument, it also times them.
#include "kernels.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <numeric>
#include <vector>

float gain(float setting) { return setting * setting; }

static void *free_blocks;
void *pool_take(size_t bytes) {
  void *block = free_blocks;
  if (!block) return std::malloc(std::max(bytes, sizeof block));
  free_blocks = *static_cast<void **>(block);
  return block;
}
void pool_give(void *block) {
  *static_cast<void **>(block) = free_blocks;
  free_blocks = block;
}

constexpr size_t count = 32768, table = 4096;

struct Data {
  std::vector<unsigned char> in, out;
  std::vector<int> integers, sorted, keys, product;
  std::vector<float> floats, scaled, signs;

  explicit Data(bool predictable)
      : in(count), out(count), integers(count), sorted(table), keys(count), product(count),
        floats(count), scaled(count), signs(count) {
    std::srand(1);
    std::iota(sorted.begin(), sorted.end(), 0);
    for (size_t i = 0; i < count; ++i) {
      in[i] = std::rand();
      floats[i] = integers[i] = predictable ? 1 + i % 100 : std::rand() % 201 - 100;
      signs[i] = i % 3 ? 1 : -1;
      keys[i] = predictable ? 1234 : std::rand() % table;
    }
  }
  bool operator==(const Data &other) const {
    return out == other.out && scaled == other.scaled && product == other.product;
  }
};

struct Case {
  const char *name;
  /// Whether its branches depend on the data.
  bool branches;
  double (*run)(const Kernels &, Data &);
};

static const int weight = 3;
static const Case cases[] = {
    {"restrict_ptr", false,
     [](auto &with, Data &data) { return with.brighten({data.out.data(), count}, {data.in.data(), count}, 7), 0.0; }},
    {"speculatable", true,
     [](auto &with, Data &data) { return with.amplify(data.scaled.data(), data.floats.data(), count, 2), 0.0; }},
    {"allocator", false, [](auto &with, Data &data) { return 1.0 * with.sum_squares(data.integers.data(), count); }},
    {"readable_ptr", true,
     [](auto &with, Data &data) { return 1.0 * with.weigh(data.integers.data(), count, &weight); }},
    {"unpredictable", true,
     [](auto &with, Data &data) { return 1.0 * with.search(data.sorted.data(), table, data.keys.data(), count); }},
    {"no_nans", false, [](auto &with, Data &data) { return 1.0 * with.maximum(data.floats.data(), count); }},
    {"views", false,
     [](auto &with, Data &data) {
       std::ranges::fill(data.product, 0);
       int *cells = data.integers.data();
       size_t rows = count / channels;
       with.multiply({data.product.data(), rows, channels}, {cells, rows, channels}, {cells, channels, channels});
       return 0.0;
     }},
    {"span", false,
     [](auto &with, Data &data) {
       int totals[channels] = {};
       with.tally(totals, data.integers);
       return std::inner_product(totals, totals + channels, data.sorted.begin() + 1, 0.0);
     }},
    {"inlined", false, [](auto &with, Data &data) { return 1.0 * with.dot(data.floats, data.signs); }},
    {"ring", false,
     [](auto &with, Data &data) {
       Ring ring{data.out.data(), table - 1, 5};
       return with.record(ring, 3, count), 1.0 * ring.head;
     }},
};

static double thread_seconds() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

/// The time of one call, from as many as fill two milliseconds.
static double seconds(const Case &test, const Kernels &kernels, Data &data) {
  for (int calls = 1;; calls *= 2) {
    double start = thread_seconds();
    for (int call = 0; call < calls; ++call) test.run(kernels, data);
    if (double spent = thread_seconds() - start; spent > 2e-3) return spent / calls;
  }
}

static double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? std::atoi(argv[1]) : 0;
  for (bool predictable : {false, true})
    for (const Case &test : cases) {
      if (predictable && !test.branches) continue;
      Data plain(predictable), ours = plain, rewritten = plain;
      double wanted = test.run(with_clang, plain);
      bool agree = test.run(with_umlaut, ours) == wanted && test.run(by_hand, rewritten) == wanted &&
                   ours == plain && rewritten == plain;
      std::printf("%s %s %s", test.name, predictable ? "predictable" : "random", agree ? "agree" : "DIFFER");
      std::vector<double> our_gains, hand_gains;
      for (int round = 0; round < rounds; ++round) {
        double base = seconds(test, with_clang, plain);
        our_gains.push_back(base / seconds(test, with_umlaut, plain));
        hand_gains.push_back(base / seconds(test, by_hand, plain));
      }
      if (rounds > 0) std::printf(" %f %f", median(our_gains), median(hand_gains));
      std::printf("\n");
      if (!agree) return 1;
    }
}

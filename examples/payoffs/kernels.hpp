// The loops, and what they take from outside. The promises about that are made once, here, for every caller.
#pragma once

#include <span>
#include <umlaut/cpu.hpp>

using umlaut::size_t;

struct View {
  umlaut::restrict_ptr<unsigned char> data;
  size_t size;
};

struct Matrix {
  [[umlaut::restricted_per_object]] int *cells;
  size_t rows, columns;

  int &operator()(size_t row, size_t column) const { return cells[row * columns + column]; }
};

struct Ring {
  [[umlaut::restricted_per_object]] unsigned char *bytes;
  size_t mask, head;

  unsigned char &at(size_t position) { return bytes[position & mask]; }
  void push(unsigned char byte) { at(head++) = byte; }
};

[[gnu::const, umlaut::speculatable]] float gain(float setting);

[[umlaut::allocator("pool")]] void *pool_take(size_t bytes);
[[umlaut::deallocator("pool")]] void pool_give([[umlaut::freed]] void *block);

constexpr size_t channels = 8;

/// One way of compiling the loops.
struct Kernels {
  void (*brighten)(const View &out, const View &in, unsigned char amount);
  void (*amplify)(float *out, const float *values, size_t count, float setting);
  int (*sum_squares)(const int *values, size_t count);
  int (*weigh)(const int *values, size_t count, const int *weight);
  size_t (*search)(const int *sorted, size_t size, const int *keys, size_t count);
  float (*maximum)(const float *values, size_t count);
  void (*multiply)(Matrix out, Matrix in, Matrix mix);
  void (*tally)(std::span<int> totals, std::span<const int> frames);
  float (*dot)(std::span<const float> left, std::span<const float> right);
  void (*record)(Ring &ring, unsigned seed, size_t count);
};

extern const Kernels with_clang, with_umlaut, by_hand;

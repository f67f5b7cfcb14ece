// Six loops, and what they take from outside. The promises about that are made once, here, for every caller.
#pragma once

#include <umlaut/cpu.hpp>

using umlaut::size_t;

struct View {
  umlaut::restrict_ptr<unsigned char> data;
  size_t size;
};

[[gnu::const, umlaut::speculatable]] float gain(float setting);

[[umlaut::allocator("pool")]] void *pool_take(size_t bytes);
[[umlaut::deallocator("pool")]] void pool_give([[umlaut::freed]] void *block);

/// One way of compiling the loops.
struct Kernels {
  void (*brighten)(const View &out, const View &in, unsigned char amount);
  void (*amplify)(float *out, const float *values, size_t count, float setting);
  int (*sum_squares)(const int *values, size_t count);
  int (*weigh)(const int *values, size_t count, const int *weight);
  size_t (*search)(const int *sorted, size_t size, const int *keys, size_t count);
  float (*maximum)(const float *values, size_t count);
};

extern const Kernels with_clang, with_umlaut, by_hand;

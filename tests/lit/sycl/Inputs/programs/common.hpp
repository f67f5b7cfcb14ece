#include <sycl/sycl.hpp>

#include <cstdio>
#include <vector>

template <class T> void show(const char *what, const T *values, int count) {
  std::printf("%s:", what);
  for (int i = 0; i < count; ++i) std::printf(" %.5g", double(values[i]));
  std::printf("\n");
}

/// Runs `body(out, index)` for each of `count` results, and prints those.
template <class T, class Body> void each(sycl::queue &queue, const char *what, int count, Body body) {
  T *out = sycl::malloc_shared<T>(count, queue);
  queue.parallel_for(count, [=](sycl::id<1> i) { body(out, int(i)); }).wait();
  show(what, out, count);
  sycl::free(out, queue);
}

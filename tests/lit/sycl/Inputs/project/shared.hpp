#include <sycl/sycl.hpp>

struct Pair { int first, second; };
SYCL_EXTERNAL Pair spread(const int *value);
void add(sycl::queue &queue, int *cell);
void multiply(sycl::queue &queue, int *cell);

/// Each unit that calls it has this kernel.
inline void increment(sycl::queue &queue, int *cell) { queue.single_task([=] { ++*cell; }).wait(); }

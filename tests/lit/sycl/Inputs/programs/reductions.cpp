// Reductions over ranges and groups, into memory of both kinds.
#include "common.hpp"

struct Best { float value; int index; };

int main() {
  sycl::queue queue;
  const int count = 1000;
  int *sum = sycl::malloc_shared<int>(4, queue);
  double *real = sycl::malloc_shared<double>(1, queue);
  Best *best = sycl::malloc_shared<Best>(1, queue);
  *sum = 5, *real = 0, *best = {-1, -1};
  queue.parallel_for(sycl::range(count), sycl::reduction(sum, sycl::plus<>()), [](sycl::id<1> i, auto &total) {
    total += i;
  }).wait();
  show("sum", sum, 1);
  long largest = 0;
  {
    sycl::buffer result(&largest, sycl::range(1));
    queue.submit([&](sycl::handler &handler) {
      handler.parallel_for(sycl::nd_range<1>(1024, 64), sycl::reduction(result, handler, sycl::maximum<>()),
                           sycl::reduction(real, sycl::plus<>()), [](sycl::nd_item<1> item, auto &most, auto &total) {
        most.combine(item.get_global_id(0) * 37 % 1001);
        total += 0.25;
      });
    });
  }
  show("largest", &largest, 1);
  show("real", real, 1);
  auto better = [](Best one, Best other) { return one.value > other.value ? one : other; };
  queue.parallel_for(sycl::range(count), sycl::reduction(best, Best{-1, -1}, better), [](sycl::id<1> i, auto &top) {
    top.combine({float(i[0] * 7 % 1000), int(i)});
  }).wait();
  show("best", &best->index, 1);
  sycl::property_list fresh{sycl::property::reduction::initialize_to_identity()};
  auto bins = sycl::reduction(sycl::span<int, 4>(sum, 4), sycl::plus<>(), fresh);
  queue.parallel_for(sycl::range(count), bins, [](sycl::id<1> i, auto &each) { each[i[0] * i[0] % 4] += 1; }).wait();
  show("bins", sum, 4);
}

// The algorithms of work-groups and of sub-groups.
#include "common.hpp"

struct Point { short x; float y; };

template <class T, class Body> void in_group(sycl::queue &queue, const char *what, Body body) {
  T *out = sycl::malloc_shared<T>(8, queue);
  queue.parallel_for(sycl::nd_range<1>(8, 8), [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(4)]] {
    out[item.get_global_id(0)] = body(item.get_group(), item.get_sub_group(), T(item.get_global_id(0) + 1));
  }).wait();
  show(what, out, 8);
}
#define TRY(Type, ...) in_group<Type>(queue, #__VA_ARGS__, [=](auto group, auto sub, Type x) -> Type { return __VA_ARGS__; })

int main() {
  using namespace sycl;
  queue queue;
  int *list = malloc_shared<int>(20, queue), *scanned = malloc_shared<int>(20, queue);
  for (int i = 0; i < 20; ++i) list[i] = i % 7 - 2;
  TRY(int, reduce_over_group(group, x, plus<>()));
  TRY(unsigned, reduce_over_group(sub, x, maximum<>()));
  TRY(long, reduce_over_group(group, -x, minimum<>()));
  TRY(float, reduce_over_group(group, x, multiplies<>()));
  TRY(double, inclusive_scan_over_group(group, x, plus<>()));
  TRY(short, exclusive_scan_over_group(sub, x, plus<short>()));
  TRY(int, inclusive_scan_over_group(group, x, bit_xor<>()));
  TRY(int, reduce_over_group(group, x > 2, logical_and<bool>()));
  TRY(int, any_of_group(sub, x == 2) + 2 * all_of_group(sub, x > 4) + 4 * none_of_group(group, x > 8));
  TRY(int, group_broadcast(group, x, 5));
  TRY(char, group_broadcast(sub, x));
  TRY(float, group_broadcast(group, Point{1, x}, 2).y);
  TRY(float, select_from_group(sub, x, 3));
  TRY(int, permute_group_by_xor(sub, x, 1));
  TRY(long, shift_group_left(sub, x, 1) * (x % 4 != 0));
  TRY(int, shift_group_right(sub, int2(x, -x), 1).y() * (x % 4 != 1));
  TRY(float, reduce_over_group(group, float2(x, 2 * x), plus<>()).y());
  TRY(int, joint_reduce(group, list, list + 20, 100, plus<>()));
  TRY(int, joint_any_of(group, list, list + 20, [](int one) { return one == 4; }));
  TRY(int, (joint_inclusive_scan(group, list, list + 20, scanned, plus<>()), group_barrier(group), scanned[2 * x]));
}

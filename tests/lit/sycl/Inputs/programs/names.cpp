// Named, unnamed and templated kernels, and function objects.
#include "common.hpp"

template <class T, int N> class Scale;
template <class T, int N> void scale(sycl::queue &queue, T *data) {
  queue.parallel_for<Scale<T, N>>(4, [=](sycl::item<1> item) { data[item] *= N; }).wait();
}
struct Offset { int by; };
template <class T> struct Add : Offset {
  T *data;
  void operator()(sycl::id<1> i) const { data[i] += by; }
};
namespace {
struct Negate {
  int *data;
  template <class Item> void operator()(Item item) const { data[item] = -data[item]; }
};
} // namespace

int main() {
  sycl::queue queue;
  int *data = sycl::malloc_shared<int>(4, queue);
  queue.single_task<class FillPipelineImage>([=] { for (int i = 0; i < 4; ++i) data[i] = i + 1; }).wait();
  scale<int, 2>(queue, data);
  scale<int, 5>(queue, data);
  queue.parallel_for(4, Add<int>{{3}, data}).wait();
  queue.parallel_for(4, Negate{data}).wait();
  queue.parallel_for(4, [=](auto item) { data[item] -= 1; }).wait();
  queue.single_task([] {}).wait();
  show("data", data, 4);
  auto bundle = sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue.get_context());
  std::printf("%d %s\n", bundle.has_kernel<Scale<int, 2>>(), sycl::get_kernel_id<Scale<int, 5>>().get_name());
}

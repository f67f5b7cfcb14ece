// Directives and pseudo-intrinsics on both sides, and DPC++'s attributes and properties. The fallback gives -1.
#include "common.hpp"

#ifdef __UMLAUT__
template <class T> [[llvm::function::intrinsic("llvm.ctpop")]] T ones(T) { return -1; }
#define PURE [[llvm::function::attribute::memory("none")]]
#define FOUR_TIMES [[llvm::metadata::loop::unroll::count(4)]]
#define ASSOCIATIVE [[llvm::instruction::flag::reassoc]]
#else
template <class T> T ones(T x) { return __builtin_popcountl(x); }
#define PURE
#define FOUR_TIMES
#define ASSOCIATIVE
#endif

PURE int cube(int x) { return x * x * x; }

namespace oneapi = sycl::ext::oneapi::experimental;
struct Double {
  oneapi::annotated_arg<float *, decltype(oneapi::properties{oneapi::alignment<16>})> data;
  void operator()(sycl::nd_item<1> item) const { data[item.get_global_id(0)] *= item.get_sub_group().get_local_range()[0]; }
  auto get(oneapi::properties_tag) const { return oneapi::properties{oneapi::sub_group_size<4>}; }
};

int main(int argc, char **) {
  sycl::queue queue;
  float *in = sycl::aligned_alloc_shared<float>(16, 8, queue), *out = sycl::malloc_shared<float>(1, queue);
  for (int i = 0; i < 8; ++i) in[i] = ones(i + argc) + cube(i);
  queue.parallel_for(sycl::nd_range<1>(8, 8), Double{in}).wait();
  queue.single_task([=]() [[intel::kernel_args_restrict]] {
    float total = 0;
    FOUR_TIMES for (int i = 0; i < 7 + argc; ++i) ASSOCIATIVE total += in[i] + ones(long(i)) + cube(argc);
    *out = total;
  }).wait();
  show("in", in, 8);
  show("total", out, 1);
}

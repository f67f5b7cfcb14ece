// A library whose `submit` prints how the kernel is described.
#include <sycl/library.hpp>
#include <sycl/detail/kernel_desc.hpp>

extern "C" int printf(const char *, ...);

template <class Body> void submit(Body body) {
#ifdef __SYCL_DEVICE_ONLY__
  launch<Body>(body);
#else
  using Data = typename sycl::detail::KernelInfo<Body>::Data;
  static_assert(Data::getKernelSize() == sizeof body);
  printf("launch %s:", Data::getName());
  for (unsigned at = 0; at < Data::getNumParams(); ++at) {
    auto own = Data::getParamDesc(at);
    printf(" {%d, %d, %d}", int(own.kind), own.info, own.offset);
  }
  printf("\n");
#endif
}

// SYCL 2020 by Intel's compiler, run on Intel's CPU runtime. The pseudo-intrinsic's fallback would give -1.
// REQUIRES: dpcpp
// RUN: export LD_LIBRARY_PATH=$UMLAUT_DPCPP/lib OCL_ICD_FILENAMES=$UMLAUT_DPCPP/lib/intel-ocl-cpu/libintelocl.so
// RUN: umlaut wrap $UMLAUT_DPCPP/bin/icpx -fsycl -O2 -Wall -Werror %s -o app && ./app | FileCheck %s
// CHECK: device 1024, host 8
#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

template <class T> [[llvm::function::intrinsic("llvm.ctpop")]] T ones(T) { return -1; }

int main(int count, char **) {
  std::vector<int> data(256);
  {
    sycl::queue queue(sycl::cpu_selector_v);
    sycl::buffer buffer(data);
    queue.submit([&](sycl::handler &handler) {
      sycl::accessor out(buffer, handler, sycl::write_only);
      handler.parallel_for(sycl::nd_range<1>(256, 64), [=] [[llvm::function::attribute::nounwind]] (sycl::nd_item<1> item) {
        int i = item.get_global_id(0), bits = 0;
        [[llvm::metadata::loop::unroll::disable]] for (int shift = 0; shift < 8; shift += 4) bits += ones(i >> shift & 15);
        out[i] = bits;
      });
    });
  }
  int sum = 0;
  [[llvm::metadata::loop::vectorize::width(4)]] for (int bits : data) sum += bits;
  std::printf("device %d, host %d\n", sum, ones(254 + count));
}

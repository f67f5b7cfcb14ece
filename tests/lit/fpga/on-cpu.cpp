// FPGA sources need no edit to run on the CPU, and draw no warning there.
// RUN: for level in -O0 -O2; do umlaut build %s --target cpu -o own.o -- $level -Wall -Wextra -Werror \
// RUN:   && clang++ -pthread own.o -o own && ./own | FileCheck %s || exit; done
// CHECK: registers 7 2.5 1 3 9
// CHECK-NEXT: pipes 0 499500 0
// CHECK-NEXT: arrays 0 6 2

// RUN: examples=%S/../../../examples/fpga
// RUN: for name in fir stencil fir_xilinx; do umlaut build $examples/$name.cpp --target cpu -o $name.o -- -Wall -Werror || exit; done
// RUN: clang++ $examples/check.cpp fir.o stencil.o fir_xilinx.o -o check && ./check

// A source gets a vendor's header only if it speaks that dialect, also through a header, and does not define it.
// RUN: echo '#include "kernel.hpp"' >outer.cpp && echo 'SYCL_EXTERNAL void f() {}' >kernel.hpp
// RUN: umlaut build outer.cpp --target cpu -o out.o
// RUN: echo 'namespace umlaut { int intel, xilinx; }' | umlaut build - --target cpu -o out.o
// RUN: echo '#pragma umlaut attribute' 'intel::nofusion on loop = llvm::metadata::loop::unroll::disable' \
// RUN:   | umlaut build - --target cpu -o out.o
#include <cstdio>
#include <thread>

struct Counted {
  int value;
  Counted(int value) : value(value) {}
  Counted(const Counted &other) : value(other.value) {}
};

int main() {
  int numbers[] = {1, 9};
  umlaut::intel::annotated_ptr<int, umlaut::intel::buffer_location<1>> pointer = numbers;
  std::printf("registers %d %g %d %d %d\n", __builtin_intel_fpga_reg(7), __builtin_intel_fpga_reg(2.5f),
              *__builtin_intel_fpga_reg(pointer), __builtin_intel_fpga_reg(Counted(3)).value,
              *__builtin_intel_fpga_mem(pointer + 1, 2, 64));

  using Pipe = umlaut::intel::pipe<class Numbers, int, 4>;
  bool before, after;
  Pipe::read(before);
  std::thread producer([] { for (int i = 0; i < 1000; ++i) Pipe::write(i); });
  int sum = 0;
  for (int i = 0; i < 1000; ++i) sum += Pipe::read();
  producer.join();
  Pipe::read(after);
  std::printf("pipes %d %d %d\n", before, sum, after);

  using namespace umlaut::xilinx;
  partition_array<int, 4, cyclic<2>> zeros, some{1, 2, 3}, copy = some;
  bind_storage<ram_2p_bram>(copy);
  int total = 0;
  for (int one : copy) dataflow([&] { total += one; });
  std::printf("arrays %d %d %d\n", zeros[3], total, some[1]);
}

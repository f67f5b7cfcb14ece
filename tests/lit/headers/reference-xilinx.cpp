// A count may have any integer type, and is never cut down to fit the IR's 32 bits.
// RUN: umlaut build %s --target fpga-xilinx --emit ir -o - -- -Wall -Wextra -Werror | FileCheck %s
// RUN: not umlaut build %s --target fpga-xilinx --emit ir -o - -- -DBAD 2>&1 | FileCheck %s --check-prefix=BAD

// CHECK-DAG: "fpga.static.pipeline"="4.-1"
// CHECK-DAG: !"llvm.loop.pipeline.enable", i32 2,
extern "C" [[xilinx::top, xilinx::pipeline(sizeof(int))]] void clear(int *data) {
  [[xilinx::pipeline(2u)]] for (int i = 0; i < 9; ++i) data[i] = 0;
#ifdef BAD
  // BAD-DAG: reference-xilinx.cpp:[[@LINE+1]]:{{.*}} error: the initiation interval must be
  [[xilinx::pipeline(1.5)]] for (int i = 0; i < 9; ++i) data[i] = 0;
  // BAD-DAG: reference-xilinx.cpp:[[@LINE+1]]:{{.*}} error: the initiation interval must be
  [[xilinx::pipeline(1LL << 32)]] for (int i = 0; i < 9; ++i) data[i] = 0;
  // BAD-DAG: reference-xilinx.cpp:[[@LINE+1]]:{{.*}} error: a trip count can be at most 2147483647
  [[xilinx::trip_count(1, 5000000000, 2)]] for (int i = 0; i < 9; ++i) data[i] = 0;
#endif
}

// RUN: not umlaut build %s --target fpga-xilinx -o out.ll 2>&1 | FileCheck %s && test ! -e out.ll
// RUN: not umlaut build %s --target fpga-xilinx -o out.ll -- -DKIND 2>&1 | FileCheck %s --check-prefix=KIND
using namespace umlaut::xilinx;

void f(int *p, int n) {
  pipeline<2>([] {});                    // CHECK-DAG: errors.cpp:[[@LINE]]:{{.*}} error: {{.*}}outside any loop
  while (n--) pipeline<-2>([] {});       // CHECK-DAG: errors.cpp:[[@LINE]]:{{.*}} error: the initiation interval must be
  while (n--) unroll<-1>([] {});         // CHECK-DAG: errors.cpp:[[@LINE]]:{{.*}} error: the factor to unroll by must be
  partition_array<int, 4, cyclic<0>> a;  // CHECK-DAG: errors.cpp:[[@LINE]]:{{.*}} error: a partition needs
  partition_array<int, 4, complete<2>> b; // CHECK-DAG: errors.cpp:[[@LINE]]:{{.*}} error: a partition needs
  ddr_bank<0>(n);                        // CHECK-DAG: errors.cpp:[[@LINE]]:{{.*}} error: {{.*}}needs a pointer
  ddr_bank<0>(p);
  hbm_bank<0>(p);                        // CHECK-DAG: errors.cpp:[[@LINE]]:{{.*}} error: 'xilinx::hbm_bank({{.*}})' contradicts
  while (n--) _ssdm_op_SpecPipeline(n, 1, 0, 0, ""); // CHECK-DAG: errors.cpp:[[@LINE]]:{{.*}} error: {{.*}}needs a constant
  _ssdm_SpecArrayPartition(p, 1, "BLOCK", n, "");    // CHECK-DAG: errors.cpp:[[@LINE]]:{{.*}} error: {{.*}}needs a constant
#ifdef KIND
  _ssdm_SpecArrayPartition(p, 1, "RANDOM", 2, "");   // KIND: errors.cpp:[[@LINE]]:{{.*}} error: {{.*}}the kind must be
#endif
}

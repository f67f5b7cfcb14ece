// Pipes and annotated pointers.
// RUN: for level in "" -O0; do umlaut build %s --target fpga-intel --emit ir -o - -- $level -Wall -Wextra -Werror \
// RUN:   | %S/Inputs/facts.py | FileCheck %s --match-full-lines || exit; done
// RUN: umlaut build %s --target fpga-intel --emit ir -o - | FileCheck %s --check-prefix=IR
#include <umlaut/device.hpp>
using namespace umlaut::intel;

// IR-DAG: storageE = {{.*}} addrspace(1) constant {{.*}} { i32 8, i32 8, i32 4 }, comdat, align 4{{$}}
using Inner = pipe<class Name, double, 4>;
// IR-DAG: storageE = {{.*}} { i32 2, i32 2, i32 0 }, comdat, align 4, !io_pipe_id ![[ID:[0-9]+]]
// IR-DAG: ![[ID]] = !{i32 3}
using Board = io_pipe<3, short>;

// IR-DAG: spir_kernel void @pointers(ptr addrspace(1) noundef "sycl-awidth"="32" "sycl-buffer-location"="1" "sycl-dwidth"="64" "sycl-latency"="2" %{{.*}}, i32
using Interface = annotated_ptr<int, awidth<32>, dwidth<64>, latency<2>, buffer_location<1>>;

// CHECK-LABEL: kernel pipes
extern "C" [[umlaut::kernel]] void pipes(bool *ok) {
  Inner::write(Board::read()); // CHECK-NEXT: __spirv_CreatePipeFromPipeStorage_read
                               // CHECK-NEXT: __spirv_ReadPipeBlockingINTEL
                               // CHECK-NEXT: __spirv_CreatePipeFromPipeStorage_write
                               // CHECK-NEXT: __spirv_WritePipeBlockingINTEL
  Board::write(Inner::read(ok[0]), ok[1]); // CHECK-NEXT: __spirv_CreatePipeFromPipeStorage_read
                                           // CHECK-NEXT: __spirv_ReadPipe
                                           // CHECK-NEXT: __spirv_CreatePipeFromPipeStorage_write
                                           // CHECK-NEXT: __spirv_WritePipe
}

// CHECK-LABEL: kernel pointers
// CHECK-NEXT: !spirv.ParameterDecorations {{[{][{][{]}}i32 6177, i32 32}, {i32 6178, i32 64}, {i32 6179, i32 2}, {i32 5921, i32 1}}, {}, {}}
// CHECK-NEXT: decorations {{[{][{]}}i32 6442, i32 0, i32 1}, {i32 6443, i32 1, i32 2}}
// CHECK-NEXT: ptr {5921:\221\22}
extern "C" [[umlaut::kernel]] void
pointers(Interface out, int i, annotated_ptr<int, read_hint<read_policy::cached>, write_hint<write_policy::write_back, 1>> in) {
  out[i] = in[i];
}

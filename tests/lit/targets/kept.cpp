// Which functions reach the output.
// REQUIRES: spirv-val

// Of a file with no kernel, all do, and their directives are checked.
// RUN: . %S/../Inputs/release.sh
// RUN: for target in $(spirv) spir nvptx amdgcn fpga-intel fpga-xilinx; do \
// RUN:   umlaut build %s --target $target --emit ir -o - -- -Werror | FileCheck %s --check-prefix=LIBRARY || exit; \
// RUN: done
// RUN: if needs 20; then umlaut build %s --target spirv -o %t.spv && spirv-val %t.spv; fi
// RUN: not umlaut build %s --target fpga-intel --emit ir -o - -- -DWRONG 2>&1 | grep 'kept.cpp:.* error: no good'
// LIBRARY: define {{.*}} @first({{.*}} noalias

// A calling convention is enough to make a kernel.
// RUN: if needs 20; then umlaut build %s --target spirv --emit asm -o - -- -DRAW | grep 'OpEntryPoint Kernel .* "raw"'; fi

// What SYCL calls external stays beside a kernel.
// RUN: if needs 22; then umlaut build %s --target fpga-intel --emit ir -o - -- -DEXTERNAL | FileCheck %s --check-prefix=SYCL --implicit-check-not=@first; fi
// SYCL-DAG: define {{.*}} @exported(
// SYCL-DAG: define {{.*}} @entry(

// A kernel is there even if nothing in the file uses it.
// RUN: for target in nvptx amdgcn; do \
// RUN:   umlaut build %s --target $target --emit ir -o - -- -DHIDDEN | grep 'define .*_kernel .*hidden' || exit; \
// RUN: done
#include <umlaut/device.hpp>

extern "C" int first([[llvm::parameter::attribute::noalias]] int *data) { return *data; }

#if defined(WRONG)
void wrong() { [[umlaut::check::that(sizeof(int) == 1, "no good")]] int local; }
#elif defined(RAW)
extern "C" [[llvm::function::convention::spir_kernel]] void raw() {}
#elif defined(EXTERNAL)
extern "C" SYCL_EXTERNAL void exported() {}
extern "C" [[umlaut::kernel]] void entry() {}
#elif defined(HIDDEN)
[[umlaut::kernel]] static void hidden() {}
#endif

// A header can ask for a directive, for one with its arguments, and for an intrinsic.
// RUN: . %S/../Inputs/release.sh
// RUN: %ir -Wall -Wextra -Werror -DRELEASE=$UMLAUT_CLANG_RELEASE %s | FileCheck %s --check-prefixes=CHECK$(needs 21 echo ,SIGNS)
// RUN: echo '#if !__has_c_attribute(llvm::function::attribute::cold) || __has_c_attribute(llvm::function::attribute::clod)' > %t.c
// RUN: printf '#error\n#endif\n' >> %t.c && umlaut-cc -Werror -fsyntax-only %t.c
static_assert(__has_cpp_attribute(llvm::function::attribute::cold));
static_assert(!__has_cpp_attribute(llvm::function::attribute::clod));
static_assert(bool(__has_cpp_attribute(llvm::parameter::attribute::range)) == (RELEASE >= 19));
static_assert(bool(__has_cpp_attribute(llvm::function::attribute::noipa)) == (RELEASE >= 23));

// Only `captures(none)` has an older spelling.
static_assert(__has_cpp_attribute(llvm::parameter::attribute::captures(none)));
static_assert(bool(__has_cpp_attribute(llvm::parameter::attribute::captures(address))) == (RELEASE >= 21));

static_assert(__has_cpp_attribute(llvm::function::intrinsic("llvm.ctpop")));
static_assert(__has_cpp_attribute(llvm::function::intrinsic("llvm.ctpop.i32")));
static_assert(__has_cpp_attribute(llvm::function::intrinsic("llvm.vector.reverse")));
static_assert(!__has_cpp_attribute(llvm::function::intrinsic("llvm.ctpop.nonsense")));
static_assert(bool(__has_cpp_attribute(llvm::function::intrinsic("llvm.scmp"))) == (RELEASE >= 19));
static_assert(__has_cpp_attribute(llvm::function::intrinsic("llvm.experimental.vector.reverse")));
static_assert(__has_cpp_attribute(llvm::function::attribute::no_nans_fp_math));

#include <umlaut/nvptx.hpp>
static_assert(__has_cpp_attribute(nvptx::launch_bounds(64)));
static_assert(bool(__has_cpp_attribute(nvptx::cluster_dims)) == (RELEASE >= 20));

// RUN: not %ir -DRELEASE=$UMLAUT_CLANG_RELEASE '-DNAME="llvm.ctpop"' %s 2>&1 | FileCheck %s --check-prefix=MACRO
#ifdef NAME
// MACRO: queries.cpp:[[@LINE+1]]:{{.*}} error:
#if __has_cpp_attribute(llvm::function::intrinsic(NAME))
#endif
#endif

// CHECK: define {{.*}}@less(
// SIGNS: icmp samesign slt
extern "C" bool less(int a, int b) {
#if __has_cpp_attribute(llvm::instruction::flag::samesign)
  [[llvm::instruction::flag::samesign]]
#endif
  return a < b;
}

// REQUIRES: clang-23-or-later
// BECAUSE: these attributes and this metadata came with it
// RUN: %ir -Werror %s | FileCheck %s
// CHECK: Attrs: {{.*}}flatten{{.*}}noipa{{.*}}nooutline
// CHECK: load float{{.*}}!nofpclass
[[llvm::function::attribute::flatten, llvm::function::attribute::noipa, llvm::function::attribute::nooutline]]
float read(float *p) { [[llvm::metadata::nofpclass(nan)]] return *p; }

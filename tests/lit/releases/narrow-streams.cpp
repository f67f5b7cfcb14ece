// X86's back end crashes on a narrow `nontemporal` load that it tries to fold.
// RUN: umlaut-cxx -O2 -Werror -c %s -o %t.o && %ir %s | FileCheck %s
// RUN: umlaut explain %s | grep 'left off: x86 has no such load'
// CHECK: load i16, ptr {{[^!]*}}!tbaa !{{[0-9]+$}}
// CHECK: store i16 {{.*}}!nontemporal
// CHECK: load i32{{.*}}!nontemporal
int add([[llvm::pointee::metadata::nontemporal]] short *narrow, [[llvm::pointee::metadata::nontemporal]] int *wide) {
  *narrow += 1;
  return *wide;
}

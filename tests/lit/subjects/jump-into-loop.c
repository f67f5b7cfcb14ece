// A loop that a jump enters is found by its start, and the loop after it is not taken for it.
// RUN: umlaut-cc -Werror -S -emit-llvm -fno-discard-value-names -Xclang -disable-llvm-passes %s -o - | FileCheck %s
void call(int);
void alternate(int kind, int *p) {
  switch (kind) {
  case 0: goto second;
  case 1:
    // CHECK: call void @call(i32 noundef 2)
    // CHECK: br label %for.cond, !llvm.loop ![[LOOP:[0-9]+]]
    [[llvm::metadata::loop::unroll::count(3)]] for (;;) {
      if (*p) break;
      call(1);
    second:
      call(2);
    }
  }
  // CHECK-NOT: !llvm.loop ![[LOOP]]
  while (*p) call(3);
}
// CHECK: ![[LOOP]] = distinct !{![[LOOP]], ![[COUNT:[0-9]+]]}
// CHECK: ![[COUNT]] = !{!"llvm.loop.unroll.count", i32 3}

// RUN: %ir -Wall -Wextra -Werror %s | FileCheck %s --implicit-check-not='!on' --implicit-check-not='!through'
#define ON [[llvm::metadata::named("on")]]
#define THROUGH [[llvm::pointee::metadata::named("through")]]
struct record { ON int value; THROUGH float *data; THROUGH int &alias; int plain; };
ON int global[4];
extern "C" {
// CHECK-LABEL: @parameters(
// CHECK: load i32, ptr %n.addr{{.*}}!on
// CHECK: store i32 {{.*}}, ptr %arrayidx{{.*}}!through
// CHECK: load i32, ptr %{{[0-9]+}}{{.*}}!on
int parameters(ON int n, THROUGH int *p, ON const int &r) { p[2] = n; return r; }
// CHECK-LABEL: @fields(
// CHECK: load i32, ptr %value{{.*}}!on
// CHECK: store float {{.*}}!through
// CHECK: store i32 1, {{.*}}!through
void fields(record *r) { *r->data++ = r->value; r->alias = 1; r->plain = 2; }
// CHECK-LABEL: @locals(
// CHECK: load i32, ptr %0{{.*}}!on
// CHECK: store i32 {{.*}}, ptr %x{{.*}}!on
// CHECK: load i32, ptr %x{{.*}}!on
// CHECK: load i32, ptr getelementptr{{.*}}@global{{.*}}!on
int locals(int *p) { ON int x = *p; int y = p[1]; return x + y + global[2]; }
// CHECK-LABEL: @captures(
// CHECK: define internal {{.*}}clEv
// CHECK: store i32 1, {{.*}}!through
// CHECK: define internal {{.*}}clEv
// CHECK: store i32 2, {{.*}}!through
void captures(THROUGH int *p) { [=] { *p = 1; }(); [&] { *p = 2; }(); }
}

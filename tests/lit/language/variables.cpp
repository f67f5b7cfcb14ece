// RUN: %ir -Wall -Wextra -Werror %s | FileCheck %s --implicit-check-not=umlaut_
// RUN: umlaut-cxx -std=c++20 -O2 -g -c %s -o %t.o && llvm-readelf -S %t.o | FileCheck %s --check-prefix=OBJECT
#define V llvm::variable
// CHECK: @placed = dso_local global i32 1, no_sanitize_address, align 4 [[PLACED:#[0-9]+]]
// OBJECT: .acme
[[V::attribute::data_section(".acme"), V::attribute::named("key", 1, "a\"b"), V::attribute::no_sanitize_address]] int placed = 1;
// CHECK: @linked = weak_odr protected unnamed_addr externally_initialized global i32 0, align 4, !note [[NOTE:![0-9]+]]
[[V::linkage::weak_odr, V::visibility::protected, V::attribute::unnamed_addr, V::attribute::externally_initialized,
  V::metadata::named("note", 7)]] int linked;
// CHECK-DAG: @outside = extern_weak global i32, align 4, !note [[NOTE]]
[[V::linkage::extern_weak, V::metadata::named("note", 7), llvm::metadata::range(0, 3)]] extern int outside;
// CHECK-DAG: @own = external thread_local global i32, align 4, !note [[NOTE]]
[[V::metadata::named("note", 7)]] extern thread_local int own;
[[V::visibility::hidden]] extern int unused;
// CHECK-DAG: @alias = external hidden constant ptr
[[V::visibility::hidden]] extern int &alias;
// CHECK-DAG: @_ZN5owner6memberE = external hidden global i32
struct owner { [[V::visibility::hidden]] static int member; [[V::annotation("{a}"), V::annotation("{b:", 2, "}")]] int field; };
// CHECK-DAG: @_ZZ3useE4kept = internal global i32 0, align 4, !note [[NOTE]]
// CHECK-DAG: [[BOTH:@.str[.0-9]*]] = {{.*}}c"{a}{b:2}\00", section "llvm.metadata"
// CHECK-DAG: [[LOCAL:@.str[.0-9]*]] = {{.*}}c"local 4\00"
// CHECK-DAG: @llvm.global.annotations = {{.*}}[2 x {{.*}}@own_annotation{{.*}}@annotated
[[V::annotation("global")]] int annotated;
[[clang::annotate("mine")]] int own_annotation;
// CHECK-LABEL: @use(
// CHECK: %local = alloca i32, align 4, !note [[NOTE]]
// CHECK: load i32, ptr @outside{{.*}}!range
// CHECK: call void @llvm.var.annotation.p0.p0(ptr %local, ptr [[LOCAL]],
// CHECK: [[FIELD:%[0-9]+]] = call ptr @llvm.ptr.annotation.p0.p0(ptr %field, ptr [[BOTH]],
// CHECK-NEXT: load i32, ptr [[FIELD]]
extern "C" int use(owner *p) {
  [[V::metadata::named("note", 7)]] static int kept;
  kept += outside;
  [[V::metadata::named("note", 7), V::annotation("local ", sizeof(int))]] int local = own;
  return local + kept + alias + owner::member + p->field;
}
// CHECK: attributes [[PLACED]] = { "data-section"=".acme" "key"="1,a\22b" }

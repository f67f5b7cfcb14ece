// A kernel has a parameter for each capture, and for a special class those of its `__init`.
// RUN: for target in fpga-intel spir; do umlaut build %s --target $target --emit ir -o - -- -O0 | FileCheck %s || exit; done
// RUN: umlaut build %s --target fpga-intel --emit ir -o - | not grep -E '!dbg|__umlaut_sycl'
// RUN: umlaut build %s --target fpga-intel --emit ir -o - -- -g | FileCheck %s
// RUN: umlaut build %s --target fpga-intel --emit ir -o - -- --umlaut-subjects=compare | FileCheck %s
#include "Inputs/prefix/include/sycl/library.hpp"

struct Pair { int first; float second; };
struct View { int *data; long size; };
enum class Small : unsigned char {};
using Four = int __attribute__((ext_vector_type(4)));

// CHECK-DAG: %struct.__generated_View = type { ptr addrspace(1), i64 }
// CHECK-DAG: define {{.*}}spir_kernel void @_ZTS7Scalars(i8 noundef %{{[^,]*}}, i16 noundef signext %{{[^,]*}}, i8 noundef zeroext %{{[^,]*}}, double noundef %{{[^,]*}}, <4 x i32> noundef %{{[^,]*}}, ptr addrspace(1) noundef align 2 %{{[^,]*}})
// CHECK-DAG: define {{.*}}spir_kernel void @_ZTS7Classes(ptr noundef byval(%struct.Pair) align 4 %{{[^,]*}}, ptr noundef byval(%struct.__generated_View) align 8 %{{[^,]*}}, ptr noundef byval(%struct.__wrapper_class) align 4 %{{[^,]*}})
class Scalars;
class Classes;
void values(bool flag, short number, Small small, double real, Four four, short *out, Pair pair, View view) {
  launch<Scalars>([flag, number, small, real, four, out] { *out = flag + number + int(small) + real + four.x; });
  int list[3] = {};
  launch<Classes>([pair, view, list] { *view.data = pair.first + list[2]; });
}

// Debug information shows no underlying type for an enumeration that is only declared.
// CHECK-DAG: spir_kernel void @_ZTS6Opaque(i32 noundef %{{[^,]*}}, ptr addrspace(1) noundef align 4 %{{[^,]*}})
enum class Id : int;
class Opaque;
void opaque(Id id, int *out) { launch<Opaque>([id, out] { *out = int(id); }); }

// A class that holds a special one is taken apart, and any other is not.
// CHECK-DAG: spir_kernel void @_ZTS6Nested(i8 noundef signext %{{[^,]*}}, ptr addrspace(1) noundef readonly align 4 %{{[^,]*}}, ptr noundef byval(%"struct.sycl::range") align 8 %{{[^,]*}}, ptr {{[^,]*}}, ptr {{[^,]*}}, ptr noundef byval(%struct.Pair) {{[^,]*}}, ptr addrspace(1) noundef align 16 "sycl-dwidth"="8" "sycl-stable" %{{[^,]*}}, ptr addrspace(1) noundef align 16 "sycl-dwidth"="8" "sycl-stable" %{{[^,]*}}) {{.*}} !kernel_arg_runtime_aligned ![[ACCESSORS:[0-9]+]] {{.*}}!spirv.ParameterDecorations ![[LISTS:[0-9]+]]
// CHECK-DAG: ![[ACCESSORS]] = !{i1 false, i1 true, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false}
// CHECK-DAG: ![[LISTS]] = !{![[NONE:[0-9]+]], ![[NONE]], ![[NONE]], ![[NONE]], ![[NONE]], ![[NONE]], ![[OWN:[0-9]+]], ![[OWN]]}
// CHECK-DAG: ![[OWN]] = !{![[WIDTH:[0-9]+]], ![[STABLE:[0-9]+]]}
// CHECK-DAG: ![[WIDTH]] = !{i32 6178, i32 8}
// CHECK-DAG: ![[STABLE]] = !{i32 6183, i32 1}
struct Base { char tag; sycl::accessor<int, 1, sycl::read> in; };
struct Nested : Base {
  struct { Pair pair; sycl::annotated<int, 8> outs[2]; } inner;
  void operator()() const { *inner.outs[1].pointer = in[tag] + inner.pair.first; }
};
void nested(Nested body) { launch<Nested>(body); }

// CHECK-DAG: spir_kernel void @_ZTS10Properties(ptr addrspace(1) noalias noundef align 4 %{{.*}}) {{.*}} !kernel_arg_buffer_location ![[LOCATIONS:[0-9]+]]
// CHECK-DAG: ![[LOCATIONS]] = !{i32 3, i32 -1, i32 -1, i32 -1}
class Properties;
using Listed = sycl::properties<sycl::no_alias::instance<>, sycl::buffer_location::instance<3>>;
void properties(sycl::accessor<int, 1, sycl::write, 2014, 0, Listed> out) { launch<Properties>([=] { out[0] = 1; }); }

// Only the pointers are restricted.
// CHECK-DAG: spir_kernel void @_ZTS10Restricted(ptr addrspace(1) noalias noundef align 4 %{{[^,]*}}, ptr noundef byval(%struct.Pair) align 4 %{{[^,]*}})
class Restricted;
void restricted(int *out, Pair pair) { launch<Restricted>([out, pair]() [[intel::kernel_args_restrict]] { *out = pair.first; }); }

// Launchers of other shapes.
// CHECK-DAG: spir_kernel void @_ZTS6Member(i32 noundef %{{[^,]*}})
// CHECK-DAG: spir_kernel void @_ZTS7Handled(i32 noundef %{{[^,]*}}, ptr addrspace(1) {{[^,]*}})
struct Handler {
  template <typename, typename Body> [[clang::sycl_kernel]] void by_value(Body body) { body(); }
  template <class Name, class Body>
  __attribute__((sycl_kernel)) static void handled(const Body &body, sycl::kernel_handler own) { body(own); }
};
class Member;
class Handled;
void shapes(Handler handler, int n) {
  handler.by_value<Member>([n] { (void)n; });
  Handler::handled<Handled>([n](sycl::kernel_handler own) { (void)n; }, {});
}

// CHECK-DAG: define {{.*}}spir_func {{.*}}@_Z8externali(
__attribute__((sycl_device)) int external(int n) { return n; }

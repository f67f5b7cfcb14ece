// The views that a kernel takes or captures are told apart.
// RUN: umlaut-cxx -xcuda --cuda-device-only --offload-arch=sm_70 -nocudainc -nocudalib -O2 -S -emit-llvm %s -o - | FileCheck %s
// RUN: umlaut-cxx -xhip --cuda-device-only --offload-arch=gfx906 -nogpuinc -nogpulib -O2 -S -emit-llvm %s -o - | FileCheck %s
// RUN: umlaut build %s --target spir --emit ir -o - -- -O2 -DSYCL | FileCheck %s
// CHECK: store i32 14,
// CHECK: store i32 14,
#ifdef SYCL
#define DEVICE
#else
#define DEVICE __attribute__((device))
#endif
struct View {
  [[umlaut::pointee::restrict(per_object)]] int *p;
  long size;
  DEVICE int &operator()(int i) const { return p[i]; }
};
#define WORK a(0) = 7, b(0) = 2, a(1) = 2 * a(0)
#ifdef SYCL
template <class Name, class Body> __attribute__((sycl_kernel)) void launch(const Body &body) { body(); }
struct Functor { View a, b; void operator()() const { WORK; } };
void host(View a, View b) {
  launch<class Captured>([=] { WORK; });
  launch<class Members>(Functor{a, b});
}
#else
extern "C" int cudaConfigureCall(...), hipConfigureCall(...), __cudaPushCallConfiguration(...), __hipPushCallConfiguration(...);
__attribute__((global)) void taken(View a, View b) { WORK; }
template <class Body> __attribute__((global)) void launch(Body body) { body(); }
void host(View a, View b) { launch<<<1, 1>>>([=] DEVICE { WORK; }); }
#endif

// RUN: . %S/../Inputs/release.sh
// RUN: if needs 22; then %ir -fsycl -fsycl-device-only -DSYCL %s | python3 %S/Inputs/tags.py | FileCheck %s --check-prefix=SYCL --implicit-check-not=' '; fi
// RUN: %ir -x cl -cl-std=CL1.2 -std=cl1.2 --target=spir64 -Wall -Wpedantic -Wno-c23-extensions -Wno-comment -Werror %s | python3 %S/Inputs/tags.py | FileCheck %s --check-prefixes=CL$(needs 21 echo ,BODY)
// RUN: %ir -x cuda --cuda-device-only -nocudainc -nocudalib --cuda-path=%t --cuda-gpu-arch=sm_70 --cuda-feature=+ptx80 -Wall -Werror %s | FileCheck %s --check-prefix=CUDA
// RUN: %ir -x cuda --cuda-host-only -nocudainc -nocudalib --cuda-path=%t -Wall -Werror %s | FileCheck %s --check-prefix=HOST
#define TAG(text) [[llvm::function::attribute::named("tag", text)]]
#ifdef SYCL
template <class F> void helper(F f) { f(); }
template <class Name, class... Arguments> void sycl_kernel_launch(const char *, Arguments &&...) {}
template <class Name, class F> [[clang::sycl_kernel_entry_point(Name)]] void launch(F f) { helper(f); }
// SYCL-DAG: {{^}}_ZTS4name kernel
// SYCL-DAG: {{^.*}}clEv kernel
// SYCL-DAG: {{^.*}}clEv inner
struct name;
void host() { launch<name>([] TAG("kernel") { [] TAG("inner") {}(); }); }
#elif defined __OPENCL_C_VERSION__
// CL-DAG: {{^}}fill kernel
// BODY-DAG: __clang_ocl_kern_imp_fill kernel
TAG("kernel") kernel void fill(global int *out, int n) {
  [[llvm::variable::metadata::named("note")]] local int tile[4];
  [[llvm::metadata::nontemporal, llvm::metadata::loop::unroll::disable]] for (int i = 0; i < n; ++i) out[i] = tile[i];
}
#else
struct dim3 { unsigned x, y, z; };
extern "C" int cudaConfigureCall(dim3, dim3, unsigned long = 0, void * = nullptr), cudaSetupArgument(const void *, unsigned long, unsigned long), cudaLaunch(const void *);
[[llvm::function::intrinsic("llvm.nvvm.read.ptx.sreg.tid.x")]] int lane();
template <int N> struct [[llvm::variable::metadata::named("banks", N)]] banked { int data[4]; };
// CUDA: define {{.*}}@fill(ptr noalias noundef %out)
// CUDA: alloca %struct.banked{{.*}}!banks
// CUDA: call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
// CUDA: store {{.*}}!nontemporal
// CUDA: {{"nvvm.maxnreg"="32"|!"maxnreg", i32 32}}
// HOST: define {{.*}}__device_stub__fill
// HOST-NOT: nvvm
extern "C" [[llvm::function::attribute::named("nvvm.maxnreg", 32), llvm::metadata::nontemporal]] __attribute__((global))
void fill([[llvm::parameter::attribute::noalias]] int *out) { banked<2> local = {}; out[lane()] = local.data[0]; }
#endif

// Scalable vectors as operands and results of pseudo-intrinsics, and intrinsics with `...`.
// RUN: for language in c c++; do for level in -O0 -O2; do flags="-x$language $level -ffreestanding -Werror -S %s -o -"; \
// RUN:   umlaut-cc --target=aarch64-linux-gnu -march=armv8-a+sve $flags | FileCheck --check-prefix=SVE %s || exit; \
// RUN:   umlaut-cc --target=riscv64-linux-gnu -march=rv64gcv $flags | FileCheck --check-prefix=RVV %s || exit; \
// RUN:   umlaut-cc --target=x86_64-linux-gnu $flags -emit-llvm | FileCheck %s || exit; done; done
// RUN: umlaut-cc --target=aarch64-linux-gnu -march=armv8-a+sve -ffreestanding --umlaut-check -O2 -c %s -o %t.o
// RUN: not umlaut-cc --target=x86_64-linux-gnu -DWRONG -c %s -o %t.o 2>&1 | python3 %S/../Inputs/expect.py %s
#if defined(__aarch64__)
// SVE: rbit z
// SVE: uaddv d
// SVE: punpklo p
[[llvm::function::intrinsic("llvm.bitreverse")]] __SVUint32_t reverse(__SVUint32_t);
[[llvm::function::intrinsic("llvm.vector.reduce.add")]] unsigned total(__SVUint32_t);
[[llvm::function::ir("%half = call <vscale x 8 x i1> @llvm.aarch64.sve.punpklo.nxv16i1($T0 %0)\n"
                     "%r = call $R @llvm.aarch64.sve.convert.to.svbool.nxv8i1(<vscale x 8 x i1> %half)\n ret $R %r")]]
__SVBool_t low_half(__SVBool_t);
[[llvm::function::ir("%r = add $T0 %0, %1\n ret $R %r"), llvm::instruction::flag::nuw]] __SVUint32_t add(__SVUint32_t, __SVUint32_t);
unsigned use(__SVUint32_t *v) { [[llvm::metadata::nontemporal]] return total(reverse(add(*v, *v))); }
__SVBool_t mask(__SVBool_t all) { return low_half(all); }
#elif defined(__riscv)
// RVV: vsadd.vv
[[llvm::function::intrinsic("llvm.sadd.sat")]] __rvv_int32m2_t saturated(__rvv_int32m2_t, __rvv_int32m2_t);
__rvv_int32m2_t use(__rvv_int32m2_t a, __rvv_int32m2_t b) { return saturated(a, b); }
#else
// CHECK: call void (i64, i32, ...) @llvm.experimental.stackmap(i64 7, i32 0, i64 %{{.*}}, ptr %{{.*}})
// CHECK: call void (i64, i32, ...) @llvm.experimental.stackmap(i64 8, i32 0)
// CHECK: call void (i64, i32, ...) @llvm.experimental.stackmap(i64 9, i32 0, i64 %{{.*}})
[[llvm::function::intrinsic("llvm.experimental.stackmap")]] void stackmap(long id, int shadow, ...);
[[llvm::function::intrinsic("llvm.experimental.stackmap")]] void with_one(long id, int shadow, long live);
void use(long a, int *p) { stackmap(7, 0, a, p), stackmap(8, 0), with_one(9, 0, a); }
#endif
#ifdef WRONG
[[llvm::function::intrinsic("llvm.ctpop")]] int ones(int, ...); // error: but for an intrinsic that has that too
struct large { long a, b, c; };
int wrong(struct large v) { stackmap(1, 0, v); return ones(1); } // error: passes in memory
#endif

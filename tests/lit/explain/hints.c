// A hint counts as followed only if the optimiser says that it did just that.
// RUN: umlaut explain %s -- -w --target=x86_64-linux-gnu | FileCheck %s
// RUN: umlaut explain %s --json -- -w --target=x86_64-linux-gnu -flto | python3 -c 'import json, sys; \
// RUN:   print(*[(d["status"], d["failed"], bool(d["remarks"])) for d in json.load(sys.stdin)["directives"][:2]])' \
// RUN:   | grep -F "('lost', True, True) ('consumed', False, True)"
#define LOOP llvm::metadata::loop
#define EACH for (int i = 8; i < n; ++i)
void work(int);
// CHECK: loop in calls: failed (loop not vectorized: call instruction cannot be vectorized)
void calls(int *p, int n) { [[LOOP::vectorize::enable]] EACH work(p[i]++); }
// CHECK: loop in wide: consumed (vectorized loop (vectorization width: 16,
void wide(int *p, int n) { [[LOOP::vectorize::width(16)]] EACH p[i] += 1; }
// CHECK: loop in clamped: failed (User-specified vectorization factor 16 is unsafe
// CHECK: remark: vectorized loop (vectorization width: 8,
void clamped(int *p, int n) { [[LOOP::vectorize::width(16)]] EACH p[i] = p[i - 8] + 1; }
// CHECK: loop in fixed: failed (
void fixed(int *p, int n) { [[LOOP::vectorize::scalable::enable]] EACH p[i] += 1; }
// CHECK: loop in interleaved: consumed (
void interleaved(int *p, int n) { [[LOOP::interleave::count(4)]] EACH p[i] += 1; }
// CHECK: loop in endless: failed (
void endless(int n) { [[LOOP::unroll::full]] EACH work(i); }
// CHECK: loop in counted: consumed (unrolled loop by a factor of 4
void counted(int n) { [[LOOP::unroll::count(4)]] EACH work(i); }
// CHECK: loop in whole: failed (loop not distributed: memory operations are safe
void whole(int *p, int n) { [[LOOP::distribute::enable]] EACH p[i] += 1; }
// CHECK: loop in inner: failed (loop not vectorized: call
static void inner(int n) { [[LOOP::vectorize::enable]] EACH work(i); }
void outer(int n) { inner(n); }

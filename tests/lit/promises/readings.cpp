// Metadata and switches that LLVM reads in a way of its own say what the source says, or are errors.
// RUN: %ir -Wall -Wextra -Werror %s | FileCheck %s --implicit-check-not='!prof' --implicit-check-not=profile-sample
// RUN: not %ir -DOFF %s 2>&1 | FileCheck %s --check-prefix=OFF
#define LIKELY [[llvm::metadata::prof("branch_weights", 9, 1)]]
extern "C" {
void yes(), no();
// CHECK-LABEL: @negated(
// CHECK: label %if.else, label %if.then, !prof [[SECOND:![0-9]+]]
void negated(bool failed) { LIKELY if (!failed) yes(); else no(); }
// CHECK-LABEL: @joined(
// CHECK: label %land.lhs.true, label %if.end, !prof [[FIRST:![0-9]+]]
// CHECK: label %if.end, label %if.then, !prof [[SECOND]]
void joined(bool a, bool b) { LIKELY if (a && !b) yes(); }
// CHECK-LABEL: @chosen(
// CHECK: label %cond.false, label %cond.true, !prof [[SECOND]]
void chosen(bool failed) { LIKELY !failed ? yes() : no(); }
// The test for null is clang's own.
// CHECK-LABEL: @deleted(
// CHECK: label %while.body, label %while.end, !prof [[FIRST]]
void deleted(int **p) { LIKELY while (!p[1]) delete *p++; }
[[llvm::function::attribute::profile_sample_accurate(false), llvm::function::attribute::no_jump_tables(1)]] void off() {}
// CHECK-DAG: "no-jump-tables"="true"
// CHECK-DAG: [[FIRST]] = !{!"branch_weights", i32 9, i32 1}
// CHECK-DAG: [[SECOND]] = !{!"branch_weights", i32 1, i32 9}
#ifdef OFF
// OFF: readings.cpp:[[@LINE+1]]:{{.*}} error: 'llvm::metadata::loop::pipeline::disable' cannot be false
void loop(int n) { [[llvm::metadata::loop::pipeline::disable(false)]] while (n--) yes(); }
#endif
}

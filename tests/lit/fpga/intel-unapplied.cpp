// An ivdep that says nothing is a warning, as in the fork. An attribute in the wrong place, or misspelt, is an error.
// RUN: umlaut build %s --target fpga-intel --emit ir -o %t.ll -- -fno-caret-diagnostics 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: not umlaut build %s --target fpga-intel --emit ir -o %t.ll -- -DWRONG 2>&1 | FileCheck %s --check-prefix=WRONG
#define LOOP for (int i = 0; i < n; ++i) p[i] = 0

SYCL_EXTERNAL void f(int *p, int *q, int n) {
  [[intel::ivdep(1)]] LOOP;                   // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}}every loop has a safe length
  [[intel::ivdep(q)]] LOOP;                   // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}}no subscript of that array
  [[intel::ivdep(p, 4), intel::ivdep]] LOOP;  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}}another 'ivdep'
  [[intel::ivdep(p), intel::ivdep(p)]] LOOP;
#ifdef WRONG
  [[intel::ivdep]] *p = 0;                    // WRONG: :[[@LINE]]:{{.*}} error: 'intel::ivdep' cannot stand on a statement
  [[intel::numbank(2)]] int a[4];             // WRONG: :[[@LINE]]:{{.*}} error: {{.*}}did you mean 'intel::numbanks'
#endif
}

// A decorated pointer is followed behind `?:`, a cast and a call's result. Each marked access stores 1, and no other does.
// RUN: for language in c c++; do umlaut-cc -x$language -Wall -Werror -S -emit-llvm %s -o %t.ll && not grep 'store i32 2,.*acme' %t.ll \
// RUN:   && not grep -E 'store i32 1,[^!]*$|annotation' %t.ll && test $(grep -c 'store i32 1,.*!acme.near' %t.ll) -ge 11 || exit; done
typedef int *Near [[llvm::pointee::metadata::named("acme.near")]];
struct registers { int status, data[4]; };
typedef struct registers *Device [[llvm::pointee::metadata::named("acme.near")]];
Near bank(void);
static Near own(int *p) { return p; }
[[llvm::pointee::metadata::named("acme.near")]] int *marked(void);
struct two { Near first, second; };
void chosen(int first, Near a, Near b, int *plain, struct two *both) {
  *(first ? a : b) = 1;
  (first ? a + 1 : first > 1 ? bank() : b)[2] = 1;
  *(first ? both->first : both->second) = 1;
  *(first ? a : plain) = 2;
}
void cast(long address, int *plain) {
  ((Near)0x1000)[2] = 1;
  *((Near)address + 1) = 1;
  ((Device)0x2000)->data[1] = 1;
  *(Near)plain = 1;
  *(int *)0x1000 = 2;
  **(Near *)address = 2;
  static int *fixed = &((Near)0x1000)[1];
  *fixed = 2;
}
void returned(int *p) {
  *bank() = 1;
  own(p)[1] = 1;
  *marked() = 1;
  int *copy = bank();
  *copy = 2;
  ((Device)p)->status = 1;
}
#ifdef __cplusplus
void named(void *p) { *static_cast<Near>(p) = 1; *Near(p) = 1; }
constexpr int read(const int *p) { return *const_cast<Near>(p); }
constexpr int five = 5;
static_assert(read(&five) == 5);
#endif

// Where a target has no cast from an address space, each access is made in that space.
// RUN: umlaut-cc --target=wasm32 -DSPACE=1 -O2 -S -o - %s | FileCheck %s --check-prefix=WASM
// RUN: for level in 0 2; do umlaut-cc --target=x86_64-linux -DSPACE=256 -DARRAY -O$level -S -o - %s | FileCheck %s --check-prefix=X86 || exit; done
// RUN: not umlaut-cc --target=wasm32 -DSPACE=1 -DARRAY -c -o %t.o %s 2>&1 | FileCheck %s --check-prefix=WHOLE
// RUN: not umlaut-cc --target=x86_64-linux -DSPACE=256 -DTAKEN -c -o %t.o %s 2>&1 | FileCheck %s --check-prefix=TAKEN
// TAKEN: no-cast.c:[[@LINE+1]]:{{.*}} error: {{.*}} has no cast from, but its address is used
[[llvm::variable::address_space(SPACE)]] int counter = 5;
// WASM: global.get counter
// WASM: global.set counter
// X86-LABEL: bump:
// X86: %gs:
int bump(void) { return ++counter; }
#ifdef TAKEN
int *address(void) { return &counter; }
#endif
#ifdef ARRAY
struct pair { long a, b; };
// WHOLE: no-cast.c:[[@LINE+1]]:{{.*}} error: {{.*}} can only be read and set whole
[[llvm::variable::address_space(SPACE)]] struct pair table[4];
// X86-LABEL: indexed:
// X86: %gs:
long indexed(int i) { return table[i].b; }
// X86-LABEL: copied:
// X86: %gs:
void copied(struct pair *to) { *to = table[2]; }
#endif

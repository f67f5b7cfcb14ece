int printf(const char *format, ...);

int total;

void add(int amount, int times);

void add(int amount, int times) {
  int step = amount + 1;
  int rest = times;
  for (int i = 0; i < rest; ++i) total += step;
  while (total > 100) total -= 7;
}

void unused(void);
static inline void dead(void) { unused(); }

int main(void) {
  add(20, 6);
  printf("%d\n", total);
  total = 0;
}

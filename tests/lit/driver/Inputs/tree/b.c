int sum(const int *, int);
#ifdef __UMLAUT__
[[llvm::function::attribute::named("in-main")]]
#endif
int main(void) {
  int p[] = {1, 2, 3};
  return sum(p, 3) != 12;
}

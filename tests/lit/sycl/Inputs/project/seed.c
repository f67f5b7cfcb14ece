int seed(void) { return 1; }

#include "bits.hpp"
#include <stdio.h>

int main() { printf("%x %u\n", reverse_bits(3u), ones(255)); }

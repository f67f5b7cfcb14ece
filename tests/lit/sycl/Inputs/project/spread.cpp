// Only device code needs this member of the archive.
struct Pair { int first, second; };
SYCL_EXTERNAL Pair spread(const int *value) { return {*value, 1000 * *value}; }

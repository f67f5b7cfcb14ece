template <class T> T accumulate(const T *first, const T *last) { T sum = 0; while (first != last) sum += *first++; return sum; }

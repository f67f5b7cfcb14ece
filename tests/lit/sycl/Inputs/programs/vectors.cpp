// `vec`, `marray` and `half`.
#include "common.hpp"

#define TRY(...) each<float>(queue, #__VA_ARGS__, 4, [=](float *out, int i) { out[i] = (__VA_ARGS__)[i]; })

int main() {
  using namespace sycl;
  queue queue;
  float4 a{1.5f, -2.5f, 3.25f, 4}, b{2, 2, -1, 4};
  int4 n{7, -8, 9, 300};
  marray<float, 4> m{1, 4, 9, 16};
  float *memory = malloc_shared<float>(8, queue);
  for (int i = 0; i < 8; ++i) memory[i] = i * i;
  TRY(a * b + 1.0f);
  TRY(float4(a.swizzle<3, 2, 0, 0>()));
  TRY(float4(a.hi(), b.lo()));
  TRY(a < b);
  TRY(isgreaterequal(a, b));
  TRY(signbit(a));
  TRY(select(a, b, n));
  TRY((n << 2) % 5 ^ ~n);
  TRY(a.convert<int, rounding_mode::rte>());
  TRY(a.convert<int, rounding_mode::rtn>());
  TRY(fabs(a).convert<unsigned short, rounding_mode::rtp>());
  TRY(n.convert<float>());
  TRY(n.convert<unsigned char>());
  TRY(n.convert<long>() * 3);
  TRY(a.convert<half>() * half(2));
  TRY(a.convert<double>() / 4.0);
  TRY(a.as<int4>() >> 23);
  TRY(cross(a, b));
  TRY(float4(dot(a, b), length(float3(a.x(), a.y(), a.z())), distance(a, b), any(n) + 2 * all(n)));
  TRY(normalize(b));
  TRY(clamp(n, 0, 10));
  TRY(sqrt(m) + m);
  TRY([=] {
    float4 loaded;
    loaded.load(1, address_space_cast<access::address_space::global_space, access::decorated::no>(memory));
    return loaded;
  }());
  TRY(float8(vec<float, 16>(a, b, a, b).odd()).convert<int>());
}

// Instantiates fmt's formatters.
#define FMT_HEADER_ONLY
#include <fmt/chrono.h>
#include <fmt/color.h>
#include <fmt/printf.h>
#include <fmt/ranges.h>
#include <map>
#include <vector>

int main() {
  fmt::print("{:*^12} {:#x} {:+.3e} {} {:a}\n", "text", 255u, 1234.5678, 0.1f, 2.5L);
  fmt::print("{} {}\n", std::vector{1, 2, 3}, std::map<std::string, char>{{"a\n", 'b'}});
  fmt::print("{:%H:%M:%S}\n", std::chrono::seconds(4000));
  fmt::print(fmt::fg(fmt::color::red), "{name}\n", fmt::arg("name", true));
  fmt::printf("%5d %-8s %.2f\n", 42, "left", 3.14159);
  try {
    fmt::print(fmt::runtime("{:d}"), "text");
  } catch (const fmt::format_error &error) {
    fmt::print("{}\n", error.what());
  }
}

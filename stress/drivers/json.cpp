// Instantiates nlohmann json's parser, printer, patches and binary formats.
#include <iostream>
#include <nlohmann/json.hpp>

using nlohmann::json;

int main() {
  json before = json::parse(R"({"name": "caf\u00e9", "sizes": [1, -2, 3.5e10], "more": {"on": true, "off": null}})");
  json after = before;
  after["sizes"].push_back(7);
  after["/more/on"_json_pointer] = "yes";
  std::cout << before.patch(json::diff(before, after)).dump(2) << '\n' << after.flatten() << '\n';
  std::cout << json::from_cbor(json::to_cbor(after)) << json::from_msgpack(json::to_msgpack(after)) << '\n';
  try {
    std::cout << json::parse("[1, }");
  } catch (const json::exception &error) {
    std::cout << error.what() << '\n';
  }
}

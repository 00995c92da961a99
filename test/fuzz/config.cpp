// A project's file is a stranger's text. Any bytes load or are refused with a ConfigError, and what
// `config resolve` prints of them loads again as the same settings.

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "policy/config/defaults.hpp"
#include "policy/config/emit.hpp"
#include "policy/config/keys.hpp"
#include "policy/config/layer.hpp"
#include "policy/config/read_settings.hpp"
#include "policy/config/validate.hpp"

namespace {

using namespace sandcell::policy;

// Printing adds quotes and indentation, so the output for a long input may pass the size limit.
constexpr std::size_t max_round_trip_bytes = 1 << 19;

Node load(std::string_view bytes) {
  Node tree = parse_layer(bytes, "config.yaml").tree;
  settle(tree, settings_type());
  return tree;
}

void check_output(const std::string& text, const Node& full) {
  if (text.size() <= max_round_trip_bytes && !same_value(completed(load(text)), full)) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  Node tree;
  try {
    tree = load({reinterpret_cast<const char*>(data), size});
  } catch (const ConfigError&) {
    return 0;
  }
  read_settings(tree);
  const Node full = completed(tree);
  check_output(to_yaml(pruned(tree)), full);
  check_output(to_json(full), full);
  return 0;
}

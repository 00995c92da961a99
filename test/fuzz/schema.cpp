// A project's file may hold any schema, and a model may send any arguments. The input is a list of
// the two. Each is taken or refused with a message that can be sent, in bounded time and stack.

#include "server/tools/per_call/schema/schema.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

namespace {

using sandcell::protocol::Json;
using sandcell::server::Schema;

// The parsers in front of the checker refuse deeper nesting.
constexpr std::ptrdiff_t max_brackets = 128;

bool accepts(const Schema& schema, const Json& arguments) {
  try {
    schema.check(arguments);
    return true;
  } catch (const std::invalid_argument& error) {
    if (Json(error.what()).dump().empty()) std::abort();  // It throws unless the text is UTF-8.
    return false;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto opens = [](std::uint8_t byte) { return byte == '[' || byte == '{'; };
  if (std::count_if(data, data + size, opens) > max_brackets) return 0;
  const Json input = Json::parse(data, data + size, nullptr, false);
  if (!input.is_array() || input.size() != 2) return 0;
  try {
    if (!accepts(Schema(input[0]), input[1])) return 0;
    if (accepts(Schema(Json::object({{"not", input[0]}})), input[1])) std::abort();
  } catch (const std::invalid_argument&) {
    return 0;
  }
  return 0;
}

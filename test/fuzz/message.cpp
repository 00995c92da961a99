// Any bytes parse without a crash, and whatever we would send back is one line of valid JSON.

#include "protocol/message.hpp"

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "protocol/reply.hpp"

namespace {

using namespace sandcell::protocol;

void check_reply(const std::string& reply) {
  if (reply.find('\n') != std::string::npos || !Json::accept(reply)) std::abort();
}

void check(const Message& message) {
  if (const auto* invalid = std::get_if<Invalid>(&message)) {
    check_reply(error_reply(invalid->id, assumed_revision, invalid->error));
  } else if (const auto* request = std::get_if<Request>(&message)) {
    check_reply(ping_reply(request->id));
    const auto* tool = std::get_if<CallTool>(&request->method);
    if (tool && !(tool->call.arguments.is_object() && tool->call.meta.is_object())) std::abort();
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const Incoming incoming = parse({reinterpret_cast<const char*>(data), size});
  if (const auto* batch = std::get_if<Batch>(&incoming.content)) {
    for (const Message& message : *batch) check(message);
  } else {
    check(std::get<Message>(incoming.content));
  }
  return 0;
}

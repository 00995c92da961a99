#include "proxy/error_response.hpp"

#include "net/http_message.hpp"

namespace sandcell::proxy {
namespace {

std::string last_response(int status, const std::string& text) {
  net::Headers headers;
  headers.add("Content-Type", "text/plain; charset=utf-8");
  headers.add("Connection", "close");
  return net::whole_response(status, std::move(headers), text + "\n");
}

}  // namespace

std::string refusal_response(const std::exception& refusal) {
  return last_response(403, refusal.what());
}

std::string failure_response(int status, const std::exception& failure) {
  return last_response(status, std::string("sandbox proxy: ") + failure.what());
}

}  // namespace sandcell::proxy

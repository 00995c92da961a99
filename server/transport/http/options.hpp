#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace sandcell::server {

struct HttpOptions {
  std::string host = "127.0.0.1";
  std::uint16_t port = 8080;
  std::optional<std::string> token_file;
  bool no_auth = false;
  std::optional<std::string> tls_certificate;  // Both or neither.
  std::optional<std::string> tls_key;
};

}  // namespace sandcell::server

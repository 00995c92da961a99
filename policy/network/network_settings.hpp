#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "policy/file_rules.hpp"
#include "policy/network/host_pattern.hpp"

namespace sandcell::policy {

enum class ProxyMode { full, limited };
enum class Socks5 { disabled, tcp, tcp_udp };

struct HostRule {
  HostPattern pattern;
  Origin origin;
};

struct HttpRule {
  HostPattern host;
  std::vector<std::string> methods;  // In upper case. Empty for any.
  std::string path = "/*";           // Normalised.
  Origin origin;
};

// Says where a secret is, never what it is.
struct CredentialSetting {
  HostPattern host;
  std::string header;
  std::string prefix;
  std::string env;   // Exactly one of these two is set.
  std::string file;  // As the user wrote it, until the policy is made.
  Origin origin;
  std::optional<std::uint16_t> port;  // Left out: 443, or any port of a loopback host.
};

// The mapping form of sandbox.network.
struct ProxySettings {
  ProxyMode mode = ProxyMode::full;
  Socks5 socks5 = Socks5::tcp;  // Always disabled in limited mode.
  bool allow_upstream_proxy = false;
  bool allow_local_binding = false;
  std::vector<HostRule> allow;
  std::vector<HostRule> deny;
  std::vector<HttpRule> http_rules;
  std::vector<CredentialSetting> credentials;
};

// The host's Unix sockets that code may connect to.
struct UnixSockets {
  bool all = false;
  std::vector<std::string> paths;  // Absolute, or from "~" until the policy is made.
};

}  // namespace sandcell::policy

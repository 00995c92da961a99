#include "proxy/credentials.hpp"

#include <algorithm>
#include <fstream>
#include <stdexcept>

#include "policy/explanation.hpp"
#include "policy/printable.hpp"

namespace sandcell::proxy {
namespace {

using policy::CredentialSetting;

constexpr std::size_t longest_secret = 16384;

[[noreturn]] void fail(const CredentialSetting& setting, const std::string& problem) {
  const std::string place = setting.env.empty() ? setting.file : "$" + setting.env;
  throw std::runtime_error(
      policy::with_source("sandbox.network.proxy.credentials", setting.origin) + ": " +
      policy::printable(place) + " " + problem + ".");
}

std::string from_file(const CredentialSetting& setting) {
  std::ifstream file;
  // Opening a pipe would stall the server.
  if (std::error_code ignored; std::filesystem::is_regular_file(setting.file, ignored)) {
    file.open(setting.file, std::ios::binary);
  }
  if (!file.is_open()) fail(setting, "is not a file that can be read. Put the secret there");
  std::string text(longest_secret + sizeof "\r\n", '\0');
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  text.resize(static_cast<std::size_t>(file.gcount()));
  if (text.ends_with('\n')) text.resize(text.size() - (text.ends_with("\r\n") ? 2 : 1));
  return text;
}

std::string from_variable(const CredentialSetting& setting, const policy::Environment& launch) {
  const auto found = launch.find(setting.env);
  if (found == launch.end()) fail(setting, "is not set. Set it where sandcell is launched");
  return found->second;
}

void check_secret(const CredentialSetting& setting, const std::string& secret) {
  if (secret.empty()) fail(setting, "is empty. Put the secret there");
  if (secret.size() > longest_secret) fail(setting, "holds over 16 KiB. Give the secret alone");
  if (std::ranges::any_of(secret, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; })) {
    fail(setting, "holds a line break or a control character. Give the secret alone, on one line");
  }
}

}  // namespace

std::vector<Credential> load_credentials(const policy::Policy& policy,
                                         const policy::Environment& launch) {
  std::vector<Credential> credentials;
  for (const CredentialSetting& setting : policy.proxy.credentials) {
    const std::string secret =
        setting.env.empty() ? from_file(setting) : from_variable(setting, launch);
    check_secret(setting, secret);
    credentials.push_back({setting, setting.prefix + secret});
  }
  return credentials;
}

}  // namespace sandcell::proxy

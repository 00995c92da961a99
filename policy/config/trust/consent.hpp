#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "policy/config/trust/requests.hpp"
#include "policy/launch_context.hpp"

namespace sandcell::policy {

// In the state directory, which no sandbox can reach.
std::filesystem::path trust_file(const LaunchContext& context);

// What the user has consented to, for each project directory. Texts are kept as they were shown.
class TrustStore {
 public:
  // An absent file is an empty store. Throws std::runtime_error, with the fix, for any other that
  // cannot be relied on.
  static TrustStore read(const std::filesystem::path& file);

  bool knows(const std::filesystem::path& project) const;
  bool covers(const std::filesystem::path& project, const TrustRequest& request) const;

  // Replaces the project's earlier consent.
  void record(const std::filesystem::path& project, const std::vector<TrustRequest>& requests);

  std::string to_json() const;

 private:
  struct Consent {
    std::string setting;
    std::string value;
    std::optional<std::uint64_t> amount;
  };

  static TrustStore parse(std::istream& text, const std::string& name);

  std::map<std::string, std::vector<Consent>> by_project_;
};

}  // namespace sandcell::policy

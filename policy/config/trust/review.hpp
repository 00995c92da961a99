#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "policy/config/trust/requests.hpp"

namespace sandcell::policy {

// Compares the sandbox with and without the project file, and collects the file's requests.
// Judging the merged settings catches a null that clears a whole mapping, too.
struct Review {
  const ProjectLayer& project;
  const Node& merged;
  const LaunchContext& context;
  const SandboxSettings& with;
  SandboxSettings without;
  std::vector<TrustRequest> requests;

  // The file's value for the key, or the one that replaces a mapping above it. Otherwise nullptr.
  const Node* written(std::string_view dotted_key) const;

  // Adds the request if the file has a say in its setting. `widens` is judged against `without`.
  void ask(TrustRequest request, bool widens);
};

void review_files(Review& review);
void review_network(Review& review);
void review_environment(Review& review);
void review_limits(Review& review);

}  // namespace sandcell::policy

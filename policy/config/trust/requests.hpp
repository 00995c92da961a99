#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "policy/config/configuration.hpp"
#include "policy/launch_context.hpp"

// What a project file asks for that could reach beyond the project.
namespace sandcell::policy {

// When a request needs consent.
enum class Need {
  always,
  under_require_trust,
  // Not with the other layers as they are. `config trust` asks all the same, because a client
  // starts the server with stricter defaults than a terminal does.
  over_stricter_layers,
};

struct TrustRequest {
  std::string setting;
  std::string value;   // A path is given as where it leads, so that a changed link asks again.
  std::string effect;  // In words, for the person who decides.
  Need need = Need::under_require_trust;
  std::string source;  // As in Node.

  // Consent to the same value of the same setting covers a request. So may these:
  std::optional<std::uint64_t> amount;  // consent to this much or more,
  bool covered_by_parent = false;       // and consent to a directory above the path.

  std::string lower_key;  // The other layers' setting without which this would not be asked.
};

// Those of the keys that act on the host rather than in the code's sandbox. Looks at no file.
std::vector<TrustRequest> host_requests(const ProjectLayer& project);

// The configuration must have a project layer. Throws if a path or another layer is wrong.
std::vector<TrustRequest> all_requests(const Configuration& configuration,
                                       const LaunchContext& context);

}  // namespace sandcell::policy

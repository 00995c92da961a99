#pragma once

#include <string>
#include <vector>

#include "policy/policy.hpp"

namespace sandcell::proxy {

struct Credential {
  policy::CredentialSetting setting;
  std::string value;  // Of the header, prefix included.
};

// Reads each credential from the launch environment or its file. Throws std::runtime_error, which
// names the setting and never the value, if one is missing or could not be a header.
std::vector<Credential> load_credentials(const policy::Policy& policy,
                                         const policy::Environment& launch);

}  // namespace sandcell::proxy

#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "policy/launch_context.hpp"

// What sandbox.hide_secrets hides.
namespace sandcell::policy {

// The well-known credential files of this user, present or not.
std::vector<std::filesystem::path> credential_files(const LaunchContext& context);

// The server must see these in order to hide the files that they point to.
std::vector<std::string> variables_that_move_credentials();

// Whether a variable is named like a key, token or password, or holds a URL with a password.
bool looks_secret(const std::string& name, const std::string& value);

}  // namespace sandcell::policy

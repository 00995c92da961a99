#pragma once

#include <filesystem>
#include <string>

#include "policy/policy.hpp"

// A program that the server runs outside the sandbox has all of the user's rights, so it is never
// taken from a place that sandboxed code can write.
namespace sandcell::policy {

// Whether sandboxed code could have chosen what is at this absolute path.
bool sandbox_can_change(const Policy& policy, const std::filesystem::path& path);

struct FoundProgram {
  std::filesystem::path trusted;  // The first that can be, as it was named. Empty if none can.
  std::filesystem::path refused;  // One that was passed over.
};

// `name` is an absolute path, or is looked up in `search_path`.
FoundProgram find_trusted_program(const Policy& policy, const std::string& name,
                                  const std::string& search_path);

}  // namespace sandcell::policy

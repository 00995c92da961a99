#pragma once

#include <filesystem>
#include <string>

#include "policy/launch_context.hpp"

// What is found here may lie where sandboxed code can write. For a program to run outside the
// sandbox, see policy/trusted_program.hpp.
namespace sandcell::runner {

bool is_program(const std::filesystem::path& path);

// The first program of that name on the launch's PATH, or an empty path.
std::filesystem::path on_path(const std::string& name, const policy::LaunchContext& context);

}  // namespace sandcell::runner

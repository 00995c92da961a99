#pragma once

#include <filesystem>
#include <vector>

namespace sandcell::policy {

// What stays read-only beneath a writable directory, present or not. Whoever can change these
// can make another program run code outside the sandbox.
std::vector<std::filesystem::path> protected_metadata(const std::filesystem::path& root);

// What the workspace profile protects as well.
std::vector<std::filesystem::path> protected_client_files(const std::filesystem::path& workspace);

}  // namespace sandcell::policy

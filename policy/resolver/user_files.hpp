#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "policy/launch_context.hpp"
#include "policy/policy.hpp"

namespace sandcell::policy {

// Where pip and uv look for their settings. The file that counts for most comes first.
std::vector<std::filesystem::path> pip_files(const LaunchContext& context);
std::vector<std::filesystem::path> uv_files(const LaunchContext& context);

// Nothing unless it is a regular file of a plausible size.
std::optional<std::string> read_settings_file(const std::filesystem::path& path);

// The user's files, less all that a session or its clone could have chosen.
class UserFiles {
 public:
  UserFiles(const Policy& workers, const LaunchContext& context)
      : workers_(workers), context_(context) {}

  // Takes "~/" and relative paths as settings do.
  std::filesystem::path locate(const std::string& path) const;

  bool is_tainted(const std::string& path) const;

  // Whether the text, which may be flags or a list, names a tainted absolute path.
  bool mentions_tainted(const std::string& text) const;

  bool workers_can_read(const std::string& path) const;

  // Nothing if the file is absent or tainted.
  std::optional<std::string> read(const std::string& path) const;

 private:
  const Policy& workers_;
  const LaunchContext& context_;
};

}  // namespace sandcell::policy

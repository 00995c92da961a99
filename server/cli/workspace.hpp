#pragma once

#include <filesystem>
#include <string>

namespace sandcell::server {

// The directory of --workspace, made if need be. Without a name it is temporary, and goes with this
// object.
class Workspace {
 public:
  explicit Workspace(const std::string& name);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  bool temporary_;
};

}  // namespace sandcell::server

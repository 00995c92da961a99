#include "server/cli/workspace.hpp"

#include <cstdlib>
#include <stdexcept>

#include "os/fd.hpp"
#include "os/loop/log.hpp"
#include "runner/sandbox/remove_tree.hpp"
#include "runner/sandbox/storage.hpp"

namespace sandcell::server {

namespace fs = std::filesystem;

Workspace::Workspace(const std::string& name) : temporary_(name.empty()) {
  std::string directory = name;
  if (temporary_) {
    directory = fs::temp_directory_path() / "sandcell-workspace-XXXXXX";
    if (::mkdtemp(directory.data()) == nullptr) os::throw_errno("cannot create " + directory);
    os::log_info("the workspace is " + directory + ", and is removed on exit");
  } else if (std::error_code error; !fs::create_directories(directory, error) && error) {
    throw std::runtime_error("--workspace " + name + ": " + error.message());
  }
  path_ = fs::canonical(directory);
}

Workspace::~Workspace() {
  if (!temporary_) return;
  runner::finish_storage_removal();  // Placeholders in it go first.
  runner::remove_tree(path_);
}

}  // namespace sandcell::server

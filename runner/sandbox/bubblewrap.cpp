#include "runner/sandbox/bubblewrap.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <initializer_list>
#include <set>
#include <sstream>
#include <stdexcept>

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;
using Kind = Mount::Kind;

bool user_can_change(const fs::path& path) {
  struct stat status{};
  return ::access(path.c_str(), W_OK) == 0 ||
         (::stat(path.c_str(), &status) == 0 && status.st_uid == ::geteuid());
}

bool sandbox_can_replace(const policy::Policy& policy, fs::path path) {
  // An earlier session may have been allowed to write the project, even if this one is not.
  const bool in_project =
      policy::is_within(path, policy.working_directory) && !policy::is_within(path, "/usr");
  for (; path.has_relative_path(); path = path.parent_path()) {
    const bool granted = policy.files.decide(path).access == policy::Access::write;
    if ((granted || in_project) && user_can_change(path)) return true;
  }
  return false;
}

bool is_trustworthy(const policy::Policy& policy, const policy::ResolvedPath& program) {
  return !sandbox_can_replace(policy, program.path) &&
         std::ranges::none_of(program.links, [&](const policy::Link& link) {
           return sandbox_can_replace(policy, link.path.parent_path());
         });
}

class Arguments {
 public:
  void add(std::initializer_list<std::string> words) { words_.insert(words_.end(), words); }
  std::vector<std::string> take() { return std::move(words_); }

 private:
  std::vector<std::string> words_;
};

std::set<std::string> ancestors_of_mounts(const LaunchPlan& plan) {
  std::set<std::string> ancestors;
  for (const Mount& mount : plan.mounts) {
    fs::path path = mount.path.parent_path();
    while (ancestors.insert(path).second) path = path.parent_path();
  }
  return ancestors;
}

void add_mount(Arguments& arguments, const Mount& mount, bool leads_on, Proc proc) {
  const std::string& path = mount.path.native();
  switch (mount.kind) {
    case Kind::read_only:
      return arguments.add({"--ro-bind", path, path});
    case Kind::writable:
      return arguments.add({policy::is_within(path, "/dev") ? "--dev-bind" : "--bind", path, path});
    case Kind::hidden_file:
      return arguments.add({"--ro-bind", mount.source, path});
    case Kind::hidden_directory:
      // bubblewrap's own root is already an empty tmpfs.
      if (path != "/") arguments.add({"--perms", leads_on ? "0111" : "0000", "--tmpfs", path});
      return;
    case Kind::directory:
      return arguments.add({"--dir", path, "--chmod", "0111", path});
    case Kind::link:
      return arguments.add({"--symlink", mount.source, path});
    case Kind::pinned_link:
      return;
    case Kind::devices:
      return arguments.add({"--dev", path});
    case Kind::memory:
      return arguments.add({"--perms", "1777", "--tmpfs", path});
    case Kind::processes:
      // Read-only, because root can write to /proc/sys without any capability.
      if (proc == Proc::inherited) return arguments.add({"--ro-bind", path, path});
      return arguments.add({"--proc", path, "--remount-ro", path});
  }
}

// These stay writable until the mount points within them have been made.
std::set<std::string> scaffolding(const LaunchPlan& plan) {
  std::set<std::string> paths;
  for (const Mount& mount : plan.mounts) {
    if (mount.late) continue;
    if (mount.kind == Kind::hidden_directory || mount.kind == Kind::devices)
      paths.insert(mount.path);
    if (mount.kind == Kind::writable) paths.erase(mount.path);
  }
  return paths;
}

}  // namespace

fs::path find_bubblewrap(const policy::Policy& policy, const std::string& search_path) {
  fs::path refused;
  std::istringstream directories(search_path);
  for (std::string directory; std::getline(directories, directory, ':');) {
    const fs::path candidate = fs::path(directory) / "bwrap";
    if (!candidate.is_absolute() || ::access(candidate.c_str(), X_OK) != 0) continue;
    const policy::ResolvedPath program = policy::resolve(candidate);
    if (is_trustworthy(policy, program)) return program.path;
    refused = candidate;
  }
  if (!refused.empty()) {
    throw std::runtime_error("bubblewrap at " + refused.string() +
                             " is not used, because sandboxed code could replace it. Install it "
                             "outside the project and the writable roots, or grant less.");
  }
  throw std::runtime_error(
      "bubblewrap (bwrap) is not on PATH. Install it (sudo apt install bubblewrap), or pass "
      "--no-sandbox to run code with all of your rights.");
}

std::vector<std::string> bubblewrap_arguments(const policy::Policy& policy, const LaunchPlan& plan,
                                              Proc proc) {
  Arguments arguments;
  arguments.add({"--unshare-user", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL",
                 "--new-session", "--die-with-parent", "--as-pid-1"});
  if (policy.network != policy::Network::enabled) arguments.add({"--unshare-net"});
  const std::set<std::string> ancestors = ancestors_of_mounts(plan);
  for (const Mount& mount : plan.mounts) {
    if (!mount.late) add_mount(arguments, mount, ancestors.contains(mount.path), proc);
  }
  for (const std::string& path : scaffolding(plan)) arguments.add({"--remount-ro", path});
  arguments.add({"--chdir", "/"});
  return arguments.take();
}

}  // namespace sandcell::runner

#include "runner/sandbox/bubblewrap.hpp"

#include <algorithm>
#include <initializer_list>
#include <set>
#include <stdexcept>

#include "policy/gpu.hpp"
#include "policy/trusted_program.hpp"

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;
using Kind = Mount::Kind;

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

void add_mount(Arguments& arguments, const Mount& mount, bool leads_on, Proc proc,
               bool writable_proc) {
  const std::string& path = mount.path.native();
  switch (mount.kind) {
    case Kind::read_only:
      return arguments.add({"--ro-bind", path, path});
    case Kind::writable:
      return arguments.add({policy::is_within(path, "/dev") ? "--dev-bind" : "--bind", path, path});
    case Kind::host_device:
      return arguments.add({"--dev-bind", path, path});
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
      if (writable_proc)
        return arguments.add({"--proc", path, "--ro-bind", "/proc/sys", "/proc/sys"});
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
  const auto [trusted, refused] = policy::find_trusted_program(policy, "bwrap", search_path);
  if (!trusted.empty()) return policy::resolve(trusted).path;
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
  const bool writable_proc = policy::needs_writable_proc(policy);
  for (const Mount& mount : plan.mounts) {
    if (!mount.late)
      add_mount(arguments, mount, ancestors.contains(mount.path), proc, writable_proc);
  }
  for (const std::string& path : scaffolding(plan)) arguments.add({"--remount-ro", path});
  arguments.add({"--chdir", "/"});
  return arguments.take();
}

}  // namespace sandcell::runner

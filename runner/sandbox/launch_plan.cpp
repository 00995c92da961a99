#include "runner/sandbox/launch_plan.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>
#include <string>

#include "policy/gpu.hpp"
#include "runner/sandbox/late_mounts.hpp"
#include "runner/sandbox/launch_environment.hpp"
#include "runner/sandbox/network/trust_bundle.hpp"

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;
using policy::Access;
using Kind = Mount::Kind;

// Turns wanted accesses, given ancestors first, into as few mounts as will hold them.
class Planner {
 public:
  Planner(const StoragePaths& storage, const FileView& view, LaunchPlan& plan)
      : storage_(storage), view_(view), plan_(plan) {}

  void start(Access root) {
    expose("/", root);
    mount({Kind::processes, "/proc"}, Access::read);
    mount({Kind::devices, "/dev"}, Access::none);
    mount({Kind::memory, "/dev/shm"}, Access::none);
    plan_.writable_roots.emplace_back("/dev");
  }

  void add_private_tmp() {
    mount({Kind::memory, "/tmp"}, Access::none);
    plan_.writable_roots.emplace_back("/tmp");
  }

  void apply(const fs::path& path, Access access) {
    const Access current = shown(path);
    if (access == current || (access == Access::write && policy::is_within(path, "/proc"))) return;
    if (current == Access::write) {
      if (pin_ancestors(path) && reserve(path)) expose(path, access);
    } else if (exists(path) && pin_ancestors(path)) {
      expose(path, access);
    }
  }

  // One that has been unplugged is left out.
  void pass_device(const fs::path& node) {
    if (kind_of(node) != FileKind::file || !pin_ancestors(node)) return;
    mount({Kind::host_device, node}, Access::write);
    plan_.writable_roots.push_back(node);
  }

  void keep(const policy::Link& link) {
    if (!kept_.insert(link.path.native()).second) return;
    const Access around = shown(link.path);
    if (around == Access::write && pin_ancestors(link.path)) {
      pin(link);
    } else if (around == Access::none &&
               (!policy::is_within(link.path, "/dev") || leads_to_device(link))) {
      add({Kind::link, link.path, link.target});
    }
  }

  // Shows `source` in place of a file that may only be read.
  void cover(const fs::path& path, const fs::path& source) {
    if (shown(path) == Access::read && kind_of(path) == FileKind::file) {
      mount({Kind::hidden_file, path, source}, Access::read);
    }
  }

  // A process has to start somewhere, even if it may not read there.
  void make_enterable(const fs::path& path) {
    if (shown(path) == Access::none && !is_private_memory(path)) add({Kind::directory, path});
  }

 private:
  Access shown(const fs::path& path) const { return shown_.decide(path).access; }

  // As those in /dev/serial/by-id do. Any other link in /dev may be one of bubblewrap's own.
  bool leads_to_device(const policy::Link& link) const {
    const fs::path target = (link.path.parent_path() / link.target).lexically_normal();
    return std::ranges::any_of(plan_.mounts, [&](const Mount& mount) {
      return mount.kind == Kind::host_device && mount.path == target;
    });
  }

  bool is_private_memory(const fs::path& path) const {
    return std::ranges::any_of(plan_.mounts, [&](const Mount& mount) {
      return mount.kind == Kind::memory && mount.path == path;
    });
  }

  FileKind kind_of(const fs::path& path) {
    if (!path.has_relative_path()) return FileKind::directory;
    if (const auto known = kinds_.find(path.native()); known != kinds_.end()) return known->second;
    const FileKind parent = kind_of(path.parent_path());
    FileKind kind = parent == FileKind::absent ? FileKind::absent : FileKind::out_of_reach;
    if (parent == FileKind::directory) kind = view_(path);
    // A mount would follow the link to wherever its maker chose.
    if (kind == FileKind::link) {
      throw std::runtime_error("the sandbox has a rule for " + path.string() +
                               ", which is now a symbolic link. Check where it leads, then remove "
                               "it or start the server again.");
    }
    return kinds_[path.native()] = kind;
  }

  bool exists(const fs::path& path) {
    return kind_of(path) == FileKind::directory || kind_of(path) == FileKind::file;
  }

  // Makes sure of a mount point in a writable place. False if nothing can ever be there.
  bool reserve(const fs::path& path) {
    const FileKind kind = kind_of(path);
    if (kind == FileKind::directory || kind == FileKind::absent) plan_.placeholders.push_back(path);
    return kind != FileKind::out_of_reach;
  }

  // A mount point cannot be renamed, but its parent can, which would free the protected name.
  // So each writable ancestor becomes a mount point too. False if the way down ends early.
  bool pin_ancestors(const fs::path& path) {
    fs::path ancestor;
    for (const fs::path& name : path.parent_path()) {
      ancestor /= name;
      if (shown(ancestor) != Access::write || mounted_.contains(ancestor.native())) continue;
      if (!reserve(ancestor)) return false;
      mount({Kind::writable, ancestor}, Access::write);
    }
    return true;
  }

  // Only being a mount point keeps a name in a writable directory from being replaced, and
  // bubblewrap cannot mount on a link. If the host has removed it, its name is still protected.
  void pin(const policy::Link& link) {
    if (kind_of(link.path.parent_path()) == FileKind::directory &&
        view_(link.path) == FileKind::link) {
      add({.kind = Kind::pinned_link, .path = link.path, .source = link.target, .late = true});
    } else if (reserve(link.path)) {
      expose(link.path, Access::none);
    }
  }

  void expose(const fs::path& path, Access access) {
    if (access == Access::write) {
      mount({Kind::writable, path}, access);
      plan_.writable_roots.push_back(path);
    } else if (access == Access::read) {
      mount({Kind::read_only, path}, access);
    } else if (kind_of(path) == FileKind::file) {
      mount({Kind::hidden_file, path, storage_.unreadable}, access);
    } else {
      mount({Kind::hidden_directory, path}, access);
    }
  }

  void mount(const Mount& next, Access access) {
    add(next);
    // The stand-ins for /dev and /proc give way to a rule for the same path.
    const auto rank = next.is_stand_in() ? policy::Rank::built_in : policy::Rank::configured;
    shown_.add({next.path, access, {}, rank});
    mounted_.insert(next.path.native());
  }

  void add(Mount next) {
    const policy::FileRule& around = shown_.decide(next.path.parent_path());
    if (around.access == Access::none) next.scaffold = around.path;
    plan_.mounts.push_back(std::move(next));
  }

  const StoragePaths& storage_;
  const FileView& view_;
  LaunchPlan& plan_;
  policy::FileRules shown_;  // What the mounts so far allow of the host's files.
  std::set<std::string> mounted_;
  std::set<std::string> kept_;
  std::map<std::string, FileKind> kinds_;
};

// The policy's rules, and what every sandbox needs whatever they say. Ancestors sort first.
std::map<std::string, Access> wanted_access(const policy::Policy& policy,
                                            const StoragePaths& storage, const fs::path& guest) {
  std::map<std::string, Access> wanted;
  for (const policy::FileRule& rule : policy.files.list()) wanted[rule.path] = rule.access;
  // Needs a mount of its own if it lies beneath the private /dev.
  wanted[policy.working_directory] = policy.files.decide(policy.working_directory).access;
  // Never writable: the guest is what restricts the next sandbox from within.
  wanted[guest] = Access::read;
  wanted[storage.runtime] = Access::read;
  wanted[storage.results] = Access::read;
  wanted[storage.home] = Access::write;
  if (policy.tempdir == policy::Tempdir::managed || policy.temporary_working_directory) {
    wanted[storage.temporary] = Access::write;
  }
  return wanted;
}

// Programs take /tmp for granted. They get their own, unless a rule speaks of the host's.
bool wants_private_tmp(const policy::Policy& policy) {
  const policy::FileRule& rule = policy.files.decide("/tmp");
  return rule.path == "/" && rule.access == Access::none &&
         policy.tempdir != policy::Tempdir::read_only;
}

}  // namespace

LaunchPlan plan_launch(const policy::Policy& policy, const StoragePaths& storage,
                       const fs::path& guest, const FileView& view) {
  LaunchPlan plan;
  plan.environment = launch_environment(policy, storage);
  plan.working_directory =
      policy.temporary_working_directory ? storage.temporary : policy.working_directory;
  if (!policy.enforced) return plan;

  Planner planner(storage, view, plan);
  planner.start(policy.files.decide("/").access);
  if (wants_private_tmp(policy)) planner.add_private_tmp();
  for (const auto& [path, access] : wanted_access(policy, storage, guest)) {
    planner.apply(path, access);
  }
  for (const fs::path& node : policy.devices) planner.pass_device(node);
  if (policy::needs_writable_proc(policy)) plan.writable_roots.emplace_back("/proc");
  for (const policy::Link& link : policy.links) planner.keep(link);
  for (const fs::path& path : bundles_to_cover(policy)) planner.cover(path, bundle_in(storage));
  planner.make_enterable(plan.working_directory);
  defer_mounts(plan.mounts, guest);
  return plan;
}

}  // namespace sandcell::runner

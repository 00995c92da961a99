#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>

#include "os/loop/watch.hpp"

namespace sandcell::runner {

// Tells when any of some names is created, removed or replaced. All share one inotify instance,
// since a user may have only 128.
class NameWatch {
 public:
  // `on_change` is called from the loop, at most once, and may destroy this.
  explicit NameWatch(std::function<void()> on_change);
  NameWatch(const NameWatch&) = delete;
  NameWatch& operator=(const NameWatch&) = delete;
  ~NameWatch();

  // Add a path's ancestors first. Throws std::exception, with the fix, if it cannot be watched.
  void add(const std::filesystem::path& path);

  // Up to this moment, whether or not `on_change` has been called yet.
  bool has_changed();

 private:
  class Notifier;

  void note_change();

  std::function<void()> on_change_;
  std::map<std::string, int> directories_;                   // Their watch descriptors.
  std::map<int, std::set<std::string, std::less<>>> names_;  // By watch descriptor.
  bool changed_ = false;
  os::Timer telling_;
};

}  // namespace sandcell::runner

#include "os/process_tree.hpp"

#include <dirent.h>
#include <unistd.h>

#include <cstdlib>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "os/file.hpp"

namespace sandcell::os {
namespace {

std::vector<pid_t> numbered_entries(const std::string& path) {
  std::vector<pid_t> numbers;
  const std::unique_ptr<DIR, int (*)(DIR*)> directory(opendir(path.c_str()), closedir);
  if (!directory) return numbers;
  while (const dirent* entry = readdir(directory.get())) {
    if (const long number = std::strtol(entry->d_name, nullptr, 10); number > 0) {
      numbers.push_back(static_cast<pid_t>(number));
    }
  }
  return numbers;
}

// Lists children from the kernel's own lists, or on kernels built without them, from one pass over
// every process.
class Family {
 public:
  Family() {
    if (has_lists_) return;
    for (const pid_t pid : numbered_entries("/proc")) scanned_[parent_of(pid)].push_back(pid);
  }

  std::vector<pid_t> children(pid_t parent) {
    return has_lists_ ? listed_children(parent) : scanned_[parent];
  }

 private:
  static std::vector<pid_t> listed_children(pid_t parent) {
    std::vector<pid_t> children;
    const std::filesystem::path threads = "/proc/" + std::to_string(parent) + "/task";
    for (const pid_t thread : threads_of(parent)) {
      auto list = read_file(threads / std::to_string(thread) / "children", 1 << 20).value_or("");
      char* rest = list.data();
      while (const long pid = std::strtol(rest, &rest, 10)) {
        children.push_back(static_cast<pid_t>(pid));
      }
    }
    return children;
  }

  // The line is "pid (name) state parent ...", and the name may hold anything.
  static pid_t parent_of(pid_t pid) {
    const auto line = read_file("/proc/" + std::to_string(pid) + "/stat", 512).value_or("");
    const auto name_end = line.rfind(')');
    if (name_end == std::string::npos || name_end + 4 >= line.size()) return 0;
    return static_cast<pid_t>(std::strtol(&line[name_end + 4], nullptr, 10));
  }

  bool has_lists_ = access("/proc/thread-self/children", R_OK) == 0;
  std::map<pid_t, std::vector<pid_t>> scanned_;
};

}  // namespace

std::vector<pid_t> threads_of(pid_t process) {
  return numbered_entries("/proc/" + std::to_string(process) + "/task");
}

std::vector<pid_t> children_of(pid_t parent) { return Family().children(parent); }

std::vector<pid_t> descendants_of(pid_t ancestor) {
  Family family;
  std::vector<pid_t> found{ancestor};
  std::set<pid_t> seen{ancestor};  // An orphan can show up under its old and its new parent.
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const pid_t child : family.children(found[next])) {
      if (seen.insert(child).second) found.push_back(child);
    }
  }
  found.erase(found.begin());
  return found;
}

}  // namespace sandcell::os

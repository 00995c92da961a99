#include "runner/sandbox/proc_choice.hpp"

#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

namespace sandcell::runner {
namespace {

// See proc_pid_mountinfo(5).
struct Entry {
  std::string id, parent, device, root, point, options;
  bool is_proc = false;
};

std::vector<Entry> parse(std::string_view mountinfo) {
  std::vector<Entry> entries;
  std::istringstream lines{std::string(mountinfo)};
  for (std::string line; std::getline(lines, line);) {
    Entry& entry = entries.emplace_back();
    std::istringstream(line) >> entry.id >> entry.parent >> entry.device >> entry.root >>
        entry.point >> entry.options;
    entry.is_proc = line.find(" - proc ") != std::string::npos;
  }
  return entries;
}

bool hides_part_of(const Entry& proc, const Entry& other) {
  // The kernel keeps these empty for other file systems, so covering them hides nothing.
  const auto is_at = [&](const char* name) { return other.point == proc.point + name; };
  return other.parent == proc.id && !is_at("/sys/fs/binfmt_misc") && !is_at("/fs/nfsd") &&
         !is_at("/openprom");
}

}  // namespace

Proc available_proc(std::string_view mountinfo) {
  const std::vector<Entry> entries = parse(mountinfo);
  const bool whole_in_view = std::ranges::any_of(entries, [&](const Entry& proc) {
    return proc.is_proc && proc.root == "/" && proc.options.starts_with("rw") &&
           std::ranges::none_of(entries,
                                [&](const Entry& other) { return hides_part_of(proc, other); });
  });
  // With nothing to go by, the stricter choice fails by itself if it is the wrong one.
  return whole_in_view || entries.empty() ? Proc::fresh : Proc::inherited;
}

}  // namespace sandcell::runner

#include "runner/packages/requirement_list.hpp"

#include <algorithm>
#include <set>
#include <sstream>

namespace sandcell::runner {
namespace {

using List = std::vector<std::string>;

struct Parts {
  std::string name;
  std::set<std::string> extras;
  std::string version;
};

Parts parts_of(const std::string& requirement) {
  Parts parts{requirement.substr(0, requirement.find_first_of("[<>=!~@( "))};
  parts.version = requirement.substr(parts.name.size());
  const std::size_t open = parts.version.find('[');
  const std::size_t close = parts.version.find(']');
  if (open == std::string::npos || close == std::string::npos) return parts;
  std::istringstream extras(parts.version.substr(open + 1, close - open - 1));
  for (std::string extra; std::getline(extras >> std::ws, extra, ',');) parts.extras.insert(extra);
  parts.version.erase(0, close + 1);
  return parts;
}

// Extras add up, and a version replaces the earlier one.
std::string merged(const std::string& earlier, const std::string& later) {
  Parts old = parts_of(earlier);
  Parts parts = parts_of(later);
  parts.extras.merge(old.extras);
  std::string extras;
  for (const std::string& extra : parts.extras)
    extras.append(extras.empty() ? "[" : ",").append(extra);
  if (!extras.empty()) extras += ']';
  return parts.version.empty() ? old.name + extras + old.version
                               : parts.name + extras + parts.version;
}

std::string as_written(const std::string& name) { return name; }

void add_to(List& list, const List& more, std::string (*name_of)(const std::string&)) {
  for (const std::string& requirement : more) {
    const auto same = std::ranges::find(list, name_of(requirement), name_of);
    if (same == list.end()) {
      list.push_back(requirement);
    } else {
      *same = merged(*same, requirement);
    }
  }
}

}  // namespace

policy::Requirements combine(policy::Requirements base, const policy::Requirements& more) {
  add_to(base.python, more.python, policy::python_name);
  add_to(base.r, more.r, policy::r_name);
  add_to(base.duckdb, more.duckdb, as_written);
  if (!more.python_version.empty()) base.python_version = more.python_version;
  if (more.exclude_newer) base.exclude_newer = more.exclude_newer;
  return base;
}

policy::Requirements python_part(policy::Requirements requirements) {
  requirements.r.clear();
  return requirements;
}

policy::Requirements r_part(const policy::Requirements& requirements) {
  return {.r = requirements.r};
}

std::string describe(const policy::Requirements& requirements) {
  std::string text;
  const auto add = [&](const char* label, const List& list) {
    if (list.empty()) return;
    text.append(text.empty() ? "" : "; ").append(label);
    for (const std::string& item : list) text.append(&item == &list[0] ? " " : ", ").append(item);
  };
  add("python", requirements.python);
  add("r", requirements.r);
  add("duckdb", requirements.duckdb);
  add("python_version", requirements.python_version);
  if (requirements.exclude_newer) add("exclude_newer", {*requirements.exclude_newer});
  return text.empty() ? "none" : text;
}

}  // namespace sandcell::runner

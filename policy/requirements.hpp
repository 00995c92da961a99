#pragma once

#include <optional>
#include <string>
#include <vector>

namespace sandcell::policy {

struct Requirements {
  std::vector<std::string> python;
  std::vector<std::string> r;
  std::vector<std::string> duckdb;  // Extensions.
  std::vector<std::string> python_version;
  std::optional<std::string> exclude_newer;

  bool operator==(const Requirements&) const = default;
};

struct RequirementsRequest {
  enum class Action { add, get, set, reset };
  Action action = Action::add;
  Requirements requirements;
};

// Each must be a name and a version, never a flag, a path or a URL. Throws std::invalid_argument,
// saying what to write instead.
void check_requirements(const Requirements& requirements);

// The same for one entry.
void check_python_requirement(const std::string& text);
void check_r_requirement(const std::string& text);
void check_python_version(const std::string& text);

// The name in a checked requirement, spelt so that one package has one name: "Foo_Bar[x]>=1" gives
// "foo-bar". R's names keep their case and their dots.
std::string python_name(const std::string& requirement);
std::string r_name(const std::string& requirement);

}  // namespace sandcell::policy

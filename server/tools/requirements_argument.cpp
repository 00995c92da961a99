#include "server/tools/requirements_argument.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "protocol/request.hpp"

namespace sandcell::server {
namespace {

using policy::Requirements;
using protocol::Json;
using Action = policy::RequirementsRequest::Action;

struct List {
  const char* key;
  std::vector<std::string> Requirements::* member;
  const char* description;
};

constexpr std::array lists{
    List{"python", &Requirements::python, "Such as pandas or polars>=1.0."},
    List{"r", &Requirements::r, "Such as dplyr or cli==3.6.2."},
    List{"duckdb", &Requirements::duckdb, "DuckDB extensions."},
    List{"python_version", &Requirements::python_version, "Such as 3.12 or >=3.11."},
};
constexpr std::array actions{"add", "get", "set", "reset"};

[[noreturn]] void refuse(const std::string& message) {
  throw std::runtime_error("requirements" + message + ". Nothing ran.");
}

std::vector<std::string> parse_list(const std::string& key, const Json& value) {
  if (value.is_string()) return {value.get<std::string>()};
  if (!value.is_array() || !std::ranges::all_of(value, &Json::is_string)) {
    refuse("." + key + " must be a list of strings");
  }
  return value.get<std::vector<std::string>>();
}

Action parse_action(const Json& value) {
  const auto* const found =
      std::ranges::find(actions, value.is_string() ? value.get<std::string>() : "");
  if (found == actions.end()) refuse(R"(.action must be "add", "get", "set" or "reset")");
  return static_cast<Action>(found - actions.begin());
}

void parse_member(const std::string& key, const Json& value, policy::RequirementsRequest& request) {
  if (const auto* list = std::ranges::find(lists, key, &List::key); list != lists.end()) {
    request.requirements.*list->member = parse_list(key, value);
  } else if (key == "action") {
    request.action = parse_action(value);
  } else if (key != "exclude_newer") {
    refuse(" has no key " + protocol::excerpt(key) +
           ". Its keys are action, python, r, duckdb, python_version and exclude_newer");
  } else if (value.is_string()) {
    request.requirements.exclude_newer = value.get<std::string>();
  } else {
    refuse(".exclude_newer must be a date, such as 2025-01-31");
  }
}

}  // namespace

Json requirements_schema() {
  Json properties = {
      {"action",
       {{"type", "string"},
        {"enum", actions},
        {"description", "add (the default) to the list, get it, set it, or reset it."}}},
      {"exclude_newer",
       {{"type", "string"}, {"description", "Only Python releases before this date."}}},
  };
  for (const List& list : lists) {
    properties[list.key] = {
        {"type", "array"}, {"items", {{"type", "string"}}}, {"description", list.description}};
  }
  return {{"type", "object"},
          {"description",
           "Packages to prepare before the cell, in place of pip or install.packages. Variables "
           "are kept."},
          {"properties", properties},
          {"additionalProperties", false}};
}

std::optional<policy::RequirementsRequest> parse_requirements(const Json& value) {
  if (!value.is_object()) refuse(R"( must be an object, such as {"python": ["pandas"]})");
  policy::RequirementsRequest request;
  for (const auto& member : value.items()) {
    // Models fill in every key that they know of.
    if (!member.value().is_null() && member.value() != "")
      parse_member(member.key(), member.value(), request);
  }
  const bool lists_nothing = request.requirements == Requirements();
  if (lists_nothing && request.action == Action::add) return std::nullopt;
  if (!lists_nothing && (request.action == Action::get || request.action == Action::reset)) {
    refuse(R"( takes no packages with "get" or "reset". Use "add" or "set")");
  }
  policy::check_requirements(request.requirements);
  return request;
}

Json to_json(const policy::RequirementsRequest& request) {
  Json value = {{"action", actions.at(static_cast<std::size_t>(request.action))}};
  for (const List& list : lists) value[list.key] = request.requirements.*list.member;
  if (const auto& date = request.requirements.exclude_newer) value["exclude_newer"] = *date;
  return value;
}

}  // namespace sandcell::server

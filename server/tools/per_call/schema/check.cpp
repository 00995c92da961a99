#include <algorithm>
#include <stdexcept>
#include <utility>

#include "policy/config/wording.hpp"
#include "server/tools/per_call/schema/values.hpp"

namespace sandcell::server::schema {
namespace {

// A check runs on the event loop, and alternatives that nest can take exponential time.
constexpr std::size_t max_steps = std::size_t{1} << 21U;
constexpr std::size_t max_depth = 512;
constexpr std::size_t max_name_bytes = 80;

struct Problem {
  std::string fault;
  std::string path;                       // As in ".rows[2].name". Empty for the value itself.
  std::vector<std::string> wanted_types;  // If it has the wrong type.
};
using Verdict = std::optional<Problem>;

std::string member_step(const std::string& name) { return "." + name.substr(0, max_name_bytes); }

Verdict beneath(const std::string& step, Problem problem) {
  return Problem{std::move(problem.fault), step + problem.path};
}

Problem unknown_member(const Rule& rule) {
  std::vector<std::string> known;
  known.reserve(rule.properties.size());
  for (const auto& [name, unused] : rule.properties) known.push_back(name);
  return {known.empty() ? "is unknown. Leave it out" : "is unknown. Use " + policy::one_of(known)};
}

// An alternative of the value's own type is most likely the one that was meant.
Problem most_telling(const Json& value, const std::vector<Problem>& problems) {
  std::vector<std::string> types;
  std::vector<const Problem*> meant;
  for (const Problem& problem : problems) {
    if (problem.wanted_types.empty()) meant.push_back(&problem);
    for (const std::string& type : problem.wanted_types) {
      if (std::ranges::count(types, type) == 0) types.push_back(type);
    }
  }
  if (meant.empty()) return {type_fault(value, types), "", types};
  Problem first = *meant.front();
  constexpr std::string_view hedge = " (or else fit another of the schema's alternatives)";
  if (meant.size() > 1 && !first.fault.ends_with(hedge)) first.fault += hedge;
  return first;
}

class Checker {
 public:
  Verdict visit(const Json& value, const Rule& rule, std::size_t depth) {
    if (depth > max_depth) throw std::invalid_argument("The arguments nest too deeply to check.");
    spend(1 + value_cost(value, rule));
    if (rule.never) return Problem{"is not allowed"};
    const auto fits = [&](const std::string& type) { return has_type(value, type); };
    if (!rule.types.empty() && std::ranges::none_of(rule.types, fits)) {
      return Problem{type_fault(value, rule.types), "", rule.types};
    }
    if (auto fault = value_fault(value, rule)) return Problem{std::move(*fault)};
    Verdict verdict;
    if (value.is_array()) verdict = visit_items(value, rule, depth + 1);
    if (value.is_object()) verdict = visit_members(value, rule, depth + 1);
    return verdict ? verdict : visit_combinations(value, rule, depth + 1);
  }

 private:
  void spend(std::size_t steps) {
    steps_ += steps;
    if (steps_ > max_steps) {
      throw std::invalid_argument("The arguments are too large to check against the schema.");
    }
  }

  Verdict visit_items(const Json& array, const Rule& rule, std::size_t depth) {
    for (std::size_t i = 0; i < array.size(); ++i) {
      const Rule* item = i < rule.first_items.size() ? rule.first_items[i] : rule.other_items;
      if (item == nullptr) break;
      if (auto problem = visit(array[i], *item, depth)) {
        return beneath("[" + std::to_string(i) + "]", std::move(*problem));
      }
    }
    return std::nullopt;
  }

  Verdict visit_members(const Json& object, const Rule& rule, std::size_t depth) {
    spend(object.size() + rule.required.size());
    for (const auto& [name, value] : object.get_ref<const Json::object_t&>()) {
      if (auto problem = visit_member(name, value, rule, depth)) {
        return beneath(member_step(name), std::move(*problem));
      }
    }
    for (const std::string& name : rule.required) {
      if (!object.contains(name)) return Problem{"is required", member_step(name)};
    }
    return std::nullopt;
  }

  Verdict visit_member(const std::string& name, const Json& value, const Rule& rule,
                       std::size_t depth) {
    if (rule.property_names != nullptr) {
      if (const auto problem = visit(name, *rule.property_names, depth)) {
        return Problem{"has a name that " + problem->fault};
      }
    }
    const auto known = rule.properties.find(name);
    if (known != rule.properties.end()) return visit(value, *known->second, depth);
    if (rule.other_properties == nullptr) return std::nullopt;
    if (!rule.other_properties->never) return visit(value, *rule.other_properties, depth);
    spend(rule.properties.size());
    return unknown_member(rule);
  }

  Verdict visit_combinations(const Json& value, const Rule& rule, std::size_t depth) {
    for (const Rule* part : rule.all_of) {
      if (auto problem = visit(value, *part, depth)) return problem;
    }
    if (rule.none_of != nullptr && !visit(value, *rule.none_of, depth)) {
      return Problem{"has a value that the schema excludes"};
    }
    if (auto problem = visit_branch(value, rule, depth)) return problem;
    if (auto problem = visit_alternatives(value, rule.any_of, false, depth)) return problem;
    return visit_alternatives(value, rule.one_of, true, depth);
  }

  Verdict visit_branch(const Json& value, const Rule& rule, std::size_t depth) {
    if (rule.condition == nullptr) return std::nullopt;
    const Rule* branch = visit(value, *rule.condition, depth) ? rule.if_unmet : rule.if_met;
    return branch != nullptr ? visit(value, *branch, depth) : std::nullopt;
  }

  Verdict visit_alternatives(const Json& value, const std::vector<const Rule*>& alternatives,
                             bool only_one, std::size_t depth) {
    std::vector<Problem> problems;
    bool matched = false;
    for (const Rule* alternative : alternatives) {
      if (auto problem = visit(value, *alternative, depth)) {
        problems.push_back(std::move(*problem));
      } else if (!only_one) {
        return std::nullopt;
      } else if (std::exchange(matched, true)) {
        return Problem{"must fit only one of the schema's alternatives"};
      }
    }
    if (matched || problems.empty()) return std::nullopt;
    return most_telling(value, problems);
  }

  std::size_t steps_ = 0;
};

// A name that was cut short may end in part of a character.
std::string argument_name(const std::string& path) {
  const Json name = path.substr(path.starts_with('.') ? 1 : 0);
  return name.dump(-1, ' ', false, Json::error_handler_t::ignore);
}

}  // namespace

void check(const Json& arguments, const Rule& rule) {
  const Verdict problem = Checker().visit(arguments, rule, 0);
  if (!problem) return;
  const std::string subject = problem->path.empty()
                                  ? "The set of arguments "
                                  : "The argument " + argument_name(problem->path) + " ";
  throw std::invalid_argument(subject + problem->fault + ".");
}

}  // namespace sandcell::server::schema

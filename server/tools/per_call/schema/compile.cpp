#include <algorithm>
#include <array>
#include <set>
#include <stdexcept>

#include "policy/config/wording.hpp"
#include "server/tools/per_call/schema/rule.hpp"

namespace sandcell::server::schema {
namespace {

constexpr std::size_t max_chain = 128;  // Of schemas that apply to one and the same value.

constexpr std::array type_names{"null",   "boolean", "integer", "number",
                                "string", "array",   "object"};

// These describe a value and ask nothing of it.
constexpr std::array annotations{
    "title",           "description",      "default",       "examples", "deprecated",
    "readOnly",        "writeOnly",        "format",        "$schema",  "$comment",
    "contentEncoding", "contentMediaType", "discriminator", "$anchor"};

bool is_among(const auto& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

// A value in the document, which knows where it is.
struct Part {
  const Json& value;
  std::string place;

  Part child(const std::string& key, const Json& inner) const {
    return {inner, place + (Json::json_pointer() / key).to_string()};
  }
  void require(bool holds, const std::string& problem) const {
    if (!holds) throw std::invalid_argument(place + " " + problem + ".");
  }
  const Json& number() const {
    require(value.is_number(), "must be a number");
    return value;
  }
  std::size_t count() const {
    require(value.is_number_integer() && value >= 0, "must be a whole number, 0 or more");
    return value.get<std::size_t>();
  }
  std::string text() const {
    require(value.is_string(), "must be a string");
    return value.get<std::string>();
  }
  std::vector<std::string> texts() const {
    require(value.is_array() && std::ranges::all_of(value, &Json::is_string),
            "must be a list of strings. In YAML, put \"null\" in quotes");
    return value.get<std::vector<std::string>>();
  }
};

std::vector<std::string> types_in(const Part& part) {
  auto types = part.value.is_string() ? std::vector{part.text()} : part.texts();
  const auto is_type = [](const std::string& name) { return is_among(type_names, name); };
  part.require(!types.empty() && std::ranges::all_of(types, is_type),
               "must name " + policy::one_of({type_names.begin(), type_names.end()}));
  return types;
}

void read_pattern(const Part& part, Rule& rule) {
  std::string source = part.text();
  try {
    rule.pattern.emplace(std::move(source));
  } catch (const std::invalid_argument& error) {
    part.require(false, error.what());
  }
}

// Each read_ function says whether the keyword was one of its own.
bool read_limit(const std::string& keyword, const Part& part, Rule& rule) {
  for (const auto& [suffix, count] : {std::pair{"Length", &rule.characters},
                                      {"Items", &rule.items},
                                      {"Properties", &rule.members}}) {
    if (!keyword.ends_with(suffix)) continue;
    const std::string prefix = keyword.substr(0, keyword.rfind(suffix));
    if (prefix == "min") count->least = part.count();
    if (prefix == "max") count->most = part.count();
    return prefix == "min" || prefix == "max";
  }
  const bool upper = keyword == "maximum" || keyword == "exclusiveMaximum";
  if (!upper && keyword != "minimum" && keyword != "exclusiveMinimum") return false;
  rule.bounds.push_back({part.number(), upper, keyword.starts_with("exclusive")});
  return true;
}

bool read_assertion(const std::string& keyword, const Part& part, Rule& rule) {
  if (keyword == "type") {
    rule.types = types_in(part);
  } else if (keyword == "enum") {
    part.require(part.value.is_array() && !part.value.empty(), "must be a list of values");
    rule.choices.push_back(part.value);
  } else if (keyword == "const") {
    rule.choices.emplace_back(Json::array()).push_back(part.value);
  } else if (keyword == "multipleOf") {
    part.require(part.number() > 0, "must be more than 0");
    rule.multiple_of = part.value;
  } else if (keyword == "pattern") {
    read_pattern(part, rule);
  } else if (keyword == "uniqueItems") {
    part.require(part.value.is_boolean(), "must be true or false");
    rule.unique_items = part.value.get<bool>();
  } else if (keyword == "required") {
    rule.required = part.texts();
  } else {
    return false;
  }
  return true;
}

class Compiler {
 public:
  explicit Compiler(Rules& rules) : rules_(rules.by_place) {}

  void compile(const Json& document) {
    schema({document, "#"});
    for (const auto& [rule, part] : references_) {
      const auto target = rules_.find(part.text());
      part.require(target != rules_.end(), "must point into this schema, as #/$defs/NAME does");
      rule->all_of.push_back(&target->second);
    }
    for (const auto& [place, rule] : rules_) refuse_loops(rule, place, 0);
  }

 private:
  const Rule* schema(const Part& part) {
    Rule& rule = rules_[part.place];
    if (part.value.is_boolean()) {
      rule.never = !part.value.get<bool>();
      return &rule;
    }
    for (const auto& [keyword, value] : mapping(part).items()) {
      // An inner $id would change what the references beneath it mean.
      if (is_among(annotations, keyword) || keyword.starts_with("x-") ||
          (keyword == "$id" && part.place == "#")) {
        continue;
      }
      const Part inner = part.child(keyword, value);
      inner.require(read_limit(keyword, inner, rule) || read_assertion(keyword, inner, rule) ||
                        read_subschemas(keyword, inner, rule),
                    "is not a keyword that sandcell can enforce. Correct or remove it");
    }
    return &rule;
  }

  static const Json& mapping(const Part& part) {
    part.require(part.value.is_object(), "must be a mapping");
    return part.value;
  }

  std::vector<const Rule*> list(const Part& part) {
    part.require(part.value.is_array() && !part.value.empty(), "must be a list of schemas");
    std::vector<const Rule*> rules;
    for (const auto& [index, value] : part.value.items()) {
      rules.push_back(schema(part.child(index, value)));
    }
    return rules;
  }

  std::map<std::string, const Rule*> named(const Part& part) {
    std::map<std::string, const Rule*> rules;
    for (const auto& [name, value] : mapping(part).items()) {
      rules[name] = schema(part.child(name, value));
    }
    return rules;
  }

  bool read_subschemas(const std::string& keyword, const Part& part, Rule& rule) {
    static const std::map<std::string, const Rule * Rule::*> singles{
        {"items", &Rule::other_items},
        {"additionalProperties", &Rule::other_properties},
        {"propertyNames", &Rule::property_names},
        {"if", &Rule::condition},
        {"then", &Rule::if_met},
        {"else", &Rule::if_unmet},
        {"not", &Rule::none_of}};
    static const std::map<std::string, std::vector<const Rule*> Rule::*> lists{
        {"prefixItems", &Rule::first_items},
        {"allOf", &Rule::all_of},
        {"anyOf", &Rule::any_of},
        {"oneOf", &Rule::one_of}};
    if (singles.contains(keyword)) {
      rule.*singles.at(keyword) = schema(part);
    } else if (lists.contains(keyword)) {
      rule.*lists.at(keyword) = list(part);
    } else if (keyword == "properties") {
      rule.properties = named(part);
    } else if (keyword == "$defs" || keyword == "definitions") {
      named(part);
    } else if (keyword == "$ref") {
      references_.emplace_back(&rule, part);
    } else {
      return false;
    }
    return true;
  }

  // A schema may refer to itself only for a part of the value, or no check would ever end.
  void refuse_loops(const Rule& rule, const std::string& start, std::size_t depth) {
    if (loop_free_.contains(&rule)) return;
    if (depth > max_chain) throw std::invalid_argument(start + " leads to a loop of $ref.");
    for (const auto* rules : {&rule.all_of, &rule.any_of, &rule.one_of}) {
      for (const Rule* next : *rules) refuse_loops(*next, start, depth + 1);
    }
    for (const Rule* next : {rule.none_of, rule.condition, rule.if_met, rule.if_unmet}) {
      if (next != nullptr) refuse_loops(*next, start, depth + 1);
    }
    loop_free_.insert(&rule);
  }

  std::map<std::string, Rule>& rules_;
  std::vector<std::pair<Rule*, Part>> references_;
  std::set<const Rule*> loop_free_;
};

}  // namespace

void compile(const Json& document, Rules& rules) { Compiler(rules).compile(document); }

}  // namespace sandcell::server::schema

#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "protocol/tool.hpp"
#include "server/tools/per_call/schema/pattern.hpp"

namespace sandcell::server::schema {

using protocol::Json;

// The least and the most of a string's characters, an array's items or an object's members.
struct Count {
  std::size_t least = 0;
  std::optional<std::size_t> most;
};

struct Bound {
  Json limit;
  bool upper = false;
  bool exclusive = false;
};

// One schema or subschema. Whatever is empty or null asks nothing.
struct Rule {
  bool never = false;  // The schema `false`.
  std::vector<std::string> types;
  std::vector<Json> choices;  // The list of `enum`, and `const` as a list of one.

  std::vector<Bound> bounds;
  std::optional<Json> multiple_of;

  Count characters;
  std::optional<Pattern> pattern;

  Count items;
  std::vector<const Rule*> first_items;
  const Rule* other_items = nullptr;
  bool unique_items = false;

  Count members;
  std::vector<std::string> required;
  std::map<std::string, const Rule*> properties;
  const Rule* other_properties = nullptr;
  const Rule* property_names = nullptr;

  std::vector<const Rule*> all_of;  // With the target of $ref.
  std::vector<const Rule*> any_of;
  std::vector<const Rule*> one_of;
  const Rule* none_of = nullptr;
  const Rule* condition = nullptr;
  const Rule* if_met = nullptr;
  const Rule* if_unmet = nullptr;
};

// Rules point at each other, so they stay where they were made.
struct Rules {
  std::map<std::string, Rule> by_place;  // A JSON Pointer; the root's is "#".
};

// Both throw std::invalid_argument, as Schema describes.
void compile(const Json& document, Rules& rules);
void check(const Json& arguments, const Rule& rule);

}  // namespace sandcell::server::schema

#include "policy/config/type.hpp"

#include <algorithm>
#include <utility>

#include "policy/config/values.hpp"
#include "policy/config/wording.hpp"

namespace sandcell::policy {
namespace {

using Kind = Type::Kind;

bool has_shape(const Type& type, const Node& value) {
  switch (type.kind) {
    case Kind::null:
      return value.is(Node::Kind::null);
    case Kind::boolean:
      return value.is_scalar() && parse_boolean(value.text);
    case Kind::integer:
    case Kind::number:
      return value.is_scalar() && parse_number(value.text);
    case Kind::word:
      return value.is_scalar() && std::ranges::count(type.words, value.text) > 0;
    case Kind::text:
      return value.is_scalar();
    case Kind::list:
      return value.is(Node::Kind::list) || type.parts.front().match(value);
    default:
      return value.is(Node::Kind::mapping);
  }
}

std::vector<std::string> forms_of(const Type& type, const std::string& quote) {
  const auto literal = [&](const std::string& word) { return quote + word + quote; };
  const std::string range =
      " from " + format_number(type.least) + " to " + format_number(type.most);
  std::vector<std::string> forms;
  if (!type.noun.empty()) return {type.noun};
  switch (type.kind) {
    case Kind::null:
      return {literal("null")};
    case Kind::boolean:
      return {literal("true"), literal("false")};
    case Kind::integer:
      return {"a whole number" + range};
    case Kind::number:
      return {"a number" + range};
    case Kind::list:
      return {"a list (each " + type.parts.front().describe(quote) + ")"};
    case Kind::word:
      for (const std::string& word : type.words) forms.push_back(literal(word));
      return forms;
    case Kind::either:
      for (const Type& part : type.parts) {
        for (std::string& form : forms_of(part, quote)) forms.push_back(std::move(form));
      }
      return forms;
    default:
      return {"a mapping"};
  }
}

}  // namespace

const Key* Type::key(std::string_view name) const {
  const auto found = std::ranges::find(keys, name, &Key::name);
  return found == keys.end() ? nullptr : &*found;
}

const Type& Type::part_for(const Node& child) const {
  return kind == Kind::record ? key(child.key)->type : parts.back();
}

const Type* Type::match(const Node& value) const {
  if (kind != Kind::either) return has_shape(*this, value) ? this : nullptr;
  for (const Type& part : parts) {
    if (const Type* found = part.match(value)) return found;
  }
  return nullptr;
}

std::string Type::describe(const std::string& quote) const {
  return one_of(forms_of(*this, quote));
}

std::string name_of(const std::string& parent, const Node& child) {
  return parent.empty() || child.key.empty() ? parent + child.key : parent + "." + child.key;
}

namespace types {

Type boolean() { return {.kind = Kind::boolean}; }
Type integer(double least, double most) {
  return {.kind = Kind::integer, .least = least, .most = most};
}
Type number(double least, double most) {
  return {.kind = Kind::number, .least = least, .most = most};
}
Type word(std::vector<std::string> words) {
  return {.kind = Kind::word, .words = std::move(words)};
}
Type path() { return text("a path", check_path); }
Type list(Type item) { return {.kind = Kind::list, .parts = {std::move(item)}}; }
Type record(std::vector<Key> keys) { return {.kind = Kind::record, .keys = std::move(keys)}; }
Type any_mapping() { return {.kind = Kind::any}; }
Type or_null(Type type) { return either({std::move(type), {.kind = Kind::null}}); }

Type text(std::string noun, Type::TextCheck check) {
  return {.kind = Kind::text, .noun = std::move(noun), .check = check};
}

Type dictionary(Type name, Type value) {
  return {.kind = Kind::dictionary, .parts = {std::move(name), std::move(value)}};
}

Type either(std::vector<Type> alternatives) {
  return {.kind = Kind::either, .parts = std::move(alternatives)};
}

Type with_rule(Type::Rule rule, Type type) {
  type.rule = rule;
  return type;
}

Type named(std::string noun, Type type) {
  type.noun = std::move(noun);
  return type;
}

Type without_defaults(Type type) {
  for (Type& part : type.parts) part = without_defaults(std::move(part));
  for (Key& key : type.keys) {
    key.type = without_defaults(std::move(key.type));
    if (key.has_default()) key.fallback = Key::unset;
  }
  return type;
}

}  // namespace types
}  // namespace sandcell::policy

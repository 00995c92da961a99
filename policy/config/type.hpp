#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "policy/config/node.hpp"

// The vocabulary in which keys.cpp describes the settings.
namespace sandcell::policy {

struct Key;

struct Type {
  enum class Kind {
    null,
    boolean,
    integer,
    number,
    word,
    text,
    list,
    record,
    dictionary,
    either,
    any
  };
  using TextCheck = void (*)(const std::string& text);  // Throws std::invalid_argument.
  using Rule = void (*)(const Node& value, const std::string& name);  // Throws ConfigError.

  Kind kind = Kind::any;
  std::string noun;  // Such as "a path". A record that has one is documented in another place.
  std::vector<std::string> words;
  double least = 0;
  double most = 0;
  TextCheck check = nullptr;
  std::vector<Type> parts;  // A list's item; a dictionary's name and value; the alternatives.
  std::vector<Key> keys;    // Of a record.
  Rule rule = nullptr;      // About the value as a whole, once the layers are merged.

  const Key* key(std::string_view name) const;

  // The type of an item or entry of a value that conforms to this type.
  const Type& part_for(const Node& child) const;

  // The alternative, or this type itself, whose shape the value has. nullptr if there is none.
  const Type* match(const Node& value) const;

  // As in "true or false". Each literal is put between two `quote`.
  std::string describe(const std::string& quote = "") const;
};

struct Key {
  std::string name;
  Type type;
  const char* fallback;  // The default, as YAML; or `unset`, or `required`.
  const char* help;

  static constexpr const char* unset = nullptr;  // Being there at all means something.
  static constexpr const char* required = "";

  bool is_required() const { return fallback && *fallback == '\0'; }
  bool has_default() const { return fallback && *fallback != '\0'; }
};

// "sandbox" and "profile" make "sandbox.profile". A list's items go by the name of the list.
std::string name_of(const std::string& parent, const Node& child);

namespace types {

Type boolean();
Type integer(double least, double most);
Type number(double least, double most);
Type word(std::vector<std::string> words);
Type text(std::string noun = "text", Type::TextCheck check = nullptr);
Type path();
Type list(Type item);
Type record(std::vector<Key> keys);
Type dictionary(Type name, Type value);
Type any_mapping();
Type either(std::vector<Type> alternatives);

// Elsewhere null restores the default. Here it is a value of its own.
Type or_null(Type type);
Type with_rule(Type::Rule rule, Type type);
Type named(std::string noun, Type type);

// For settings that adjust something with defaults of its own, so that all that is written counts.
Type without_defaults(Type type);

}  // namespace types
}  // namespace sandcell::policy

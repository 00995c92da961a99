#include <cmath>
#include <utility>

#include "policy/config/validate.hpp"
#include "policy/config/values.hpp"
#include "policy/config/wording.hpp"

namespace sandcell::policy {
namespace {

using Kind = Type::Kind;

std::vector<std::string> words_in(const Type& type) {
  std::vector<std::string> words = type.words;
  if (type.kind == Kind::boolean) return {"true", "false"};
  if (type.kind == Kind::dictionary) return {};
  for (const Type& part : type.parts) {
    for (std::string& word : words_in(part)) words.push_back(std::move(word));
  }
  return words;
}

bool takes_a_path(const Type& type) {
  const Type* alternative = type.match(text_node("~", ""));
  if (!alternative) return false;
  return alternative->kind == Kind::list ? takes_a_path(alternative->parts.front())
                                         : alternative->check == check_path;
}

std::string as_found(const Node& value) {
  if (value.is_scalar()) return in_quotes(value.text);
  return value.is(Node::Kind::null) ? "null" : value.is(Node::Kind::list) ? "a list" : "a mapping";
}

[[noreturn]] void refuse_value(const Node& value, const Type& type, const std::string& name) {
  std::string problem = (name.empty() ? "the settings" : name) + " must be " + type.describe() +
                        ", not " + as_found(value) + ".";
  if (const auto word = nearest(value.text, words_in(type))) {
    problem += did_you_mean(*word);
  } else if (type.match(text_node("text", "")) && !value.is(Node::Kind::null)) {
    problem += " If you meant text, put it in quotes.";
  } else if (name.empty()) {
    problem += " Write \"key: value\" lines, or end a TOML file's name in .toml.";
  }
  throw ConfigError(value.source, problem);
}

// Where a key of this name belongs, for one that is indented too little. The shallowest wins.
std::optional<std::string> place_beneath(const Type& type, const std::string& wanted) {
  if (type.key(wanted)) return wanted;
  std::optional<std::string> best;
  const auto consider = [&](const std::string& prefix, const Type& inner) {
    const auto place = inner.noun.empty() ? place_beneath(inner, wanted) : std::nullopt;
    if (place && (!best || prefix.size() + place->size() < best->size())) best = prefix + *place;
  };
  for (const Key& key : type.keys) consider(key.name + ".", key.type);
  if (type.kind == Kind::either) {
    for (const Type& part : type.parts) consider("", part);
  }
  return best;
}

std::string advice_for_key(const std::string& typed, const Type& record) {
  std::vector<std::string> known = record.words;
  for (const Key& key : record.keys) known.push_back(key.name);
  if (record.key(typed.substr(0, typed.find('.')))) {
    return " Only a flag takes a dotted key. Here, nest one mapping in another.";
  }
  if (const auto place = place_beneath(record, typed)) return did_you_mean(*place);
  if (const auto spelling = nearest(typed, known)) return did_you_mean(*spelling);
  return " Use " + one_of(known) + ".";
}

[[noreturn]] void refuse_key(const Node& entry, const Type& record, const std::string& name) {
  throw ConfigError(entry.source, "unknown key " + in_quotes(entry.key) +
                                      (name.empty() ? "" : " in " + name) + "." +
                                      advice_for_key(entry.key, record));
}

void check_text(const std::string& text, const Type& type, const std::string& source,
                const std::string& name) {
  try {
    if (text.find('\0') != std::string::npos) throw std::invalid_argument("remove the NUL");
    if (type.check) type.check(text);
  } catch (const std::invalid_argument& error) {
    const std::string advice = error.what();
    throw ConfigError(source, in_quotes(text) + " in " + name + " is not " + type.noun + ": " +
                                  advice + (advice.ends_with('.') ? "" : "."));
  }
}

void conform_number(Node& value, const Type& type, const std::string& name) {
  const double number = parse_number(value.text).value();
  const bool fractional = type.kind == Kind::integer && std::trunc(number) != number;
  if (fractional || number < type.least || number > type.most) refuse_value(value, type, name);
  value.kind = Node::Kind::number;
  value.text = format_number(number);
}

void conform_list(Node& value, const Type& type, const std::string& name) {
  if (!value.is(Node::Kind::list)) {
    Node list{
        .kind = Node::Kind::list, .key = std::exchange(value.key, ""), .source = value.source};
    list.children.push_back(std::move(value));
    value = std::move(list);
  }
  for (Node& item : value.children) conform(item, type.parts.front(), name);
}

void conform_entries(Node& mapping, const Type& type, const std::string& name) {
  for (Node& entry : mapping.children) {
    if (type.kind == Kind::record) {
      if (!type.key(entry.key)) refuse_key(entry, type, name);
    } else {
      const Type& names = type.parts.front();
      if (!names.match(text_node(entry.key, ""))) refuse_key(entry, names, name);
      check_text(entry.key, names, entry.source, name);
    }
    conform(entry, type.part_for(entry), name_of(name, entry));
  }
}

}  // namespace

void conform(Node& value, const Type& type, const std::string& name) {
  if (value.is(Node::Kind::null)) {
    // Read as null, `deny: ~` would silently deny nothing.
    if (value.text == "~" && takes_a_path(type)) {
      throw ConfigError(value.source, "a bare ~ in " + name + " is YAML's null. " +
                                          "Write \"~\" in quotes for the home directory, or null.");
    }
    if (!value.key.empty()) return;
  }
  const Type* chosen = type.match(value);
  if (!chosen) refuse_value(value, type, name);
  switch (chosen->kind) {
    case Kind::boolean:
      value.kind = Node::Kind::boolean;
      value.text = parse_boolean(value.text).value() ? "true" : "false";
      return;
    case Kind::integer:
    case Kind::number:
      return conform_number(value, *chosen, name);
    case Kind::word:
    case Kind::text:
      value.kind = Node::Kind::text;
      return check_text(value.text, *chosen, value.source, name);
    case Kind::list:
      return conform_list(value, *chosen, name);
    case Kind::record:
    case Kind::dictionary:
      return conform_entries(value, *chosen, name);
    default:
      return;
  }
}

}  // namespace sandcell::policy

#include <utility>

#include "policy/config/describe.hpp"
#include "policy/config/emit.hpp"
#include "policy/config/keys.hpp"
#include "policy/config/parse.hpp"
#include "policy/config/values.hpp"

namespace sandcell::policy {
namespace {

using Kind = Type::Kind;

Node string(const std::string& text) { return text_node(text, ""); }
Node array(std::vector<Node> items) {
  return {.kind = Node::Kind::list, .children = std::move(items)};
}
Node of_type(const std::string& name) { return nest("type", string(name)); }

Node schema_of(const Type& type);

// Flattens choices within choices, which editors show badly.
Node any_of(const std::vector<Node>& schemas) {
  std::vector<Node> choices;
  for (const Node& schema : schemas) {
    const Node* inner = schema.child("anyOf");
    for (const Node& choice : inner ? inner->children : std::vector{schema})
      choices.push_back(choice);
  }
  return nest("anyOf", array(std::move(choices)));
}

// Any entry may be null, which clears what a lower layer set.
Node entry_schema(const Type& type) {
  return type.match(Node{}) ? schema_of(type) : any_of({schema_of(type), of_type("null")});
}

Node key_schema(const Key& key) {
  Node schema = entry_schema(key.type);
  schema.set("description", string(key.help));
  if (key.has_default()) schema.set("default", parse_built_in(key.fallback));
  return schema;
}

// No key is required, since another layer may supply it.
Node record_schema(const Type& type) {
  Node schema = parse_built_in("{type: object, additionalProperties: false, properties: {}}");
  for (const Key& key : type.keys) schema.child("properties")->set(key.name, key_schema(key));
  return schema;
}

Node dictionary_schema(const Type& type) {
  Node schema = of_type("object");
  const Type& names = type.parts.front();
  if (names.kind == Kind::word) schema.set("propertyNames", schema_of(names));
  schema.set("additionalProperties", entry_schema(type.parts.back()));
  return schema;
}

Node number_schema(const Type& type) {
  Node schema = of_type(type.kind == Kind::integer ? "integer" : "number");
  schema.set("minimum", parse_built_in(format_number(type.least)));
  schema.set("maximum", parse_built_in(format_number(type.most)));
  return schema;
}

Node list_schema(const Type& type) {
  Node schema = of_type("array");
  const Node item = schema_of(type.parts.front());
  schema.set("items", item);
  return any_of({schema, item});
}

Node schema_of(const Type& type) {
  std::vector<Node> choices;
  switch (type.kind) {
    case Kind::null:
      return of_type("null");
    case Kind::boolean:
      return of_type("boolean");
    case Kind::integer:
    case Kind::number:
      return number_schema(type);
    case Kind::text:
      return parse_built_in("{type: [string, number, boolean]}");
    case Kind::list:
      return list_schema(type);
    case Kind::record:
      return record_schema(type);
    case Kind::dictionary:
      return dictionary_schema(type);
    case Kind::word:
      for (const std::string& word : type.words) choices.push_back(string(word));
      return nest("enum", array(std::move(choices)));
    case Kind::either:
      for (const Type& part : type.parts) choices.push_back(schema_of(part));
      return any_of(choices);
    default:
      return of_type("object");
  }
}

}  // namespace

std::string settings_schema() {
  Node schema = nest("$schema", string("http://json-schema.org/draft-07/schema#"));
  schema.set("title", string("sandcell settings"));
  merge(schema, schema_of(settings_type()));
  schema.child("properties")->set("$schema", of_type("string"));
  return to_json(schema);
}

}  // namespace sandcell::policy

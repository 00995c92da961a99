#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <set>
#include <span>
#include <sstream>
#include <unordered_map>
#include <utility>

#include "policy/config/parse.hpp"
#include "policy/config/wording.hpp"

namespace sandcell::policy {
namespace {

using Kind = Node::Kind;

// yaml-cpp answers some stray punctuation with empty documents without end.
constexpr int max_documents = 8;

// One value as written. Aliases stay as references until they have been paid for.
struct Item {
  Kind kind;
  std::string text;
  std::size_t line;
  bool plain = false;
  std::vector<std::size_t> children;  // Indices of items. In a mapping, keys and values alternate.
};

Kind kind_of_plain(const std::string& text) {
  for (const char* word : {"true", "True", "TRUE", "false", "False", "FALSE"}) {
    if (text == word) return Kind::boolean;
  }
  const bool numeric = text.find_first_not_of("0123456789+-.eE") == std::string::npos;
  return numeric && is_json(text) ? Kind::number : Kind::text;
}

// Text from a web page can look like syntax and be none. A deny rule would then name another path.
void check_lookalikes(const std::string& plain, const std::string& source) {
  const std::string padded = " " + plain + " ";
  for (const char* misplaced : {" \u00A0", "\u00A0 ", ":\u00A0", "-\u00A0"}) {
    if (padded.find(misplaced) == std::string::npos) continue;
    throw ConfigError(source,
                      "replace the no-break space in " + in_quotes(plain) + " with a space.");
  }
  if (plain.starts_with("\u201C") || plain.starts_with("\u2018")) {
    throw ConfigError(source,
                      "replace the curly quotes in " + in_quotes(plain) + " with straight ones.");
  }
}

class Recorder : public YAML::EventHandler {
 public:
  explicit Recorder(const Document& document) : document_(document) {}

  std::vector<Item> items;  // The first is the root.

  void OnDocumentStart(const YAML::Mark& /*mark*/) override { items.clear(); }
  void OnDocumentEnd() override { anchors_.clear(); }

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto position = static_cast<std::size_t>(mark.pos);
    const bool tilde = position < document_.text().size() && document_.text()[position] == '~';
    add({Kind::null, tilde ? "~" : "", line_of(mark)}, anchor);
  }

  void OnAlias(const YAML::Mark& /*mark*/, YAML::anchor_t anchor) override {
    items.at(open_.back()).children.push_back(anchors_.at(anchor));
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    check_tag(tag, mark);
    if (!is_utf8(text)) throw ConfigError(source(mark), "this is not UTF-8. Save it as UTF-8.");
    const bool plain = tag == "?";
    if (plain) check_lookalikes(text, source(mark));
    add({plain ? kind_of_plain(text) : Kind::text, text, line_of(mark), plain}, anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Kind::list, mark, tag, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Kind::mapping, mark, tag, anchor);
  }
  void OnSequenceEnd() override { open_.pop_back(); }
  void OnMapEnd() override { open_.pop_back(); }

 private:
  static std::size_t line_of(const YAML::Mark& mark) {
    return static_cast<std::size_t>(mark.line) + 1;
  }
  std::string source(const YAML::Mark& mark) const { return document_.source(line_of(mark)); }

  // Ignoring one, such as !include or !env, would change what the author meant.
  void check_tag(const std::string& tag, const YAML::Mark& mark) const {
    for (const char* known :
         {"?", "!", "tag:yaml.org,2002:str", "tag:yaml.org,2002:int", "tag:yaml.org,2002:float",
          "tag:yaml.org,2002:bool", "tag:yaml.org,2002:seq", "tag:yaml.org,2002:map"}) {
      if (tag == known) return;
    }
    throw ConfigError(source(mark), "unknown YAML tag " + in_quotes(tag) +
                                        ". Put text that starts with ! in quotes.");
  }

  void add(Item item, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = items.size();
    if (!open_.empty()) items[open_.back()].children.push_back(items.size());
    items.push_back(std::move(item));
  }

  void open(Kind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
    check_tag(tag, mark);
    add({kind, "", line_of(mark)}, anchor);
    open_.push_back(items.size() - 1);
    check_depth(open_.size(), source(mark));
  }

  const Document& document_;
  std::vector<std::size_t> open_;
  std::unordered_map<YAML::anchor_t, std::size_t> anchors_;
};

// Expands aliases and merge keys, within the limits on size and depth.
class Expander {
 public:
  Expander(const Document& document, const std::vector<Item>& items)
      : document_(document), items_(items) {}

  Node expand(const Item& item, std::size_t depth) {
    Node node{.kind = item.kind, .text = item.text, .source = document_.source(item.line)};
    pay_for(item);
    if (node.is(Kind::list) || node.is(Kind::mapping)) check_depth(depth, node.source);
    if (node.is(Kind::mapping)) {
      add_entries(node, item, depth);
    } else {
      for (const std::size_t i : item.children)
        node.children.push_back(expand(items_[i], depth + 1));
    }
    return node;
  }

 private:
  void pay_for(const Item& item) {
    bytes_ += std::max<std::size_t>(item.text.size(), 1) + 1;
    if (bytes_ <= max_config_bytes) return;
    throw ConfigError(document_.source(item.line),
                      "larger than the limit of 1 MiB once its aliases are expanded.");
  }

  void add_entries(Node& mapping, const Item& item, std::size_t depth) {
    std::vector<Node> bases;
    for (std::size_t i = 0; i + 1 < item.children.size(); i += 2) {
      const Item& key = items_[item.children[i]];
      pay_for(key);
      Node value = expand(items_[item.children[i + 1]], depth + 1);
      value.key = key.text;
      value.source = document_.source(key.line);
      if (key.kind == Kind::null || key.kind == Kind::list || key.kind == Kind::mapping) {
        throw ConfigError(value.source, "a key must be text. Put it in quotes.");
      }
      (key.plain && key.text == "<<" ? bases : mapping.children).push_back(std::move(value));
    }
    check_keys(mapping);
    if (!bases.empty()) inherit(mapping, bases);
  }

  // The mapping's own keys win, and then those of the earlier bases.
  static void inherit(Node& mapping, std::vector<Node>& bases) {
    std::set<std::string> taken;
    for (const Node& entry : mapping.children) taken.insert(entry.key);
    for (Node& value : bases) {
      for (Node& base : value.is(Kind::list) ? std::span(value.children) : std::span(&value, 1)) {
        if (!base.is(Kind::mapping)) throw ConfigError(value.source, "<< takes only mappings.");
        for (Node& entry : base.children) {
          if (taken.insert(entry.key).second) mapping.children.push_back(std::move(entry));
        }
      }
    }
  }

  const Document& document_;
  const std::vector<Item>& items_;
  std::size_t bytes_ = 0;
};

std::vector<Item> record_only_document(const Document& document) {
  // Without an end marker, yaml-cpp lets an unclosed quote swallow the rest of the file.
  const std::string& text = document.text();
  std::istringstream stream(text + (text.ends_with('\n') ? "...\n" : "\n...\n"));
  YAML::Parser parser(stream);
  Recorder recorder(document);
  std::vector<Item> items;
  for (int count = 1; parser.HandleNextDocument(recorder); ++count) {
    const Item& root = recorder.items.front();
    if (count > max_documents || (root.kind != Kind::null && !items.empty())) {
      throw ConfigError(document.source(root.line),
                        "invalid YAML: expected one document. Check the indentation, and look "
                        "for stray punctuation or a second ---.");
    }
    if (root.kind != Kind::null) items = std::move(recorder.items);
  }
  return items;
}

ConfigError explained(const YAML::Exception& error, const Document& document) {
  const std::string& text = document.text();
  const auto lines = std::ranges::count(text, '\n') + (text.ends_with('\n') ? 0 : 1);
  const auto line = std::clamp<std::ptrdiff_t>(error.mark.line + 1, 1, lines);
  std::string problem = error.msg;
  if (problem == YAML::ErrorMsg::DOC_IN_SCALAR) {
    problem = "a quote is never closed";
  } else if (problem.starts_with(YAML::ErrorMsg::UNKNOWN_ANCHOR)) {
    problem = "an alias has no anchor. Put text that starts with * in quotes";
  } else if (text.starts_with('\t') || text.find("\n\t") != std::string::npos) {
    problem += ". Indent with spaces, not tabs";
  } else if (problem == YAML::ErrorMsg::MAP_VALUE || problem == YAML::ErrorMsg::END_OF_MAP) {
    problem += ". Check the indentation, and put text that holds \": \" in quotes";
  }
  return {document.source(static_cast<std::size_t>(line)), "invalid YAML: " + problem + "."};
}

}  // namespace

Node parse_yaml(const Document& document) {
  try {
    const std::vector<Item> items = record_only_document(document);
    if (items.empty())
      return {.text = document.text() == "~" ? "~" : "", .source = document.source(1)};
    return Expander(document, items).expand(items.front(), 1);
  } catch (const YAML::Exception& error) {
    throw explained(error, document);
  }
}

}  // namespace sandcell::policy

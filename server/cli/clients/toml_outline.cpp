#include "server/cli/clients/toml_outline.hpp"

#include <algorithm>

#include "server/cli/clients/syntax.hpp"

namespace sandcell::server::clients {
namespace {

class Scanner {
 public:
  explicit Scanner(const std::string& text) : text_(text), at_(start_of(text)) {}

  std::vector<TomlItem> document() {
    KeyPath table;
    for (skip_blanks(); at_ < text_.size(); skip_blanks()) {
      if (peek() == '[') {
        table = header();
      } else {
        pair(table, TomlItem::Kind::pair);
      }
    }
    return items_;
  }

 private:
  char peek() const { return text_.at(at_); }
  bool at_one_of(std::string_view characters) const {
    return characters.find(peek()) != std::string_view::npos;
  }
  void skip_to(const char* characters) {
    at_ = std::min(text_.find_first_of(characters, at_), text_.size());
  }

  // Comments too.
  void skip_blanks() {
    while (at_ < text_.size() && at_one_of(" \t\r\n#")) {
      if (text_[at_++] == '#') skip_to("\n");
    }
  }

  void skip_string() {
    const char quote = peek();
    const std::string triple(3, quote);
    const std::string delimiter =
        text_.compare(at_, 3, triple) == 0 ? triple : std::string(1, quote);
    at_ += delimiter.size();
    while (text_.compare(at_, delimiter.size(), delimiter) != 0) {
      at_ += peek() == '\\' && quote == '"' ? 2 : 1;
    }
    // A multi-line string may end in quotes of its own.
    at_ = std::min(text_.find_first_not_of(quote, at_), text_.size());
  }

  // The parser knows how keys are quoted and escaped.
  KeyPath key(KeyPath path) {
    const std::size_t begin = at_;
    for (skip_to("=]\"'"); at_one_of("\"'"); skip_to("=]\"'")) skip_string();
    const Json tree = toml_syntax.parse(text_.substr(begin, at_ - begin) + "=0");
    for (const Json* node = &tree; node->is_object(); node = &node->front()) {
      path.push_back(node->begin().key());
    }
    return path;
  }

  KeyPath header() {
    const std::size_t begin = at_;
    at_ = text_.find_first_not_of('[', at_);
    const std::size_t brackets = at_ - begin;
    KeyPath path = key({});
    at_ += brackets;
    items_.push_back({TomlItem::Kind::header, path, path.size(), begin, begin, at_});
    return path;
  }

  void pair(const KeyPath& table, TomlItem::Kind kind) {
    const std::size_t begin = at_;
    const KeyPath path = key(table);
    ++at_;
    skip_blanks();
    const std::size_t index = items_.size();
    items_.push_back({kind, path, table.size(), begin, at_});
    const std::size_t contents = value(path);
    items_[index].contents = contents;
    items_[index].end = at_;
  }

  // Returns TomlItem::contents.
  std::size_t value(const KeyPath& path) {
    if (at_one_of("[{")) return collection(path);
    if (at_one_of("\"'")) {
      skip_string();
    } else {
      skip_to(",]}#\r\n");
      at_ = text_.find_last_not_of(" \t", at_ - 1) + 1;
    }
    return at_;
  }

  std::size_t collection(KeyPath path) {
    const bool is_table = text_[at_++] == '{';
    if (!is_table) path.emplace_back("[]");  // Keeps the tables in a list off any real path.
    std::size_t contents = at_;
    for (skip_blanks(); !at_one_of("]}"); skip_blanks()) {
      if (peek() == ',') {
        ++at_;
      } else if (is_table) {
        pair(path, TomlItem::Kind::inline_pair);
      } else {
        value(path);
      }
      contents = at_;
    }
    ++at_;
    return contents;
  }

  const std::string& text_;
  std::size_t at_;
  std::vector<TomlItem> items_;
};

}  // namespace

std::vector<TomlItem> outline_toml(const std::string& text) { return Scanner(text).document(); }

}  // namespace sandcell::server::clients

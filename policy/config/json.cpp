#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

#include "policy/config/parse.hpp"

namespace sandcell::policy {
namespace {

using Json = nlohmann::json;
using Kind = Node::Kind;

// Reads events, since a finished Json has lost its line numbers and its duplicate keys.
class Reader : public Json::json_sax_t {
 public:
  explicit Reader(const Document& document) : document_(document), stream_(document.text()) {}

  Node read() {
    Json::sax_parse(stream_, this, Json::input_format_t::json, /*strict=*/true,
                    /*ignore_comments=*/true);
    return std::move(open_.front().children.front());
  }

  bool null() override { return add(Kind::null, ""); }
  bool boolean(bool value) override { return add(Kind::boolean, value ? "true" : "false"); }
  bool number_integer(std::int64_t n) override { return add(Kind::number, std::to_string(n)); }
  bool number_unsigned(std::uint64_t n) override { return add(Kind::number, std::to_string(n)); }
  bool number_float(double /*n*/, const std::string& text) override {
    return add(Kind::number, text);
  }
  bool string(std::string& text) override { return add(Kind::text, text); }
  bool binary(Json::binary_t& /*bytes*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Kind::mapping); }
  bool start_array(std::size_t /*size*/) override { return open(Kind::list); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(std::string& name) override {
    next_ = {.key = name, .source = source()};
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string message = error.what();  // "[code] place: context - problem"
    const std::size_t dash = message.find(" - ");
    const std::size_t start = dash == std::string::npos ? message.find("] ") + 2 : dash + 3;
    throw ConfigError(source(), "invalid JSON: " + message.substr(start) + ".");
  }

 private:
  // Leaves out the last byte read, which after a number is already the next one.
  std::string source() {
    const std::string& text = document_.text();
    const std::size_t read = text.size() - static_cast<std::size_t>(stream_.rdbuf()->in_avail());
    for (; counted_ + 1 < read; ++counted_) line_ += text[counted_] == '\n' ? 1 : 0;
    return document_.source(line_);
  }

  Node make(Kind kind, const std::string& text) {
    Node node = open_.back().is(Kind::mapping) ? std::move(next_) : Node{.source = source()};
    node.kind = kind;
    node.text = text;
    return node;
  }

  bool add(Kind kind, const std::string& text) {
    open_.back().children.push_back(make(kind, text));
    return true;
  }

  bool open(Kind kind) {
    check_depth(open_.size(), source());
    open_.push_back(make(kind, ""));
    return true;
  }

  bool close() {
    Node node = std::move(open_.back());
    open_.pop_back();
    if (node.is(Kind::mapping)) check_keys(node);
    open_.back().children.push_back(std::move(node));
    return true;
  }

  const Document& document_;
  std::istringstream stream_;
  std::vector<Node> open_{Node{}};  // The first only holds the root.
  Node next_;
  std::size_t counted_ = 0;
  std::size_t line_ = 1;
};

}  // namespace

Node parse_json(const Document& document) {
  if (document.text().find_first_not_of(" \t\n") == std::string::npos) return {};
  return Reader(document).read();
}

bool is_json(std::string_view text) { return Json::accept(text); }

bool is_utf8(const std::string& text) {
  try {
    return !Json(text).dump().empty();
  } catch (const Json::type_error&) {
    return false;
  }
}

}  // namespace sandcell::policy

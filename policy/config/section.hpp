#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "policy/config/node.hpp"
#include "policy/config/values.hpp"
#include "policy/file_rules.hpp"

namespace sandcell::policy {

// A place in a valid tree, where there may be nothing. Reading from nothing changes nothing.
class Section {
 public:
  explicit Section(const Node* node, std::string name = "") : node_(node), name_(std::move(name)) {}

  Section operator[](const std::string& key) const {
    return Section(node_ ? node_->child(key) : nullptr, name_.empty() ? key : name_ + "." + key);
  }
  Section item(const Node& child) const { return Section(&child, name_); }

  explicit operator bool() const { return node_ != nullptr; }
  bool is(Node::Kind kind) const { return node_ && node_->is(kind); }
  std::string text() const { return node_ ? node_->text : ""; }
  double number() const { return parse_number(text()).value(); }
  Origin origin() const { return {name_, node_ ? node_->source : ""}; }
  std::span<const Node> children() const {
    return node_ ? node_->children : std::span<const Node>();
  }

  void read(bool& target) const {
    if (is(Node::Kind::boolean)) target = node_->is_true();
  }
  void read(std::size_t& target) const {
    if (is(Node::Kind::number)) target = static_cast<std::size_t>(number());
  }
  void read(std::string& target) const {
    if (is(Node::Kind::text)) target = text();
  }
  void read(std::optional<std::string>& target) const {
    if (is(Node::Kind::text)) target = text();
  }
  template <typename Enum>
  void read(Enum& target, std::initializer_list<std::pair<const char*, Enum>> words) const {
    for (const auto& [word, value] : words) {
      if (text() == word) target = value;
    }
  }

 private:
  const Node* node_;
  std::string name_;
};

}  // namespace sandcell::policy

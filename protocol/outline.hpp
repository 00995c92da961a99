#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/id.hpp"

namespace sandcell::protocol {

// Measures JSON text in constant memory, without parsing it. It also picks out the id, so that a
// request which we refuse to parse still gets an answer that its client can match.
class Outline {
 public:
  void feed(std::string_view bytes);

  std::size_t nesting() const { return deepest_; }
  std::size_t values() const { return values_; }  // An empty array or object counts twice.

  // The "id" of the outermost object, once that has closed.
  std::optional<Id> id() const;

 private:
  void scan_string(char byte);
  void scan_structure(char byte);
  void keep(char byte);
  void end_member();

  std::size_t depth_ = 0;
  std::size_t deepest_ = 0;
  std::size_t values_ = 1;
  bool in_string_ = false;
  bool escaped_ = false;
  std::string member_;  // The start of the outermost object's current member.
  std::string id_member_;
};

}  // namespace sandcell::protocol

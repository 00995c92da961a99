#pragma once

#include <memory>
#include <string>

namespace sandcell::server::schema {

// An ECMAScript regular expression that is matched in linear time, and in a stack that does not
// grow with the text. Both pattern and text are UTF-8.
class Pattern {
 public:
  // Throws std::invalid_argument if it is malformed or would need backtracking.
  explicit Pattern(std::string source);

  const std::string& source() const { return source_; }
  bool is_found_in(const std::string& text) const;

 private:
  struct Automaton;
  std::string source_;
  std::shared_ptr<const Automaton> automaton_;
};

}  // namespace sandcell::server::schema

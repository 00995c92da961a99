#pragma once

#include <deque>
#include <functional>
#include <string>
#include <string_view>

namespace sandcell::server {

// The last few lines of a launcher's stderr, which is where it says why it ended.
class LastWords {
 public:
  // `on_line` hears every line, cut to a bounded length.
  explicit LastWords(std::function<void(const std::string&)> on_line)
      : on_line_(std::move(on_line)) {}

  void add(std::string_view bytes);
  void forget() { lines_.clear(); }

  // Such as ": first; second". Empty if nothing was said.
  std::string clause() const;

 private:
  std::function<void(const std::string&)> on_line_;
  std::deque<std::string> lines_;
  std::string unfinished_;
};

}  // namespace sandcell::server

#pragma once

#include <deque>
#include <string>
#include <string_view>

namespace sandcell::runner {

// The end of a resolver's output, which is where installers say what went wrong.
class InstallLog {
 public:
  void add(std::string_view text);

  std::string last_line() const;
  std::string tail() const;

 private:
  void end_line();

  std::deque<std::string> lines_;
  std::string open_line_;
  bool is_cut_ = false;  // The open line.
};

}  // namespace sandcell::runner

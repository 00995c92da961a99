#pragma once

#include <iosfwd>
#include <string>
#include <string_view>

namespace sandcell::server {

// Prints each finding as it is made. A finding is escaped, since it may quote a project's files.
class Report {
 public:
  explicit Report(std::ostream& out) : out_(out) {}

  void ok(std::string_view subject, std::string_view finding);
  void note(std::string_view subject, std::string_view finding);

  // `fix` is printed as it is, and may have several lines. Leave it out if the finding has it.
  void fail(std::string_view subject, std::string_view finding, const std::string& fix = "");

  // Sums up, and gives the exit status.
  int finish();

 private:
  void line(std::string_view verdict, std::string_view subject, std::string_view finding);

  std::ostream& out_;
  int failures_ = 0;
};

}  // namespace sandcell::server

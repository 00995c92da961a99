#include "server/cli/doctor/report.hpp"

#include <iomanip>
#include <sstream>

#include "policy/printable.hpp"

namespace sandcell::server {
namespace {

// Backslashes stay, since parts of a finding may have been escaped already.
std::string escaped(std::string_view text) {
  std::string result;
  for (std::size_t end = text.find('\\'); end != std::string_view::npos; end = text.find('\\')) {
    result.append(policy::printable(text.substr(0, end))) += '\\';
    text.remove_prefix(end + 1);
  }
  return result + policy::printable(text);
}

}  // namespace

void Report::ok(std::string_view subject, std::string_view finding) {
  line("ok", subject, finding);
}

void Report::note(std::string_view subject, std::string_view finding) {
  line("note", subject, finding);
}

void Report::fail(std::string_view subject, std::string_view finding, const std::string& fix) {
  ++failures_;
  line("FAIL", subject, finding);
  // Not indented, so that a here-document can be pasted.
  if (!fix.empty()) out_ << "\n" << fix << "\n\n" << std::flush;
}

int Report::finish() {
  if (failures_ == 0) {
    out_ << "\nsandcell is ready.\n";
    return 0;
  }
  out_ << "\n" << failures_ << (failures_ == 1 ? " check" : " checks") << " failed.\n";
  return 1;
}

void Report::line(std::string_view verdict, std::string_view subject, std::string_view finding) {
  out_ << std::left << std::setw(6) << verdict << std::setw(12) << subject << escaped(finding)
       << "\n"
       << std::flush;
}

}  // namespace sandcell::server

#include "runner/guest/r/cell.hpp"

#include "runner/guest/r/api.hpp"
#include "runner/guest/r/runtime.hpp"

namespace sandcell::guest::r {
namespace {

constexpr std::size_t longest_typed_line = 4000;  // R's buffer has 4,096 bytes.
constexpr std::size_t longest_typed_cell = std::size_t{16} * 1024;
constexpr std::string_view promise_line = ".sandcell_expression\n";  // See runner/r/console.R.
constexpr int parse_ok = 1;

// R's loop pauses at each semicolon too. Stopping there gives us a turn between any two
// expressions.
std::string_view line_at(std::string_view text, std::size_t start) {
  return text.substr(start, text.find_first_of(";\n", start) + 1 - start);
}

bool is_valid(Sexp code) {
  int status = 0;
  api.R_ParseVector(code, -1, &status, nil());
  return status == parse_ok;
}

}  // namespace

Cell::Cell(std::string_view frame_payload) {
  const std::string_view code = frame_payload.substr(frame_payload.find('\n') + 1);
  code_.reserve(code.size() + 1);
  for (const char byte : code) {
    if (byte == '\n' && code_.ends_with('\r')) code_.pop_back();  // R's parser refuses CRLF.
    code_.push_back(byte);
  }
  if (!code_.ends_with('\n')) code_.push_back('\n');
}

bool Cell::parse() {
  bool valid = false;
  const bool finished = contained([&] {
    Sexp code = api.Rf_protect(make_string({code_.data(), code_.size() - 1}));
    valid = is_valid(code);
    if (!valid) {
      call_runtime("report_syntax_error", code);
    } else if (!small_enough_to_type()) {
      promises_left_ = api.Rf_asInteger(call_runtime("queue_expressions", code));
      code_.clear();
    }
    api.Rf_unprotect(1);
  });
  return finished && valid;
}

bool Cell::type_next_line(std::span<char> buffer) {
  std::string_view line;
  if (promises_left_ > 0) {
    --promises_left_;
    call_runtime("promise_next_expression");
    line = promise_line;
  } else if (typed_ < code_.size()) {
    line = line_at(code_, typed_);
    typed_ += line.size();
  } else {
    return false;
  }
  buffer[line.copy(buffer.data(), buffer.size() - 1)] = '\0';
  return true;
}

bool Cell::small_enough_to_type() const {
  if (code_.size() > longest_typed_cell) return false;
  for (std::size_t start = 0; start < code_.size();) {
    const std::size_t length = line_at(code_, start).size();
    if (length > longest_typed_line) return false;
    start += length;
  }
  return true;
}

}  // namespace sandcell::guest::r

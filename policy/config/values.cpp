#include "policy/config/values.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <stdexcept>

#include "policy/config/wording.hpp"
#include "policy/network/host_pattern.hpp"
#include "policy/network/url_path.hpp"

namespace sandcell::policy {
namespace {

void require(bool holds, const char* advice) {
  if (!holds) throw std::invalid_argument(advice);
}

// Letters, digits and the given punctuation.
bool is_word(std::string_view text, std::string_view punctuation) {
  return !text.empty() && std::ranges::all_of(text, [&](char byte) {
    return std::isalnum(static_cast<unsigned char>(byte)) != 0 ||
           punctuation.find(byte) != std::string_view::npos;
  });
}

bool has_control_character(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char byte) { return std::iscntrl(byte) != 0; });
}

std::optional<double> bytes_in(std::string_view unit) {
  if (unit.empty() || unit == "b") return 1;
  const std::size_t index = std::string_view("kmgt").find(unit.front());
  const std::string_view rest = unit.substr(1);
  if (index == std::string_view::npos) return std::nullopt;
  if (rest == "b") return std::pow(1000, index + 1);
  if (rest.empty() || rest == "i" || rest == "ib") return std::pow(1024, index + 1);
  return std::nullopt;
}

}  // namespace

std::optional<bool> parse_boolean(std::string_view text) {
  const std::string word = lower_case(text);
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  return std::nullopt;
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, number);
  if (error != std::errc() || end != last || !std::isfinite(number)) return std::nullopt;
  return number + 0.0;  // Turns -0 into 0.
}

std::string format_number(double number) {
  std::array<char, 400> digits{};  // Enough for any double without an exponent.
  const auto result =
      std::to_chars(digits.data(), digits.data() + digits.size(), number, std::chars_format::fixed);
  return {digits.data(), result.ptr};
}

std::uint64_t parse_size(const std::string& text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::size_t blanks = std::min(text.find_first_not_of(' ', digits), text.size());
  const auto count = parse_number(text.substr(0, digits));
  const auto unit = bytes_in(lower_case(text.substr(blanks)));
  require(count && unit, "write a number and a unit, such as 512MiB or 2G");
  const double bytes = count.value_or(0) * unit.value_or(0);
  require(bytes >= 1024, "that is under 1KiB. Give a unit, as in 512MiB or 2G");
  require(bytes <= 0x1p60, "that is more than any machine has");
  return static_cast<std::uint64_t>(bytes);
}

void check_size(const std::string& text) { parse_size(text); }

void check_path(const std::string& text) { require(!text.empty(), "use \".\" for this directory"); }

// A bare word is more likely a slip for one of the setting's own.
void check_cache_directory(const std::string& text) {
  check_path(text);
  if (text.find('/') != std::string::npos || text.starts_with('.')) return;
  throw std::invalid_argument("write automatic, console, host, or a path such as ./" + text);
}

void check_socket_path(const std::string& text) {
  require(text.starts_with('/') || text.starts_with("~/"),
          "start it with / or ~/, or replace the whole list with dangerously_allow_all");
}

void check_device(const std::string& text) {
  require(text == "gpu" || text.starts_with('/'), "write gpu, or a path such as /dev/kvm");
}

void check_variable_name(const std::string& text) {
  require(!text.empty() && text.find('=') == std::string::npos && !has_control_character(text),
          "a name cannot be empty or hold \"=\"");
}

void check_identifier(const std::string& text) {
  require(is_word(text, "_-") && text.size() <= 64, "use up to 64 letters, digits, _ and -");
}

void check_tool_name(const std::string& text) {
  check_identifier(text);
  for (const char* taken : {"send", "shell", "python", "read_file", "write_file", "list_files"}) {
    require(text != taken, "a built-in tool has it, so choose another");
  }
}

void check_python_function(const std::string& text) {
  const std::size_t colon = text.find(':');
  require(colon != std::string::npos && is_word(text.substr(0, colon), "_.") &&
              is_word(text.substr(colon + 1), "_."),
          "write module:function");
}

void check_host(const std::string& text) { [[maybe_unused]] const HostPattern pattern(text); }

void check_http_method(const std::string& text) {
  require(is_word(text, "-"), "name one method in each entry, as in [GET, POST]");
}

std::string parse_path_pattern(const std::string& text) {
  require(text.starts_with('/') && text.find_first_of(" ?#") == std::string::npos &&
              !has_control_character(text),
          "start it with /, and leave out any query and spaces");
  std::string pattern = normalise_target(text).value_or("");
  require(!pattern.empty(),
          "servers read that path in different ways. Write it plainly, with %25 for %");
  require(pattern.size() <= Wildcard::longest, "use up to 255 characters, and * for the rest");
  return pattern;
}

void check_url_path(const std::string& text) { parse_path_pattern(text); }

void check_header_name(const std::string& text) {
  require(is_word(text, "!#$%&'*+-.^_`|~"), "give the name alone, as in Authorization");
  const std::string name = lower_case(text);
  for (const char* reserved : {"host", "content-length", "transfer-encoding", "connection", "te",
                               "trailer", "upgrade", "keep-alive", "proxy-connection"}) {
    require(name != reserved, "that header routes or frames the request. Choose another");
  }
}

void check_header_value(const std::string& text) {
  require(!has_control_character(text), "remove its line breaks and control characters");
}

}  // namespace sandcell::policy

#include "policy/requirements.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string_view>

#include "policy/config/wording.hpp"

namespace sandcell::policy {
namespace {

constexpr std::size_t max_entries = 256;
constexpr std::size_t max_length = 200;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool is_alphanumeric(char c) { return is_digit(c) || is_letter(c); }

// Each method takes what it names from the front of the text, and says whether it was there.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool at_end() const { return rest_.empty(); }

  bool symbol(std::string_view text) {
    skip_spaces();
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    skip_spaces();
    return true;
  }

  // A run of letters, digits and `others`.
  std::string_view word(std::string_view others) {
    const auto end = std::ranges::find_if_not(rest_, [&](char c) {
      return is_alphanumeric(c) || others.find(c) != std::string_view::npos;
    });
    const std::string_view run(rest_.begin(), end);
    rest_.remove_prefix(run.size());
    return run;
  }

  bool python_name() {
    const std::string_view name = word("._-");
    return !name.empty() && is_alphanumeric(name.front()) && is_alphanumeric(name.back());
  }

  bool extras() {
    while (python_name()) {
      if (!symbol(",")) return symbol("]");
    }
    return false;
  }

  bool python_version() {
    const std::string_view version = word(".*+!_-");
    return !version.empty() && is_digit(version.front());
  }

  // Such as ">=1.2, <2".
  bool specifiers() {
    constexpr std::array operators{"==", "~=", "!=", "<=", ">=", "<", ">"};
    const auto take = [this](const char* text) { return symbol(text); };
    while (std::ranges::any_of(operators, take) && python_version()) {
      if (!symbol(",")) return true;
    }
    return false;
  }

 private:
  void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size())); }

  std::string_view rest_;
};

// Installers take such a word for a file, even with no slash in it.
bool names_an_archive(std::string_view word) {
  constexpr std::array endings{".whl", ".zip", ".tar", ".gz",   ".tgz", ".bz2", ".tbz",
                               ".xz",  ".txz", ".lz",  ".lzma", ".tlz", ".zst", ".egg"};
  const std::string lower = lower_case(word);
  return std::ranges::any_of(endings, [&](const char* ending) { return lower.ends_with(ending); });
}

bool is_python_requirement(const std::string& text) {
  Scanner scanner(text);
  if (names_an_archive(Scanner(text).word("._-")) || names_an_archive(text)) return false;
  if (!scanner.python_name() || (scanner.symbol("[") && !scanner.extras())) return false;
  return scanner.at_end() || (scanner.specifiers() && scanner.at_end());
}

bool is_r_requirement(const std::string& text) {
  Scanner scanner(text);
  const std::string_view name = scanner.word(".");
  if (name.empty() || !is_letter(name.front()) || name.back() == '.') return false;
  if (names_an_archive(name)) return false;
  if (scanner.at_end()) return true;
  if (!scanner.symbol("==") && !scanner.symbol(">=")) return false;
  const std::string_view version = scanner.word(".-");
  return scanner.at_end() && !version.empty() && is_digit(version.front()) &&
         is_digit(version.back()) && std::ranges::none_of(version, is_letter);
}

bool is_python_version(const std::string& text) {
  Scanner scanner(text);
  const bool bare = !text.empty() && is_digit(text.front());
  return (bare ? scanner.python_version() : scanner.specifiers()) && scanner.at_end();
}

void require(bool valid, const std::string& text, const char* fix) {
  if (text.size() > max_length) {
    throw std::invalid_argument("write at most " + std::to_string(max_length) + " characters");
  }
  if (!valid || text.starts_with(' ') || text.ends_with(' ')) throw std::invalid_argument(fix);
}

void check_extension(const std::string& text) {
  require(!text.empty() && is_letter(text.front()) && Scanner(text).word("_") == text, text,
          "write an extension's name, such as httpfs, never a path or a URL");
}

void check_date(const std::string& text) {
  std::string shape = text;
  std::ranges::replace_if(shape, is_digit, '0');
  const auto within = [&](std::size_t at, const char* most) {
    return text.substr(at, 2) >= "01" && text.substr(at, 2) <= most;
  };
  const bool shaped = shape == "0000-00-00" || shape == "0000-00-00T00:00:00Z" ||
                      shape == "0000-00-00T00:00:00+00:00" || shape == "0000-00-00T00:00:00-00:00";
  require(shaped && within(5, "12") && within(8, "31"), text,
          "write a date such as 2025-01-31, or a time such as 2025-01-31T12:00:00Z");
}

void check_each(const std::string& key, const std::vector<std::string>& entries,
                void (*check)(const std::string&)) {
  const std::string name = "requirements." + key;
  if (entries.size() > max_entries) {
    throw std::invalid_argument(name + " has more than " + std::to_string(max_entries) +
                                " entries. Name only the packages that the code uses");
  }
  for (const std::string& entry : entries) {
    try {
      check(entry);
    } catch (const std::invalid_argument& fix) {
      throw std::invalid_argument(
          in_quotes(entry).append(" cannot be in ").append(name).append(": ").append(fix.what()));
    }
  }
}

}  // namespace

void check_python_requirement(const std::string& text) {
  require(is_python_requirement(text), text,
          "write a name and perhaps extras and a version, such as pandas or polars[numpy]>=1.2, "
          "never a flag, a path or a URL");
}

void check_r_requirement(const std::string& text) {
  require(is_r_requirement(text), text,
          "write a name and perhaps a version, such as dplyr, dplyr==1.1.4 or dplyr>=1.1, never a "
          "flag, a path or a URL");
}

void check_python_version(const std::string& text) {
  require(is_python_version(text), text, "write a version such as 3.12 or >=3.11, never a path");
}

void check_requirements(const Requirements& requirements) {
  check_each("python", requirements.python, check_python_requirement);
  check_each("r", requirements.r, check_r_requirement);
  check_each("duckdb", requirements.duckdb, check_extension);
  check_each("python_version", requirements.python_version, check_python_version);
  if (const auto& date = requirements.exclude_newer)
    check_each("exclude_newer", {*date}, check_date);
}

std::string python_name(const std::string& requirement) {
  std::string name;
  for (const char c : lower_case(Scanner(requirement).word("._-"))) {
    if (is_alphanumeric(c)) {
      name += c;
    } else if (!name.ends_with('-')) {
      name += '-';
    }
  }
  return name;
}

std::string r_name(const std::string& requirement) {
  return std::string(Scanner(requirement).word("."));
}

}  // namespace sandcell::policy

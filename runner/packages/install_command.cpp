#include "runner/packages/install_command.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "policy/resolver/text.hpp"

namespace sandcell::runner {
namespace {

using policy::split_at;
using Words = std::vector<std::string>;

// These keep the cost small, whatever a cell holds.
constexpr std::size_t reach = 400;
constexpr int max_mentions = 100;

constexpr auto none = std::string_view::npos;

bool mentions_any(std::string_view text, std::initializer_list<const char*> parts) {
  return std::ranges::any_of(parts, [&](const char* part) { return text.find(part) != none; });
}

bool is_commented(std::string_view before) {
  return before.substr(before.rfind('\n') + 1).find('#') != none;
}

// Covers "pip install", "!pip3 -q install", "pip.main(['install'" and "'-m', 'pip', 'install'".
bool follows_pip(std::string_view before) {
  Words words = split_at(before, " \t\n\"',[(");
  while (!words.empty() && words.back().starts_with('-')) words.pop_back();
  if (words.empty()) return false;
  std::string_view program = words.back();
  program.remove_prefix(program.find_last_of("/!%") + 1);
  if (program != "pip" && program != "pip.main" && !program.starts_with("pip3")) return false;
  // Elsewhere it is only text, as in print("pip install x").
  const Words line = split_at(before.substr(before.rfind('\n') + 1), " \t");
  const bool begins_line =
      !line.empty() &&
      (line.front().find_first_of("!%") == 0 || line.front().starts_with("pip") ||
       line.front() == "python" || line.front() == "python3" || line.front() == "uv");
  return begins_line || mentions_any(before, {"subprocess", "system(", "popen(", "Popen(", "run(",
                                              "call(", "check_output(", "pip.main", "executable"});
}

// Of a command line or of a Python list, without the options.
Words pip_arguments(std::string_view after) {
  constexpr std::array with_value{"-r", "-c", "-e", "-i", "-f", "-t", "--target", "--requirement"};
  const bool list = after.starts_with('"') || after.starts_with('\'');
  const std::string_view command = after.substr(0, after.find_first_of(list ? ")" : ")\n;&|#"));
  Words packages;
  bool is_value = false;
  std::size_t index = 0;
  for (const std::string& part : split_at(command.substr(list ? 1 : 0), "\"'")) {
    // In a list, every other part lies between the strings. Elsewhere, a comma ends the command.
    if (list ? index++ % 2 == 0 : part.starts_with(',')) continue;
    for (const std::string& word : split_at(part, " \t\r")) {
      if (!is_value && !word.starts_with('-')) packages.push_back(word);
      is_value = std::ranges::find(with_value, word) != with_value.end();
    }
  }
  return packages;
}

// The strings in the call's first argument.
Words r_arguments(std::string_view after) {
  const bool several = after.substr(0, after.find_first_of("\"',)")).find("c(") != none;
  const Words parts = split_at(after.substr(0, after.find_first_of(several ? ")" : ",)")), "\"'");
  Words packages;
  for (std::size_t i = 1; i < parts.size(); i += 2) packages.push_back(parts[i]);
  return packages;
}

}  // namespace

std::optional<Words> find_install_command(policy::Language language, const std::string& code) {
  if (language == policy::Language::sql) return std::nullopt;
  const bool in_r = language == policy::Language::r;
  const std::string_view verb = in_r ? "install.packages(" : "install";
  const std::string_view text = code;
  std::size_t at = text.find(verb);
  for (int seen = 0; at != none && seen < max_mentions; ++seen, at = text.find(verb, at + 1)) {
    const std::string_view before = text.substr(at - std::min(at, reach), std::min(at, reach));
    if (is_commented(before)) continue;
    if (in_r) return r_arguments(text.substr(at + verb.size() - 1, reach));
    const std::string_view after = text.substr(at + verb.size(), reach);
    if (after.find_first_of(" \"'") == 0 && follows_pip(before)) return pip_arguments(after);
  }
  return std::nullopt;
}

}  // namespace sandcell::runner

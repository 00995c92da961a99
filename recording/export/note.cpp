#include "recording/export/note.hpp"

#include <algorithm>
#include <cctype>

#include "recording/export/text.hpp"

namespace sandcell::recording {
namespace {

constexpr auto npos = std::string_view::npos;

bool is_alnum(unsigned char letter) { return std::isalnum(letter) != 0; }

std::string entity(char letter) { return "&#" + std::to_string(int{letter}) + ";"; }

// Whether the first character begins markup that a note may not have.
bool begins_hazard(std::string_view text) {
  if (text.starts_with("](")) {
    return !text.starts_with("](https://") && !text.starts_with("](http://");
  }
  if (text.starts_with('<')) return text.substr(1, 1).find_first_of(" =-") == npos;
  const auto begins = [&](const char* start) { return text.starts_with(start); };
  return std::ranges::any_of(std::initializer_list<const char*>{"`", "{", "$", "\\", "![", "]:",
                                                                ":::", "~~~", "+--", "+:-", "+=="},
                             begins);
}

// `after` is the rest of the line.
std::string code_span(std::string_view code, std::string_view after) {
  // A backtick before "r " begins an inline expression, even if it closes a span.
  const auto runs = [](std::string_view text) {
    return text.starts_with("r ") || text.starts_with("r#");
  };
  bool harmless = !runs(code) && !runs(after) && !after.starts_with('`');
  for (std::size_t at = 0; harmless && at < code.size(); ++at) {
    harmless = !begins_hazard(code.substr(at));
  }
  return harmless ? "`" + std::string(code) + "`" : "<code>" + literal(code) + "</code>";
}

std::string tame_inline(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t close = text.starts_with('`') ? text.find('`', 1) : npos;
    std::size_t taken = 1;
    if (close != npos && close > 1) {
      taken = close + 1;
      result += code_span(text.substr(1, close - 1), text.substr(taken));
    } else if (text.starts_with('\\') && text.size() > 1 &&
               std::ispunct(static_cast<unsigned char>(text[1])) != 0) {
      taken = 2;
      result += entity(text[1]);
    } else {
      result += begins_hazard(text) ? entity(text[0]) : std::string(1, text[0]);
    }
    text.remove_prefix(taken);
  }
  return result;
}

// To Pandoc, a line of dashes begins document settings, or a table that runs on to the next one.
std::string tame_line(std::string_view line) {
  if (line.ends_with('\n')) line.remove_suffix(1);
  const std::string_view content = trimmed(line);
  if (content.starts_with('-') && content.find_first_not_of("- \t") == npos) return "\n***\n\n";
  const std::string tame = tame_inline(line);
  const bool dashes = content.ends_with("---") && !contains(content, "|");
  return (dashes ? replaced(tame, "---", "--" + entity('-')) : tame) + "\n";
}

// The fence that this line opens, or "".
std::string_view opening_fence(std::string_view line) {
  line = trimmed(line);
  if (!line.starts_with("```") && !line.starts_with("~~~")) return "";
  const std::string_view fence = line.substr(0, line.find_first_not_of(line[0]));
  return contains(line.substr(fence.size()), "`") ? "" : fence;
}

bool closes(std::string_view fence, std::string_view line) {
  return trimmed(line).starts_with(fence) && trimmed(line).find_first_not_of(fence[0]) == npos;
}

}  // namespace

std::string listing(std::string_view language, std::string_view code) {
  if (contains(code, "`") || contains(code, "{{<") || contains(code, "---") ||
      contains(code, "<!--")) {
    return "<pre>" + literal(code) + "</pre>\n";
  }
  return fenced(std::ranges::all_of(language, is_alnum) ? language : "", code);
}

std::string tame_note(std::string_view markdown) {
  const std::string text = visible(replaced(markdown, "\r\n", "\n"));
  const std::vector<std::string_view> lines = lines_of(text);
  std::string result;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const std::string_view first = lines[at];
    const std::string_view fence = opening_fence(first);
    if (fence.empty()) {
      result += tame_line(first);
      continue;
    }
    // The block moves to the margin, where every parser sees the same one.
    std::string code;
    while (++at < lines.size() && !closes(fence, lines[at])) {
      code += lines[at].substr(
          std::min({first.find(fence), lines[at].find_first_not_of(" \t"), lines[at].size()}));
    }
    result += "\n" + listing(trimmed(trimmed(first).substr(fence.size())), code) + "\n";
  }
  return std::string(trimmed(result)) + "\n";
}

}  // namespace sandcell::recording

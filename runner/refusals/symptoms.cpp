#include "runner/refusals/symptoms.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstring>
#include <map>

namespace sandcell::runner {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::size_t longest_line = 4096;

struct Sign {
  std::string_view phrase;
  Symptom symptom;
};

// Where one line has several, the earliest here counts.
constexpr auto signs = std::to_array<Sign>({
    {"Read-only file system", Symptom::read_only},
    {"read-only file system", Symptom::read_only},
    {"Device or resource busy", Symptom::read_only},  // Removing or renaming a mount point.
    {"Permission denied", Symptom::forbidden},
    {"permission denied", Symptom::forbidden},
    {"No such file or directory", Symptom::missing},
    {"no such file or directory", Symptom::missing},
    {"Directory nonexistent", Symptom::missing},
    {"non-existent directory", Symptom::missing},
    {"does not exist", Symptom::missing},
    {"could not open file", Symptom::read_only},  // R's png() and pdf() give no reason.
    {"cannot open file", Symptom::read_only},
    {"unable to open database file", Symptom::no_database},
    {"attempt to write a readonly database", Symptom::no_database},
    {"could not write to the given file", Symptom::no_picture},
    {"error while writing to output stream", Symptom::no_picture},
    {"failure in name resolution", Symptom::no_network},
    {"Name or service not known", Symptom::no_network},
    {"t resolve host", Symptom::no_network},  // After "Could no" or "Couldn'".
    {"unable to resolve", Symptom::no_network},
    {"Network is unreachable", Symptom::no_network},
    {"network is unreachable", Symptom::no_network},
    {"t connect to server", Symptom::no_answer},
    {"cannot open URL", Symptom::no_answer},
    {"cannot be opened", Symptom::no_answer},  // R's socketConnection().
});

constexpr auto error_words =
    std::to_array<std::string_view>({"Error", "error", "ERROR", "Exception", "Warning", "not set",
                                     "missing", "Missing", "unbound variable"});

// Several times quicker than string_view::find on text where the first letter is common.
std::size_t find_from(std::string_view text, std::string_view phrase, std::size_t from) {
  if (from >= text.size()) return npos;
  const void* found = ::memmem(&text[from], text.size() - from, phrase.data(), phrase.size());
  return found == nullptr ? npos : static_cast<const char*>(found) - text.data();
}

std::size_t line_start(std::string_view text, std::size_t at) { return text.rfind('\n', at) + 1; }

std::size_t line_end(std::string_view text, std::size_t at) {
  return std::min(text.find('\n', at), text.size());
}

// A phrase that leaves the reason open must not stand for one that the line goes on to give.
bool gives_another_reason(std::string_view line, std::string_view phrase) {
  return phrase.ends_with("open file") && !line.ends_with('\'');
}

bool is_in_a_word(std::string_view text, std::size_t at) {
  return at < text.size() &&
         (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
}

// R breaks a long message after the colon of "Error in f() :".
std::string_view message_around(std::string_view output, std::size_t at) {
  std::size_t start = line_start(output, at);
  const std::string_view before = output.substr(0, start);
  if (before.ends_with(" : \n") || before.ends_with(" :\n")) {
    start = line_start(output, start - 2);
  }
  return output.substr(start, line_end(output, at) - start);
}

}  // namespace

std::vector<Complaint> find_complaints(std::string_view output) {
  std::map<std::size_t, Complaint> by_start;
  for (const Sign& sign : signs) {
    for (std::size_t at = find_from(output, sign.phrase, 0); at != npos;) {
      const std::size_t start = line_start(output, at);
      const std::size_t end = line_end(output, at);
      const std::string_view line = output.substr(start, end - start);
      if (line.size() <= longest_line && !gives_another_reason(line, sign.phrase)) {
        by_start.emplace(start,
                         Complaint{sign.symptom, line, output.substr(at, sign.phrase.size())});
      }
      at = find_from(output, sign.phrase, end);
    }
  }
  std::vector<Complaint> complaints;
  for (const auto& [start, complaint] : by_start) complaints.push_back(complaint);
  std::ranges::reverse(complaints);
  return complaints;
}

bool complains_of(std::string_view output, std::string_view word) {
  for (std::size_t at = find_from(output, word, 0); at != npos;
       at = find_from(output, word, at + 1)) {
    if (is_in_a_word(output, at - 1) || is_in_a_word(output, at + word.size())) continue;
    const std::string_view message = message_around(output, at);
    if (std::ranges::any_of(error_words, [&](auto sign) { return message.find(sign) != npos; })) {
      return true;
    }
    at = line_end(output, at);
  }
  return false;
}

}  // namespace sandcell::runner

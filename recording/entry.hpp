#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

// One line of a journal. docs/recordings.md describes the stored form.
namespace sandcell::recording {

inline constexpr int format_version = 1;

using Time = std::chrono::sys_time<std::chrono::milliseconds>;

// Always the first entry.
struct Header {
  int version = format_version;
  Time time;
  std::string directory;
  std::string session;                   // Its name, if it has one.
  std::string token;                     // The name of the token, over HTTP.
  std::string policy;                    // In words.
  std::optional<std::string> placement;  // If it ran on another machine.
};

struct Note {
  std::string text;  // Markdown.
};

// What follows belongs to this cell, up to the next one.
struct Cell {
  int number = 0;  // From 1, as tracebacks and notices count.
  Time time;
  std::string language;  // "r", "python" or "sql".
  std::string code;
};

struct Output {
  std::string text;
};

struct Plot {
  std::string png_base64;
};

struct Notice {
  std::string text;  // Without its square brackets.
};

// A notice about something that the sandbox refused.
struct Refusal {
  std::string text;
};

struct Ending {
  enum class Status { succeeded, failed, interrupted, died, abandoned };
  Status status = Status::succeeded;
  std::chrono::milliseconds duration{};
};

// The interpreters began afresh.
struct Restart {};

// The variables no longer show the effects of these cells.
struct Rollback {
  std::vector<int> cells;
};

// The session ended in good order.
struct Closed {};

using Entry = std::variant<Header, Note, Cell, Output, Plot, Notice, Refusal, Ending, Restart,
                           Rollback, Closed>;

// One line, with its newline.
std::string encode(const Entry& entry);

// Nothing if the line is torn, or is of a kind that this version does not know.
std::optional<Entry> decode(std::string_view line);

}  // namespace sandcell::recording

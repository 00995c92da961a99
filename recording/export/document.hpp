#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "recording/entry.hpp"
#include "recording/reader.hpp"

namespace sandcell::recording {

struct Languages {
  bool r = false;
  bool python = false;
  bool sql = false;
};

inline bool is_known(const std::string& language) {
  return language == "r" || language == "python" || language == "sql";
}

// A cell with all that came of it.
struct Step {
  using Result = std::variant<Output, Plot, Refusal>;  // A notice is a line of output.

  Cell cell;
  std::vector<Result> results;
  std::optional<Ending::Status> status;
  bool rolled_back = false;

  bool failed() const { return status == Ending::Status::failed; }

  // Why a re-run must leave it out, as in "It was interrupted". Nothing if it may run.
  std::optional<std::string> reason_to_skip() const;
};

// Something that happened to the session rather than in a cell.
struct Event {
  std::string text;
  Languages lost;  // What a re-run has to clear here.
};

// A journal in the shape that every format needs. All of its text is untrusted.
struct Document {
  using Block = std::variant<Note, Step, Event>;

  std::string id;
  Header header;
  Languages languages;
  std::vector<Block> blocks;
};

Document read_document(std::string id, Reader& reader);

}  // namespace sandcell::recording

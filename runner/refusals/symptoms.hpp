#pragma once

#include <string_view>
#include <vector>

namespace sandcell::runner {

// How a refusal looks from the inside. Each has ordinary causes too.
enum class Symptom {
  read_only,    // A write failed.
  forbidden,    // A file or a socket could not be opened.
  missing,      // As a hidden file seems to be.
  no_database,  // SQLite, which names no file.
  no_picture,   // A graphics device that names no file.
  no_network,
  no_answer,  // As from a port that nothing listens on.
};

struct Complaint {
  Symptom symptom;
  std::string_view line;
  std::string_view phrase;  // The part of the line that gave it away.
};

// The lines of `output` that show a symptom, the last one first. They point into `output`.
std::vector<Complaint> find_complaints(std::string_view output);

// Whether an error or a warning in `output` has `word` as a whole word.
bool complains_of(std::string_view output, std::string_view word);

}  // namespace sandcell::runner

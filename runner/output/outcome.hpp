#pragma once

#include <string>
#include <variant>
#include <vector>

namespace sandcell::runner {

struct Printed {
  std::string text;  // Clean UTF-8.
};
struct Image {
  std::string png;
};
// A line from us, not from the code, that tells the model what to do next.
struct Notice {
  std::string text;  // Without its square brackets.
};

using Part = std::variant<Printed, Image, Notice>;

// What one call gives back, in the order it was made.
struct Outcome {
  std::vector<Part> parts;
  bool is_error = false;

  void add_notice(std::string text) { parts.emplace_back(Notice{std::move(text)}); }
};

}  // namespace sandcell::runner

#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "policy/settings.hpp"
#include "runner/output/excerpt.hpp"
#include "runner/output/outcome.hpp"
#include "runner/output/saved_output.hpp"

namespace sandcell::runner {

// Everything that a session has made since its last result, in order and in bounded memory.
class Transcript {
 public:
  Transcript(const policy::OutputSettings& limits, std::filesystem::path directory)
      : max_images_(limits.max_images),
        saved_(std::move(directory)),
        text_(limits.max_bytes, saved_) {}
  Transcript(const Transcript&) = delete;
  Transcript& operator=(const Transcript&) = delete;

  void begin_cell() { text_.begin_cell(); }
  void add_text(std::string_view clean) { text_.append(clean); }
  void add_image(std::string png);
  void add_notice(std::string text);

  std::vector<Part> take();

 private:
  struct Mark {
    std::uint64_t offset;  // Into the text.
    Part part;
  };

  void save_image(const std::string& png);
  std::string describe_surplus() const;

  std::size_t max_images_;
  SavedOutput saved_;
  Excerpt text_;
  std::vector<Mark> marks_;
  std::size_t images_ = 0;
  std::vector<std::string> image_files_;
};

}  // namespace sandcell::runner

#include "runner/output/transcript.hpp"

#include <algorithm>
#include <system_error>

#include "os/loop/log.hpp"

namespace sandcell::runner {
namespace {

constexpr std::size_t most_notices = 64;
constexpr std::size_t most_image_files = 1000;
constexpr std::size_t most_named_files = 20;

}  // namespace

void Transcript::add_image(std::string png) {
  if (++images_ > max_images_) return save_image(png);
  marks_.push_back({text_.size(), Image{std::move(png)}});
}

void Transcript::add_notice(std::string text) {
  if (marks_.size() >= max_images_ + most_notices) return;
  marks_.push_back({text_.size(), Notice{std::move(text)}});
}

std::vector<Part> Transcript::take() {
  const Excerpt::Ends ends = text_.take();
  std::vector<Part> parts;
  auto mark = marks_.begin();
  // Adds text that starts at `offset`, with the marks up to its end. Marks in the cut come first.
  const auto weave = [&](std::string_view text, std::uint64_t offset) {
    const auto print = [&](std::uint64_t length) {
      if (length > 0) parts.emplace_back(Printed{std::string(text.substr(0, length))});
      text.remove_prefix(length);
      offset += length;
    };
    for (; mark != marks_.end() && mark->offset <= offset + text.size(); ++mark) {
      print(std::max(mark->offset, offset) - offset);
      parts.push_back(std::move(mark->part));
    }
    print(text.size());
  };
  weave(ends.head, 0);
  if (!ends.cut_notice.empty()) parts.emplace_back(Notice{ends.cut_notice});
  weave(ends.tail, ends.tail_offset);
  if (images_ > max_images_) parts.emplace_back(Notice{describe_surplus()});

  marks_.clear();
  image_files_.clear();
  images_ = 0;
  return parts;
}

void Transcript::save_image(const std::string& png) {
  if (image_files_.size() >= most_image_files) return;
  try {
    const auto file = saved_.create("plot", ".png");
    saved_.append(file, png);
    image_files_.push_back(file.path.string());
  } catch (const std::system_error& error) {
    os::log_warning(error.what());
  }
}

std::string Transcript::describe_surplus() const {
  const std::size_t surplus = images_ - max_images_;
  std::string text = "output cut: " + std::to_string(surplus) +
                     (surplus == 1 ? " image" : " images") + " past output.max_images";
  const std::size_t named = std::min(image_files_.size(), most_named_files);
  for (std::size_t i = 0; i < named; ++i) {
    text.append(i == 0 ? ", saved as " : ", ").append(image_files_[i]);
  }
  if (named < image_files_.size()) text += " and so on up to " + image_files_.back();
  if (image_files_.size() < surplus) {
    text += "; " + std::to_string(surplus - image_files_.size()) + " could not be kept";
  }
  return text;
}

}  // namespace sandcell::runner

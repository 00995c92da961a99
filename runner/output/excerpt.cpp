#include "runner/output/excerpt.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include "runner/output/text_cleaner.hpp"

namespace sandcell::runner {
namespace {

constexpr std::uint64_t most_saved_per_cell = 256ULL << 20U;
constexpr std::size_t write_size = 65536;

// Both ends stop at a line's edge, unless that would cost more than half of them.
std::string_view first_part(std::string_view text, std::size_t length) {
  while (length > 0 && continues_character(text[length])) --length;
  const std::size_t newline = text.substr(0, length).rfind('\n');
  if (newline != std::string_view::npos && newline >= length / 2) length = newline + 1;
  return text.substr(0, length);
}

std::string_view last_part(std::string_view text, std::size_t length) {
  text.remove_prefix(text.size() - length);
  while (!text.empty() && continues_character(text.front())) text.remove_prefix(1);
  const std::size_t newline = text.find('\n');
  if (newline < length / 2) text.remove_prefix(newline + 1);
  return text;
}

}  // namespace

void Excerpt::append(std::string_view text) {
  size_ += text.size();
  buffer_ += text;
  if (buffer_.size() > std::max(max_bytes_, write_size)) empty_buffer();
}

Excerpt::Ends Excerpt::take() {
  Ends ends;
  ends.tail_offset = size_;
  if (size_ <= max_bytes_) {
    ends.head = std::move(buffer_);
  } else {
    empty_buffer();
    ends.head = first_part(head_, max_bytes_ / 2);
    ends.tail = last_part(tail_, max_bytes_ / 2);
    ends.tail_offset -= ends.tail.size();
    ends.cut_notice = describe_cut(ends.tail_offset - ends.head.size());
  }
  for (std::string* text : {&head_, &tail_, &buffer_, &stop_reason_}) std::string().swap(*text);
  file_.reset();
  size_ = 0;
  return ends;
}

void Excerpt::empty_buffer() {
  if (head_.empty()) head_ = buffer_.substr(0, max_bytes_);
  tail_.append(buffer_, buffer_.size() - std::min(buffer_.size(), max_bytes_));
  tail_.erase(0, tail_.size() - std::min(tail_.size(), max_bytes_));
  if (saved_ != nullptr) save_buffer();
  buffer_.clear();
}

void Excerpt::save_buffer() {
  const auto kept = std::string_view(buffer_).substr(0, most_saved_per_cell - saved_in_cell_);
  try {
    if (stop_reason_.empty() && !kept.empty()) {
      if (!file_) file_ = saved_->create("output", ".txt");
      saved_->append(*file_, kept);
      saved_in_cell_ += kept.size();
    }
    if (kept.size() < buffer_.size()) stop_reason_ = "a cell's kept output stops at 256 MiB";
  } catch (const std::system_error& error) {
    stop_reason_ = "saving failed: " + error.code().message();
  }
}

std::string Excerpt::describe_cut(std::uint64_t omitted) const {
  const std::string count = "output cut: " + std::to_string(omitted) + " bytes";
  if (saved_ == nullptr) return count + " past output.max_bytes were left out, and are not kept";
  const std::string cut = count + " left out; ";
  if (!file_) return cut + stop_reason_;
  if (stop_reason_.empty()) return cut + "the whole text is in " + file_->path.string();
  return cut + stop_reason_ + ", and the first part is in " + file_->path.string();
}

}  // namespace sandcell::runner

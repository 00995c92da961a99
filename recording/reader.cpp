#include "recording/reader.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <stdexcept>

namespace sandcell::recording {
namespace {

// Reads on until `unread` holds a whole line, and takes that out.
std::optional<std::string> take_line(int file, std::string& unread) {
  std::array<char, 16384> block{};
  std::size_t end = unread.find('\n');
  while (end == std::string::npos) {
    const ssize_t count = ::read(file, block.data(), block.size());
    if (count < 0) os::throw_errno("cannot read the recording");
    if (count == 0) return std::nullopt;
    const std::size_t searched = unread.size();
    unread.append(block.data(), static_cast<std::size_t>(count));
    end = unread.find('\n', searched);
  }
  std::string line = unread.substr(0, end);
  unread.erase(0, end + 1);
  return line;
}

}  // namespace

Reader::Reader(const std::filesystem::path& file)
    : file_(os::checked(::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK),
                        "cannot read " + file.string())) {
  const auto first = decode(take_line(file_.get(), unread_).value_or(""));
  const auto* header = first ? std::get_if<Header>(&*first) : nullptr;
  if (header == nullptr) {
    throw std::runtime_error(file.string() + " is not a recording: its first line is no header");
  }
  if (header->version > format_version) {
    throw std::runtime_error(file.string() + " is in format " + std::to_string(header->version) +
                             ", and this sandcell reads up to format " +
                             std::to_string(format_version) + ". Upgrade sandcell to read it");
  }
  header_ = *header;
}

std::optional<Entry> Reader::next() {
  while (const auto line = take_line(file_.get(), unread_)) {
    if (line->empty()) continue;
    auto entry = decode(*line);
    if (entry && !std::holds_alternative<Header>(*entry)) return entry;
    ++skipped_;
  }
  return std::nullopt;
}

}  // namespace sandcell::recording

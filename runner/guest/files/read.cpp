#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <stdexcept>

#include "runner/guest/files/beneath.hpp"
#include "runner/guest/files/files.hpp"

namespace sandcell::guest {
namespace {

constexpr std::size_t longest_character = 4;

std::uint64_t size_of_regular(const os::Fd& file) {
  struct stat status{};
  if (::fstat(file.get(), &status) != 0) fail();
  require_regular(status);
  return status.st_size;
}

// Ends the page between characters, so that the next one starts with a whole one.
std::size_t page_end(const std::string& text, std::size_t limit) {
  for (std::size_t end = limit; end > 0 && limit - end < longest_character; --end) {
    if ((static_cast<unsigned char>(text[end]) & 0xc0U) != 0x80U) return end;
  }
  return limit;
}

}  // namespace

Page read_page(const std::string& path, std::size_t limit, std::uint64_t offset) {
  const std::filesystem::path relative = in_workspace(path);
  size_of_regular(open_beneath(relative, O_PATH));  // Opening a FIFO would wake its writer.
  const os::Fd file = open_beneath(relative, O_RDONLY | O_NONBLOCK | O_NOCTTY);
  const std::uint64_t size = size_of_regular(file);
  const std::string bytes = std::to_string(size) + " bytes";
  if (offset > size) throw std::runtime_error("the offset is past its end. It has " + bytes);
  if (offset == size) return {"", size == 0 ? "the file is empty" : "the end of the file"};

  std::string text(std::min<std::uint64_t>(size - offset, limit + 1), '\0');
  const ssize_t count = ::pread(file.get(), text.data(), text.size(), static_cast<off_t>(offset));
  if (count < 0) fail();
  text.resize(count);
  if (text.find('\0') != std::string::npos) {
    throw std::runtime_error("it is a binary file of " + bytes + ". Use shell, with od or base64");
  }
  if (text.size() <= limit) return {text, ""};
  text.resize(page_end(text, limit));
  return {text, "output cut: the file has " + bytes +
                    ". Read on with offset=" + std::to_string(offset + text.size())};
}

}  // namespace sandcell::guest

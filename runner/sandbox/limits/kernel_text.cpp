#include "runner/sandbox/limits/kernel_text.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>

#include "os/fd.hpp"
#include "os/file.hpp"

namespace sandcell::runner {

std::string kernel_text(const std::filesystem::path& file) {
  return os::read_file(file, 64U << 20U).value_or("");
}

bool tell_kernel(const std::filesystem::path& file, std::string_view text) {
  const os::Fd setting(open(file.c_str(), O_WRONLY | O_CLOEXEC));
  return setting && write(setting.get(), text.data(), text.size()) == std::ssize(text);
}

std::string_view value_of(std::string_view text, std::string_view key) {
  for (auto at = text.find(key); at != std::string_view::npos; at = text.find(key, at + 1)) {
    if (at != 0 && text[at - 1] != '\n') continue;
    text.remove_prefix(std::min(text.find_first_not_of(" \t", at + key.size()), text.size()));
    return text.substr(0, text.find('\n'));
  }
  return {};
}

std::uint64_t leading_number(std::string_view text, int base) {
  std::uint64_t number = 0;
  std::from_chars(text.begin(), text.end(), number, base);
  return number;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const auto end = std::min(text.find(separator), text.size());
    if (end != 0) parts.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

}  // namespace sandcell::runner

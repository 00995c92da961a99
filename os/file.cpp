#include "os/file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "os/fd.hpp"

namespace sandcell::os {

std::optional<std::string> read_file(const std::filesystem::path& path, std::size_t limit) {
  const Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  if (!file) return std::nullopt;
  std::string text;
  std::array<char, 8192> block{};
  while (text.size() < limit) {
    const ssize_t count =
        ::read(file.get(), block.data(), std::min(block.size(), limit - text.size()));
    if (count < 0) return std::nullopt;
    if (count == 0) break;
    text.append(block.data(), static_cast<std::size_t>(count));
  }
  return text;
}

}  // namespace sandcell::os

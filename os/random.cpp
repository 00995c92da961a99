#include "os/random.hpp"

#include <unistd.h>

#include <string_view>
#include <vector>

#include "os/fd.hpp"

namespace sandcell::os {

std::string random_hex(std::size_t bytes) {
  std::vector<unsigned char> noise(bytes);
  if (::getentropy(noise.data(), noise.size()) != 0) throw_errno("cannot get random bytes");
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const unsigned byte : noise) text += {digits[byte >> 4U], digits[byte & 15U]};
  return text;
}

}  // namespace sandcell::os

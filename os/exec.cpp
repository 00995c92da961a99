#include "os/exec.hpp"

#include <fcntl.h>

namespace sandcell::os {

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

Fd duplicate_from(int lowest, int fd) {
  return checked(fcntl(fd, F_DUPFD_CLOEXEC, lowest), "cannot copy a descriptor");
}

}  // namespace sandcell::os

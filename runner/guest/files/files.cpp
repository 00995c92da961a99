#include "runner/guest/files/files.hpp"

#include <unistd.h>

#include <stdexcept>

#include "os/fd.hpp"

namespace sandcell::guest {
namespace {

constexpr int data_descriptor = 3;

Page perform(const std::vector<std::string>& arguments) {
  const std::string& action = arguments.at(0);
  const std::string& path = arguments.at(1);
  const std::size_t size = std::stoull(arguments.at(2));
  if (action == "read") return read_page(path, size, std::stoull(arguments.at(3)));
  if (action == "list") return list_directory(path, size);
  if (action == "write") return write_from_stdin(path, size);
  throw std::invalid_argument("there is no such action");
}

}  // namespace

int run_file_tool(const std::vector<std::string>& arguments) {
  try {
    const Page page = perform(arguments);
    os::write_all(data_descriptor, page.text);
    os::write_all(STDOUT_FILENO, page.remark);
    return 0;
  } catch (const std::exception& error) {
    os::write_all(STDOUT_FILENO,
                  "cannot " + arguments.at(0) + " '" + arguments.at(1) + "': " + error.what());
    return 1;
  }
}

}  // namespace sandcell::guest

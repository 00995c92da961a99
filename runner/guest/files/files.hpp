#pragma once

#include <cstdint>
#include <string>
#include <vector>

// The file tools. They run in the sandbox, whose working directory is the workspace.
namespace sandcell::guest {

// Takes `read PATH LIMIT OFFSET`, `list PATH LIMIT` or `write PATH SIZE`. A page's text goes to
// descriptor 3 and its remark to stdout. So does the reason for a failure, with exit status 1.
int run_file_tool(const std::vector<std::string>& arguments);

struct Page {
  std::string text;    // At most `limit` bytes.
  std::string remark;  // For a notice. May be empty.
};

// These throw std::exception with the reason alone.
Page read_page(const std::string& path, std::size_t limit, std::uint64_t offset);
Page list_directory(const std::string& path, std::size_t limit);
Page write_from_stdin(const std::string& path, std::size_t size);

}  // namespace sandcell::guest

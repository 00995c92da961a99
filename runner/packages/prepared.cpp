#include "runner/packages/prepared.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "os/fd.hpp"
#include "policy/paths.hpp"
#include "policy/printable.hpp"

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_file = std::size_t{256} * 1024;
constexpr std::size_t longest_quote = 200;

[[noreturn]] void refuse(const std::string& text, const char* fault) {
  throw std::runtime_error("the resolver's result names " +
                           policy::printable(text.substr(0, longest_quote)) + ", which " + fault);
}

std::string read_without_following(const fs::path& file) {
  const os::Fd fd(::open(file.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  std::string text(longest_file, '\0');
  const ssize_t size = fd ? ::pread(fd.get(), text.data(), text.size(), 0) : -1;
  if (size < 0 || static_cast<std::size_t>(size) == longest_file) {
    throw std::runtime_error("the resolver left no usable result");
  }
  text.resize(size);
  return text;
}

bool is_plain(const fs::path& path) {
  return path.is_absolute() &&
         std::ranges::none_of(path.native(), [](unsigned char c) { return c < ' '; });
}

fs::path directory_in(const fs::path& cache, const fs::path& named) {
  fs::path path = is_plain(named) ? policy::resolve(named).path : fs::path();
  if (!is_plain(path) || !policy::is_within(path, cache)) refuse(named, "is not in the cache");
  if (std::error_code absent; !fs::is_directory(path, absent)) refuse(named, "is no directory");
  return path;
}

// A venv's interpreter is a link that leads out of it, so only its directory is followed.
fs::path program_in(const fs::path& cache, const fs::path& named) {
  fs::path path = directory_in(cache, named.parent_path()) / named.filename();
  if (std::error_code absent; !is_plain(path) || !fs::is_regular_file(path, absent)) {
    refuse(named, "is no program");
  }
  return path;
}

bool is_extension_name(const std::string& name) {
  return !name.empty() &&
         std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) || c == '_'; });
}

}  // namespace

Prepared read_prepared(const fs::path& file, const fs::path& cache) {
  Prepared prepared;
  std::istringstream lines(read_without_following(file));
  for (std::string line; std::getline(lines, line);) {
    const std::string key = line.substr(0, line.find('='));
    const std::string value = line.substr(std::min(key.size() + 1, line.size()));
    if (key == "path") {
      prepared.paths.push_back(directory_in(cache, value));
    } else if (key == "python") {
      prepared.python = program_in(cache, value);
    } else if (key == "duckdb") {
      prepared.duckdb = directory_in(cache, value);
    } else if (key == "extension" && is_extension_name(value)) {
      prepared.extensions.push_back(value);
    } else if (!line.empty()) {
      refuse(line, "means nothing");
    }
  }
  return prepared;
}

std::string as_lines(const Prepared& prepared) {
  std::ostringstream lines;
  for (const fs::path& path : prepared.paths) lines << "path=" << path.native() << '\n';
  if (prepared.python) lines << "python=" << prepared.python->native() << '\n';
  if (prepared.duckdb) lines << "duckdb=" << prepared.duckdb->native() << '\n';
  for (const std::string& name : prepared.extensions) lines << "extension=" << name << '\n';
  return lines.str();
}

}  // namespace sandcell::runner

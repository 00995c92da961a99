#include "runner/sandbox/runtime_files.hpp"

#include <fcntl.h>

#include <system_error>

#include "os/fd.hpp"
#include "os/random.hpp"

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;

void write_atomically(const fs::path& path, std::string_view text) {
  fs::create_directories(path.parent_path());
  const fs::path draft = path.parent_path() / ("." + os::random_hex(8));
  const os::Fd file =
      os::checked(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0400),
                  "cannot write " + path.string());
  os::write_all(file.get(), text);
  fs::rename(draft, path);
}

}  // namespace

void unpack(const std::vector<EmbeddedFile>& files, const fs::path& directory) {
  fs::create_directory(directory);
  for (const EmbeddedFile& file : files) {
    const fs::path path = directory / file.name;
    std::error_code missing;
    if (fs::file_size(path, missing) != file.text.size()) write_atomically(path, file.text);
  }
}

}  // namespace sandcell::runner

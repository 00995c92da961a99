#include "runner/sandbox/runtime_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <string>
#include <utility>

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

bool is_whole(const os::Fd& root, const EmbeddedFile& file) {
  struct stat status{};
  return ::fstatat(root.get(), std::string(file.name).c_str(), &status, 0) == 0 &&
         std::cmp_equal(status.st_size, file.text.size());
}

}  // namespace

void unpack(const std::vector<EmbeddedFile>& files, const fs::path& directory) {
  fs::create_directory(directory);
  const os::Fd root = os::checked(::open(directory.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC),
                                  "cannot open " + directory.string());
  for (const EmbeddedFile& file : files) {
    if (!is_whole(root, file)) write_atomically(directory / file.name, file.text);
  }
}

}  // namespace sandcell::runner

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <optional>
#include <stdexcept>
#include <tuple>

#include "os/random.hpp"
#include "runner/guest/files/beneath.hpp"
#include "runner/guest/files/files.hpp"

namespace sandcell::guest {
namespace {

namespace fs = std::filesystem;

constexpr int most_links = 40;

struct Place {
  os::Fd directory;
  std::string name;
  std::optional<struct stat> existing;
};

// A cancelled call ends the input early, and that must not pass for the whole content.
std::string read_content(std::size_t size) {
  std::string content(size, '\0');
  if (std::fread(content.data(), 1, size, stdin) != size) {
    throw std::runtime_error("its content did not all arrive");
  }
  return content;
}

os::Fd make_directories(const fs::path& path) {
  os::Fd directory = open_beneath(".", O_PATH | O_DIRECTORY);
  fs::path reached;
  for (const fs::path& part : path) {
    reached /= part;
    if (!try_open_beneath(reached, O_PATH) && errno == ENOENT &&
        ::mkdirat(directory.get(), part.c_str(), 0777) != 0 && errno != EEXIST) {
      fail();
    }
    directory = open_beneath(reached, O_PATH | O_DIRECTORY);
  }
  return directory;
}

fs::path link_target(const Place& link) {
  std::array<char, PATH_MAX> target{};
  if (::readlinkat(link.directory.get(), link.name.c_str(), target.data(), PATH_MAX - 1) < 0)
    fail();
  if (target.front() != '/') return target.data();
  errno = EXDEV;  // As openat2 would have it.
  fail();
}

// A rename would replace a link itself, so links are followed here.
Place find_place(fs::path path) {
  for (int links = 0; links <= most_links; ++links) {
    const std::string name = path.filename();
    if (name.empty() || name == "." || name == "..") throw std::runtime_error("it names no file");
    Place place{make_directories(path.parent_path()), name, std::nullopt};
    struct stat status{};
    if (::fstatat(place.directory.get(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) {
      if (errno != ENOENT) fail();
      return place;
    }
    place.existing = status;
    if (!S_ISLNK(status.st_mode)) return place;
    path = path.parent_path() / link_target(place);
  }
  errno = ELOOP;
  fail();
}

void replace(const Place& place, const std::string& content) {
  const int directory = place.directory.get();
  const std::string draft = ".sandcell-" + os::random_hex(8);
  const os::Fd file(::openat(directory, draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                             place.existing ? 0600 : 0666));
  if (!file) fail();
  try {
    os::write_all(file.get(), content);
    if (const auto& old = place.existing) {
      std::ignore = ::fchown(file.get(), old->st_uid, old->st_gid);  // Where that is allowed.
      if (::fchmod(file.get(), old->st_mode & ALLPERMS) != 0) fail();
    }
    if (::fsync(file.get()) != 0) fail();
    if (::renameat(directory, draft.c_str(), directory, place.name.c_str()) != 0) fail();
  } catch (const std::exception&) {
    ::unlinkat(directory, draft.c_str(), 0);
    throw;
  }
}

}  // namespace

Page write_from_stdin(const std::string& path, std::size_t size) {
  const fs::path relative = in_workspace(path);
  const std::string content = read_content(size);
  const Place place = find_place(relative);
  if (place.existing) {
    require_regular(*place.existing);
    // A rename needs no right to the file that it replaces.
    if (::faccessat(place.directory.get(), place.name.c_str(), W_OK, 0) != 0) fail();
  }
  replace(place, content);
  return {"", "wrote " + std::to_string(size) + (size == 1 ? " byte" : " bytes")};
}

}  // namespace sandcell::guest

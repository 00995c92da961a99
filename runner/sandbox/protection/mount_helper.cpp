#include "runner/sandbox/protection/mount_helper.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <sstream>
#include <string_view>

#include "runner/sandbox/protection/mounter.hpp"

namespace sandcell::runner {
namespace {

constexpr std::string_view marker = "--internal-mount";
constexpr int namespace_descriptor = 3;
constexpr std::size_t max_fault = 2048;

os::Fd memory_file(const char* name) {
  return os::checked(::memfd_create(name, MFD_CLOEXEC), "cannot make a memory file");
}

// A file, since a plan may be too long for a command line. Each field ends with a NUL.
os::Fd encode(const std::vector<Mount>& mounts) {
  std::string text;
  for (const Mount& mount : mounts) {
    for (const std::string& field :
         {std::to_string(static_cast<int>(mount.kind)), mount.path.native(), mount.source.native(),
          mount.scaffold.native(), std::string(mount.late ? "late" : "")}) {
      text.append(field).push_back('\0');
    }
  }
  os::Fd file = memory_file("mounts");
  os::write_all(file.get(), text);
  return file;
}

std::vector<Mount> decode(const std::string& text) {
  std::istringstream fields(text);
  const auto next = [&] {
    std::string field;
    std::getline(fields, field, '\0');
    return field;
  };
  std::vector<Mount> mounts;
  for (std::string kind = next(); !kind.empty(); kind = next()) {
    mounts.push_back(
        {static_cast<Mount::Kind>(std::stoi(kind)), next(), next(), next(), !next().empty()});
  }
  return mounts;
}

std::string read_from_start(int file, std::size_t limit) {
  const off_t size = std::max<off_t>(0, ::lseek(file, 0, SEEK_END));
  std::string text(std::min<std::size_t>(size, limit), '\0');
  text.resize(std::max<ssize_t>(0, ::pread(file, text.data(), text.size(), 0)));
  return text;
}

std::string fault_of(int wait_status, const os::Fd& errors) {
  if (wait_status == 0) return "";
  const std::string text = read_from_start(errors.get(), max_fault);
  return text.empty() ? "the process that makes its mounts was killed" : text;
}

}  // namespace

MountHelper::MountHelper(const os::Fd& mount_namespace, const std::vector<Mount>& mounts,
                         std::function<void(const std::string& fault)> on_done)
    : errors_(memory_file("errors")),
      child_("/proc/self/exe", {"sandcell", std::string(marker)},
             {encode(mounts).get(), errors_.get(), errors_.get(), mount_namespace.get()},
             [this, on_done = std::move(on_done)](int status) {
               on_done(fault_of(status, errors_));
             }) {}

void mount_if_asked(int argc, char** argv) {
  if (argc != 2 || argv[1] != marker) return;
  try {
    make_mounts(os::Fd(namespace_descriptor), decode(read_from_start(STDIN_FILENO, SIZE_MAX)));
    ::_exit(0);
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    ::_exit(1);
  }
}

}  // namespace sandcell::runner

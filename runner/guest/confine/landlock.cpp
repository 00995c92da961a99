#include "runner/guest/confine/landlock.hpp"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <stdexcept>

namespace sandcell::guest {
namespace {

// Distributions' headers are older than their users' kernels, so newer names are spelled out here.
constexpr std::uint64_t refer = 1U << 13;          // ABI 2
constexpr std::uint64_t truncate_file = 1U << 14;  // ABI 3
constexpr std::uint64_t resolve_unix = 1U << 16;   // ABI 9
constexpr std::uint64_t scope_abstract_unix = 1U;  // ABI 6

struct RulesetAttributes {
  std::uint64_t handled_access_fs;
  std::uint64_t handled_access_net;
  std::uint64_t scoped;
};

constexpr std::uint64_t directory_writes =
    LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_CHAR |
    LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SOCK |
    LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_BLOCK | LANDLOCK_ACCESS_FS_MAKE_SYM |
    refer;

class Ruleset {
 public:
  // The socket right concerns only sockets made outside the domain, so the sandbox's own work
  // wherever they are.
  Ruleset(std::uint32_t abi, bool restricts_sockets)
      : file_writes_(LANDLOCK_ACCESS_FS_WRITE_FILE | (abi >= 3 ? truncate_file : 0)),
        socket_use_(restricts_sockets && abi >= landlock_abi_for_sockets ? resolve_unix : 0) {
    const RulesetAttributes attributes{
        .handled_access_fs = file_writes_ | directory_writes | socket_use_,
        .scoped = restricts_sockets && abi >= 6 ? scope_abstract_unix : 0};
    ruleset_ = os::checked(
        static_cast<int>(syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0)),
        "cannot make a Landlock ruleset");
  }

  void allow_writes(const os::Fd& place) {
    struct stat status{};
    if (fstat(place.get(), &status) < 0) os::throw_errno("cannot look at a writable path");
    allow(place, file_writes_ | (S_ISDIR(status.st_mode) ? directory_writes : 0));
  }

  void allow_socket(const os::Fd& file) {
    if (socket_use_ != 0) allow(file, socket_use_);
  }

  void enforce() {
    if (syscall(SYS_landlock_restrict_self, ruleset_.get(), 0) < 0) {
      os::throw_errno("cannot enforce the Landlock rules");
    }
  }

 private:
  void allow(const os::Fd& place, std::uint64_t access) {
    const landlock_path_beneath_attr rule{.allowed_access = access, .parent_fd = place.get()};
    // EBADFD is for pipes and open sockets, which Landlock does not restrict.
    if (syscall(SYS_landlock_add_rule, ruleset_.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) < 0 &&
        errno != EBADFD) {
      os::throw_errno("cannot add a Landlock rule");
    }
  }

  std::uint64_t file_writes_;
  std::uint64_t socket_use_;
  os::Fd ruleset_;
};

bool is_open_for_writing(const os::Fd& file) {
  const int mode = fcntl(file.get(), F_GETFL) & O_ACCMODE;
  return mode == O_WRONLY || mode == O_RDWR;
}

}  // namespace

std::uint32_t landlock_abi() {
  const long abi =
      syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  return abi < 0 ? 0 : static_cast<std::uint32_t>(abi);
}

void apply_landlock(std::uint32_t abi, const wire::Confinement& confinement,
                    const std::vector<os::Fd>& writable_files, const ListedSockets& listed) {
  // Without Landlock, the host's FIFOs could be written. Its first version is of no use, since it
  // forbids moving any file to another directory.
  if (abi < 2) {
    throw std::runtime_error(
        "this kernel has " +
        (abi == 0 ? "no Landlock" : "only Landlock ABI " + std::to_string(abi)));
  }
  Ruleset rules(abi, !confinement.all_host_sockets);
  for (const std::string& path : confinement.writable_paths) {
    // A path that cannot be opened gets no rule, which only restricts more.
    if (const os::Fd place(open(path.c_str(), O_PATH | O_CLOEXEC)); place)
      rules.allow_writes(place);
  }
  for (const os::Fd& file : writable_files) {
    if (is_open_for_writing(file)) rules.allow_writes(file);
  }
  for (const os::Fd& file : listed.files()) rules.allow_socket(file);
  rules.enforce();
}

}  // namespace sandcell::guest

#include "runner/guest/broker/connect.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <cerrno>
#include <system_error>

#include "runner/guest/broker/processes.hpp"

namespace sandcell::guest {
namespace {

constexpr std::size_t name_offset = offsetof(sockaddr_un, sun_path);

[[noreturn]] void refuse(int error) { throw std::system_error(error, std::generic_category()); }

void connect_to(const os::Fd& socket, const void* address, socklen_t size) {
  if (connect(socket.get(), static_cast<const sockaddr*>(address), size) < 0) refuse(errno);
}

// Finds the file that the path means to the caller.
os::Fd resolve(const Thread& caller, std::string_view path) {
  constexpr std::string_view self = "/proc/self/";
  const auto place = path.starts_with(self) ? caller.directory / path.substr(self.size())
                                            : caller.directory / "cwd" / path;
  return os::checked(open(place.c_str(), O_PATH | O_CLOEXEC), "open");
}

// Connects through the descriptor, so the file that was checked is the one that is reached,
// whatever happens to its path.
void connect_to_file(const os::Fd& socket, const os::Fd& file) {
  sockaddr_un address{.sun_family = AF_UNIX};
  ("/proc/self/fd/" + std::to_string(file.get())).copy(address.sun_path, sizeof address.sun_path);
  connect_to(socket, &address, sizeof address);
}

}  // namespace

void connect_for(const TrappedCall& call, const OwnSockets& own, const ListedSockets& listed) {
  const Thread caller = find_thread(call.thread());
  const os::Fd socket = call.borrow(caller.process, static_cast<int>(call.argument(0)));
  const auto size = static_cast<socklen_t>(call.argument(2));
  sockaddr_storage address{};
  if (size > sizeof address) refuse(EINVAL);
  call.read(call.argument(1), &address, size);
  if (address.ss_family != AF_UNIX) return connect_to(socket, &address, size);

  if (size <= name_offset || size > sizeof(sockaddr_un)) refuse(EINVAL);
  const std::string_view name(reinterpret_cast<const char*>(&address) + name_offset,
                              size - name_offset);
  if (name.front() == '\0') {
    if (!own.has_abstract_name(name)) refuse(EPERM);
    return connect_to(socket, &address, size);
  }
  const os::Fd file = resolve(caller, name.substr(0, name.find('\0')));
  if (!listed.contains(file) && !own.has_file(file)) refuse(EACCES);
  connect_to_file(socket, file);
}

}  // namespace sandcell::guest

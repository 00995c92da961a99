#include "runner/guest/r/channel.hpp"

#include <endian.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "os/fd.hpp"
#include "runner/guest/r/api.hpp"

namespace sandcell::guest::r {
namespace {

constexpr int inherited_descriptor = 3;
constexpr int lowest_private_descriptor = 100;

using Header = std::array<char, 1 + sizeof(std::uint32_t)>;

os::Fd control;
bool cell_open = false;

[[noreturn]] void leave(int status) {
  api.R_CleanTempDir();
  _exit(status);
}

void write_exactly(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::send(control.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) leave(EXIT_SUCCESS);
    bytes.remove_prefix(count);
  }
}

void read_exactly(char* data, std::size_t size) {
  for (std::size_t have = 0; have < size;) {
    const ssize_t count = read(control.get(), data + have, size - have);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) leave(EXIT_SUCCESS);
    have += count;
  }
}

}  // namespace

void open_channel() {
  const os::Fd inherited(inherited_descriptor);
  control = os::checked(fcntl(inherited.get(), F_DUPFD_CLOEXEC, lowest_private_descriptor),
                        "the control socket");
  fcntl(control.get(), F_SETFL, 0);  // Blocking, however it was handed over.
  pthread_atfork(nullptr, nullptr, [] { control.reset(); });
}

bool in_fork() { return !control; }

bool in_cell() { return cell_open; }

void send(Letter letter, std::string_view payload) {
  if (in_fork()) return;
  if (letter == Letter::began || letter == Letter::done) cell_open = letter == Letter::began;
  const std::uint32_t length = htole32(payload.size());
  Header header{static_cast<char>(letter)};
  std::memcpy(&header[1], &length, sizeof length);
  // One write, so that the server wakes once.
  write_exactly(std::string(header.data(), header.size()).append(payload));
}

Frame receive(std::initializer_list<Letter> expected) {
  Header header{};
  read_exactly(header.data(), header.size());
  const auto letter = static_cast<Letter>(header[0]);
  if (std::ranges::find(expected, letter) == expected.end()) leave(EXIT_FAILURE);
  std::uint32_t length = 0;
  std::memcpy(&length, &header[1], sizeof length);
  std::string payload(le32toh(length), '\0');
  read_exactly(payload.data(), payload.size());
  return {letter, std::move(payload)};
}

}  // namespace sandcell::guest::r

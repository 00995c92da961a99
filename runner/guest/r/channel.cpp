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
#include <stdexcept>
#include <utility>

#include "runner/guest/r/api.hpp"
#include "runner/guest/r/temp_directory.hpp"
#include "runner/wire/channel.hpp"

namespace sandcell::guest::r {
namespace {

constexpr int inherited_control = 3;
constexpr int inherited_line = 4;
constexpr int lowest_private_descriptor = 100;

using Header = std::array<char, 1 + sizeof(std::uint32_t)>;

os::Fd control;
os::Fd line;
bool cell_open = false;

[[noreturn]] void leave(int status) {
  api.R_CleanTempDir();
  release_temp_directory();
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
  open_channel(os::Fd(inherited_control), os::Fd(inherited_line));
  pthread_atfork(nullptr, nullptr, [] {
    control.reset();
    line.reset();
  });
}

void open_channel(os::Fd new_control, os::Fd new_line) {
  control = out_of_the_way(std::move(new_control));
  if (!control) throw std::runtime_error("there is no control socket");
  fcntl(control.get(), F_SETFL, 0);  // Blocking, however it was handed over.
  line = out_of_the_way(std::move(new_line));
}

void bequeath_channel() {
  dup2(control.get(), inherited_control);
  dup2(line.get(), inherited_line);
}

std::vector<int> channel_descriptors() { return {control.get(), line.get()}; }

os::Fd out_of_the_way(os::Fd descriptor) {
  return os::Fd(fcntl(descriptor.get(), F_DUPFD_CLOEXEC, lowest_private_descriptor));
}

std::vector<os::Fd> receive_descriptors(int socket) {
  fcntl(socket, F_SETFL, 0);
  auto packet = wire::receive(socket);
  return packet ? std::move(packet->descriptors) : std::vector<os::Fd>();
}

std::vector<os::Fd> receive_from_line() { return receive_descriptors(line.get()); }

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

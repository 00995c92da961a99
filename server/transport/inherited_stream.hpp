#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "os/fd.hpp"
#include "os/loop/watch.hpp"

namespace sandcell::server {

// Non-blocking I/O on stdin or stdout, be it a pipe, a socket, a terminal or a file. O_NONBLOCK is
// never set on it: the parent shares that flag, and after SIGKILL we could not put it back.
class InheritedStream {
 public:
  enum class Direction : std::uint8_t { in, out };

  InheritedStream(int fd, Direction direction);

  // How many bytes moved, which is 0 if none can now. Nothing once the stream has ended or broken.
  std::optional<std::size_t> read(std::span<char> buffer);
  std::optional<std::size_t> write(std::string_view bytes);

  // Calls back for as long as a read or a write would not have to wait.
  void while_ready(std::function<void()> callback) {
    readiness_.while_readable(std::move(callback));
  }
  void stop_watching() { readiness_.stop_reading(); }

  // Whether the writer has closed its end, even if there is still input to read.
  bool hung_up() const;

 private:
  int fd_;
  bool is_socket_;
  os::Fd own_pipe_;  // The same pipe, opened again with flags of our own, where that is possible.
  os::Watch readiness_;
};

}  // namespace sandcell::server

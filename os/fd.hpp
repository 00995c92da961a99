#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace sandcell::os {

// Throws std::system_error from errno, as "<what>: <reason>".
[[noreturn]] void throw_errno(const std::string& what);

// The one owner of a file descriptor.
class Fd {
 public:
  Fd() = default;
  explicit Fd(int number) : number_(number) {}
  Fd(Fd&& other) noexcept : number_(other.release()) {}
  Fd& operator=(Fd&& other) noexcept {
    reset(other.release());
    return *this;
  }
  ~Fd() { reset(); }

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }
  int release() { return std::exchange(number_, -1); }
  void reset(int number = -1);

 private:
  int number_ = -1;
};

// Owns the result of a system call, or throws with `what` if the call failed.
Fd checked(int number, const std::string& what);

// Every descriptor made here closes on exec.
struct Pipe {
  Fd read;
  Fd write;
};
Pipe make_pipe();
std::pair<Fd, Fd> make_socket_pair(int type);
Fd duplicate(int fd);

// Opens the same pipe or file again, so that flags such as O_NONBLOCK are not shared.
Fd reopen(int fd, int flags);

void set_nonblocking(int fd);

// Blocks until all is written. Throws on failure.
void write_all(int fd, std::string_view bytes);

}  // namespace sandcell::os

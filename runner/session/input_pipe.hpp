#pragma once

#include <optional>
#include <string_view>

#include "os/fd.hpp"
#include "os/loop/writer.hpp"

namespace sandcell::runner {

// A worker's standard input.
class InputPipe {
 public:
  InputPipe();

  int read_end() const { return read_end_.get(); }

  // A final U+0004 ends the input, as Ctrl-D does. Returns false, and writes nothing, if the input
  // has ended or too much is still unread.
  [[nodiscard]] bool write(std::string_view text);

  // Drops what the cell did not read, and undoes an end of input.
  void reset();

  // Whether a read would block.
  bool starved() const;

 private:
  void open_writer(os::Fd fd);
  void close_if_ended();

  os::Fd read_end_;
  std::optional<os::Writer> writer_;
  bool used_ = false;
  bool ended_ = false;
};

// How many bytes a pipe holds.
std::size_t bytes_in_pipe(int fd);

}  // namespace sandcell::runner

#include "runner/call/call_input.hpp"

namespace sandcell::runner {

CallInput::CallInput(os::Fd write_end, std::string_view bytes) {
  os::set_nonblocking(write_end.get());
  os::Writer& writer = writer_.emplace(std::move(write_end), [this] { writer_.reset(); });
  writer.outbox.write(bytes);
  if (writer.outbox.pending() == 0) writer_.reset();
}

}  // namespace sandcell::runner

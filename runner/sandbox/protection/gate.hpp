#pragma once

#include <functional>
#include <optional>

#include "os/fd.hpp"
#include "os/loop/watch.hpp"

namespace sandcell::runner {

// Where the guest, before it starts any job, hands over its mount namespace and waits to be let on.
// Destroying a gate that is still shut ends the guest.
class Gate {
 public:
  // `on_arrival` gets the namespace, or nothing on failure, and may destroy this.
  explicit Gate(std::function<void(os::Fd)> on_arrival);

  int guest_end() const { return guest_end_.get(); }
  bool is_open() const { return open_; }

  // If called before the guest arrives, it does not have to wait.
  void open();

 private:
  os::Fd receive_namespace();
  void close_if_done();

  os::Fd guest_end_;  // Until the guest has arrived.
  std::optional<os::Watch> socket_;
  bool open_ = false;
};

}  // namespace sandcell::runner

#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>

#include "os/loop/watch.hpp"
#include "runner/wire/channel.hpp"

namespace sandcell::runner {

// The server's end of the guest's socket. Destroying it tells the guest to end everything.
class GuestLink {
 public:
  // Called from the event loop. Each may destroy the link.
  struct Events {
    std::function<void(wire::Received)> message;
    // Nothing more will come. The text is empty if the guest simply left.
    std::function<void(std::string)> closed;
  };

  GuestLink(os::Fd socket, Events events);

  // Never blocks: what the socket cannot take yet is queued, up to a bound.
  void send(wire::Packet packet);

  // Delivers what the guest has already sent, then `closed`, even if somebody holds the other end.
  void finish();

 private:
  void flush();
  void receive();
  void give_up(std::string fault);

  os::Watch socket_;
  Events events_;
  std::deque<wire::Packet> backlog_;
  std::string fault_;
};

}  // namespace sandcell::runner

#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "os/fd.hpp"
#include "runner/wire/messages.hpp"

// Messages and their descriptors over a SOCK_SEQPACKET socket, one packet each. A message that is
// too large for a packet travels in a memory file.
namespace sandcell::wire {

constexpr std::size_t max_message_bytes = std::size_t{16} << 20;
constexpr std::size_t max_descriptors = 64;

// Ready to be sent, now or later: it owns copies of its descriptors.
class Packet {
 public:
  // Throws if the message is over a limit or a descriptor is not open.
  explicit Packet(const Message& message, const std::vector<int>& descriptors = {});

  enum class Outcome { sent, would_block, closed };
  Outcome send(int socket) const;

 private:
  std::string bytes_;
  std::vector<os::Fd> descriptors_;
};

struct Received {
  Message message;
  std::vector<os::Fd> descriptors;  // They close on exec.
};

// The next message, or nothing if the peer has gone. Call when the socket is readable or blocks.
// Throws Malformed if the peer sent anything else.
std::optional<Received> receive(int socket);

}  // namespace sandcell::wire

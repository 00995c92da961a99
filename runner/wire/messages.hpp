#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

// What the server and the guest say to each other. Both come from one build, so there are no
// versions: a new field needs only a place in its message's fields().
namespace sandcell::wire {

// Where the guest finds its end of the socket.
constexpr int guest_socket = 3;

// What the guest enforces on top of bubblewrap's mounts and namespaces.
struct Confinement {
  std::vector<std::string> writable_paths;
  std::vector<std::string> private_paths;  // Mounts in which no host process keeps a socket.
  bool private_network = true;
  std::uint32_t max_landlock_abi = UINT32_MAX;
  std::optional<std::uint32_t> proxy_port;  // On the sandbox's 127.0.0.1.
  bool all_host_sockets = false;
  std::vector<std::string> host_sockets;  // Unix sockets that jobs may reach. Without links.

  static auto fields(auto& self) {
    return std::tie(self.writable_paths, self.private_paths, self.private_network,
                    self.max_landlock_abi, self.proxy_port, self.all_host_sockets,
                    self.host_sockets);
  }
  bool operator==(const Confinement&) const = default;
};

// The server's first message. Its descriptors are host files that jobs may open again to write,
// and last, with a confinement, the socket on which the guest waits for its mounts.
struct Setup {
  std::string working_directory;
  std::uint32_t descriptor_limit = 0;
  std::optional<Confinement> confinement;  // None when the sandbox is off.

  static auto fields(auto& self) {
    return std::tie(self.working_directory, self.descriptor_limit, self.confinement);
  }
  bool operator==(const Setup&) const = default;
};

// Its descriptors become 0, 1, 2, ... in the job.
struct Spawn {
  std::uint32_t job = 0;
  std::vector<std::string> arguments;
  std::vector<std::string> environment;  // NAME=value

  static auto fields(auto& self) { return std::tie(self.job, self.arguments, self.environment); }
  bool operator==(const Spawn&) const = default;
};

struct Signal {
  std::uint32_t job = 0;
  std::uint32_t number = 0;

  static auto fields(auto& self) { return std::tie(self.job, self.number); }
  bool operator==(const Signal&) const = default;
};

// The guest's answer to Setup: every restriction is in force. It carries the proxy's listener, if
// there is to be one.
struct Ready {
  static auto fields(auto& /*self*/) { return std::tie(); }
  bool operator==(const Ready&) const = default;
};

struct JobEnded {
  std::uint32_t job = 0;
  std::uint32_t wait_status = 0;
  std::uint32_t start_error = 0;  // The errno that kept it from starting, or 0.

  static auto fields(auto& self) { return std::tie(self.job, self.wait_status, self.start_error); }
  bool operator==(const JobEnded&) const = default;
};

// Asks for a socket in the sandbox's network namespace. The answers come in order.
struct MakeSocket {
  std::uint32_t family = 0;
  std::uint32_t type = 0;

  static auto fields(auto& self) { return std::tie(self.family, self.type); }
  bool operator==(const MakeSocket&) const = default;
};

// Carries the socket, unless there is an errno.
struct SocketMade {
  std::uint32_t error = 0;

  static auto fields(auto& self) { return std::tie(self.error); }
  bool operator==(const SocketMade&) const = default;
};

// Makes a job of an orphan that has come to the guest.
struct Adopt {
  std::uint32_t job = 0;
  std::uint32_t pid = 0;

  static auto fields(auto& self) { return std::tie(self.job, self.pid); }
  bool operator==(const Adopt&) const = default;
};

// To a worker or its copy, which want only what it carries.
struct Descriptors {
  static auto fields(auto& /*self*/) { return std::tie(); }
  bool operator==(const Descriptors&) const = default;
};

using Message =
    std::variant<Setup, Spawn, Signal, Ready, JobEnded, MakeSocket, SocketMade, Adopt, Descriptors>;

}  // namespace sandcell::wire

#pragma once

#include <functional>
#include <memory>

#include "net/address.hpp"
#include "net/channel.hpp"
#include "os/fd.hpp"

namespace sandcell::net {

// A TCP connection.
class Socket final : public Channel {
 public:
  // Throws std::system_error if `fd` cannot be watched.
  explicit Socket(os::Fd fd);
  ~Socket() override;

  // Throws Broken.
  os::Task<> connect(Address address);

  // Whether the peer has neither closed nor written, as a kept connection must not.
  bool is_quiet() const;

  // What has become of the peer, found without reading. One that has `finished` writing, and is
  // not behind with its reading, may be waiting for an answer or may be gone.
  enum class Peer { present, finished, gone };
  Peer peer() const;

  os::Task<> write(std::string_view bytes) override;
  os::Task<> finish_writing() override;
  void close() override;
  void abort() override;
  bool was_cut_short() const override { return was_reset_; }
  os::Clock::time_point last_active() const override { return last_active_; }

 private:
  os::Task<std::string_view> receive() override;
  std::size_t write_now(std::string_view bytes);
  void hold_large_block(bool holds);
  int fd() const;

  struct Descriptor;
  std::unique_ptr<Descriptor> descriptor_;
  os::Clock::time_point last_active_ = os::Clock::now();
  bool closed_ = false;
  bool is_untouched_ = true;
  bool has_finished_writing_ = false;
  bool was_reset_ = false;
  bool holds_large_block_ = false;
};

// Both throw std::system_error, which names the address.
os::Fd make_socket(const Address& address, int type);
os::Fd listen_on(const Address& address);

// Accepts connections for as long as it lives.
class Acceptor {
 public:
  // `accepted` must not destroy the acceptor.
  Acceptor(os::Fd listener, std::function<void(os::Fd)> accepted);

 private:
  void resume();
  void accept_one();

  os::Watch listener_;
  os::Timer retry_;
  std::function<void(os::Fd)> accepted_;
};

}  // namespace sandcell::net

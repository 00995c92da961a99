#pragma once

#include <memory>
#include <string>

#include "net/channel.hpp"
#include "net/openssl.hpp"

namespace sandcell::net {

// TLS 1.2 or later over another channel, which must outlive it. Carries HTTP/1.1 only.
class TlsChannel final : public Channel {
 public:
  // Both throw Broken. connect() verifies `host`, a name or an IP address, against the
  // certificates that this process trusts.
  static os::Task<std::unique_ptr<Channel>> accept(Channel& carrier, SSL_CTX* identity);
  static os::Task<std::unique_ptr<Channel>> connect(Channel& carrier, std::string host);

  TlsChannel(Channel& carrier, SSL_CTX* context);

  os::Task<> write(std::string_view bytes) override;
  os::Task<> finish_writing() override;
  void close() override { carrier_.close(); }
  void abort() override { carrier_.abort(); }
  bool was_cut_short() const override { return was_cut_short_; }
  void cut_short() override { carrier_.close(); }  // Without a close_notify.
  os::Clock::time_point last_active() const override { return carrier_.last_active(); }

 private:
  os::Task<std::string_view> receive() override;
  os::Task<> shake_hands();
  os::Task<bool> fill();
  os::Task<> flush();

  Channel& carrier_;
  Owned<SSL> ssl_;
  bool was_cut_short_ = false;
};

// A server's context, to which the caller adds its certificate and key.
Owned<SSL_CTX> make_server_context();

}  // namespace sandcell::net

#pragma once

#include <openssl/types.h>

#include <memory>
#include <string>
#include <string_view>

#include "net/http_reader.hpp"
#include "net/socket.hpp"
#include "os/loop/condition.hpp"

namespace sandcell::server {

// One client's socket: its requests in turn, and a whole or streamed response to each. Every wait
// on the client has a time limit. Operations throw net::Broken, and reading also net::BadMessage.
// Must be owned by a shared_ptr.
class Peer : public std::enable_shared_from_this<Peer> {
 public:
  explicit Peer(os::Fd socket) : socket_(std::move(socket)) {}

  os::Task<> secure(SSL_CTX* identity);

  // False once there will be no more.
  os::Task<bool> next_request();
  const net::Head& head() const { return head_; }
  std::string_view header(std::string_view name) const { return head_.headers.get(name); }
  os::Task<std::string> read_body();

  // For the response to the current request.
  void set_header(std::string_view name, std::string_view value) { headers_.set(name, value); }
  os::Task<> respond(int status, std::string_view type = {}, std::string_view body = {});

  os::Task<> begin_events();
  os::Task<> send_event(std::string fields);
  os::Task<> end_events();

  // Resumes after wake(), once the client has gone, or at the deadline. In an event stream it also
  // resumes after a keep-alive. The body must have been read.
  os::Task<> wait(os::Clock::time_point deadline = os::Clock::time_point::max());
  void wake() { changed_.notify_all(); }
  bool gone() const { return gone_; }

  // Whether the client is owed nothing, so that closing loses nothing.
  bool idle() const { return idle_; }
  os::Clock::time_point last_active() const { return socket_.last_active(); }

  void close();
  void close_after_response();

 private:
  net::Channel& channel() { return tls_ ? *tls_ : socket_; }
  void decide_on_reuse();
  os::Task<> write(std::string bytes);
  os::Task<> await_input();
  static os::Task<> look_ahead(std::shared_ptr<Peer> self);

  net::Socket socket_;
  std::unique_ptr<net::Channel> tls_;
  std::unique_ptr<net::HttpReader> reader_;  // Until the request has been read in full.
  net::Head head_;
  net::Headers headers_;
  os::Condition changed_;
  bool idle_ = true;
  bool first_request_ = true;
  bool last_request_ = false;
  bool streaming_ = false;
  bool looking_ahead_ = false;
  bool gone_ = false;
};

}  // namespace sandcell::server

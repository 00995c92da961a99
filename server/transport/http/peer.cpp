#include "server/transport/http/peer.hpp"

#include <algorithm>

#include "net/tls.hpp"
#include "protocol/limits.hpp"

namespace sandcell::server {
namespace {

using namespace std::chrono_literals;
using Since = net::Deadline::Since;

constexpr auto head_time = 10s;
constexpr auto body_time = 5min;
constexpr auto longest_stall = 30s;  // In a body, or while the client does not read.
constexpr auto linger_time = 10s;
constexpr auto keep_alive_interval = 10s;

// Longer than clients and proxies keep a spare connection, so that they close first and never
// send a request into one that we are closing.
constexpr auto idle_time = 120s;

void require_within_limit(std::uint64_t bytes) {
  if (bytes <= protocol::max_message_bytes) return;
  throw net::BadMessage("a message may have at most " +
                            std::to_string(protocol::max_message_bytes >> 20) +
                            " MiB; pass large data in a file",
                        413);
}

}  // namespace

os::Task<> Peer::secure(SSL_CTX* identity) {
  const net::Deadline deadline(socket_, head_time);
  tls_ = co_await net::TlsChannel::accept(socket_, identity);
}

os::Task<bool> Peer::next_request() {
  idle_ = true;
  head_ = {};
  headers_ = {};
  if (last_request_) {
    const net::Deadline deadline(socket_, linger_time);
    if (reader_) {
      co_await net::linger(channel());
    } else {
      co_await channel().finish_writing();
    }
    co_return false;
  }
  co_await await_input();
  if (gone_) co_return false;

  const net::Deadline deadline(socket_, head_time);
  reader_ = std::make_unique<net::HttpReader>(channel(), net::HttpParser::Kind::request);
  const bool begun = co_await reader_->read_head();
  if (!begun) co_return false;
  head_ = reader_->head();
  if (reader_->done()) reader_.reset();
  idle_ = false;
  co_return true;
}

os::Task<> Peer::await_input() {
  const net::Deadline deadline(socket_,
                               std::exchange(first_request_, false) ? head_time : idle_time);
  while (looking_ahead_) co_await changed_.wait();
  if (!gone_ && !channel().has_unread()) co_await look_ahead(shared_from_this());
}

// Only a read shows that the client has closed. What comes instead is its next request.
os::Task<> Peer::look_ahead(std::shared_ptr<Peer> self) {
  try {
    const std::string_view bytes = co_await self->channel().read();
    self->channel().unread(bytes);
    if (bytes.empty()) self->gone_ = true;
  } catch (const net::Broken&) {
    self->gone_ = true;
  }
  self->looking_ahead_ = false;
  self->wake();
}

os::Task<std::string> Peer::read_body() {
  std::string body;
  if (!reader_) co_return body;
  require_within_limit(head_.content_length.value_or(0));
  if (head_.is_http_1_1 && net::equal_ignoring_case(header("Expect"), "100-continue")) {
    co_await write(net::status_line(100) + "\r\n");
  }
  const net::Deadline whole(socket_, body_time);
  const net::Deadline stall(socket_, longest_stall, Since::last_activity);
  while (!reader_->done()) {
    const std::string piece = co_await reader_->read_body();
    require_within_limit(body.size() + piece.size());
    body += piece;
  }
  reader_.reset();
  co_return body;
}

// After a body that was not read, there is no telling where the next request begins.
void Peer::decide_on_reuse() {
  if (reader_ || !head_.keep_alive || !head_.is_http_1_1) last_request_ = true;
  if (last_request_) set_header("Connection", "close");
}

os::Task<> Peer::write(std::string bytes) {
  const net::Deadline deadline(socket_, longest_stall, Since::last_activity);
  co_await channel().write(bytes);
}

os::Task<> Peer::respond(int status, std::string_view type, std::string_view body) {
  decide_on_reuse();
  if (!type.empty()) set_header("Content-Type", type);
  std::string response = net::whole_response(status, std::exchange(headers_, {}), body);
  if (head_.method == "HEAD") response.resize(response.size() - body.size());
  return write(std::move(response));
}

os::Task<> Peer::begin_events() {
  decide_on_reuse();
  streaming_ = true;
  set_header("Content-Type", "text/event-stream");
  if (headers_.count("Cache-Control") == 0) set_header("Cache-Control", "no-cache, no-transform");
  set_header("X-Accel-Buffering", "no");
  // nginx speaks HTTP/1.0 to its upstream by default, where closing ends the body.
  if (head_.is_http_1_1) set_header("Transfer-Encoding", "chunked");
  return write(net::status_line(200) + std::exchange(headers_, {}).text());
}

os::Task<> Peer::send_event(std::string fields) {
  return write(head_.is_http_1_1 ? net::chunk(fields) : std::move(fields));
}

os::Task<> Peer::end_events() {
  streaming_ = false;
  return send_event({});
}

os::Task<> Peer::wait(os::Clock::time_point deadline) {
  if (gone_) co_return;
  if (!looking_ahead_ && !channel().has_unread()) {
    looking_ahead_ = true;
    os::detach(look_ahead(shared_from_this()));
  }
  const auto keep_alive = last_active() + keep_alive_interval;
  if (streaming_ && os::Clock::now() >= keep_alive) {
    // Without a blank line, which some clients take for an empty event.
    co_await send_event(": keep-alive\n");
  } else {
    co_await changed_.wait(streaming_ ? std::min(deadline, keep_alive) : deadline);
  }
}

void Peer::close() {
  gone_ = true;
  socket_.close();
  wake();
}

void Peer::close_after_response() {
  last_request_ = true;
  if (idle_) close();
}

}  // namespace sandcell::server

#include "proxy/exchange.hpp"

#include "os/loop/both.hpp"
#include "proxy/error_response.hpp"
#include "proxy/request_check.hpp"

namespace sandcell::proxy {
namespace {

constexpr std::chrono::seconds longest_silence_after_answer{10};

std::string text_of(const net::Head& response) {
  return "HTTP/1.1 " + std::to_string(response.status) + " " + response.reason + "\r\n" +
         response.headers.text();
}

// The next piece of a body as it goes on the wire, with the last chunk if the body ends there.
os::Task<std::string> next_piece(net::HttpReader& message, bool chunked) {
  std::string piece = co_await message.read_body();
  if (!chunked) co_return piece;
  co_return (piece.empty() ? "" : net::chunk(piece)) + (message.done() ? net::chunk("") : "");
}

// The answer to TRACE is the request itself, with the login for the upstream proxy.
void refuse_echo_from_upstream(Gate& gate, const std::string& method, const Url& url) {
  const bool echoes =
      net::equal_ignoring_case(method, "TRACE") || net::equal_ignoring_case(method, "TRACK");
  if (!echoes || url.tls || gate.upstreams.choose(url.destination, true) == nullptr) return;
  gate.check({.action = method + " " + url.destination.authority(),
              .rule = "the rule against echoing a request through the upstream proxy",
              .instead = "Use another method"});
}

}  // namespace

os::Task<bool> Exchange::run(Url url) {
  const net::Head& head = request_.head();
  const std::string action = head.method + " " + url.destination.authority();
  refuse_echo_from_upstream(link_.gate(), head.method, url);
  may_be_stale_ = link_.can_reuse(url.destination);
  if (may_be_stale_) {
    Gate::note_allowed(action);
  } else {
    const auto use = url.tls ? Link::Use::https : Link::Use::plain_http;
    co_await link_.dial(url.destination, use, action);
  }
  const std::string start = request_head(url);
  co_await link_.server().write(start);

  is_sending_ = head.has_body;
  if (is_sending_) {
    // Side by side, since the server may answer first: with 100 Continue, or with a refusal.
    auto running = os::both(send_body(), answer(), [this] { stop(); });
    co_await std::move(running);
  } else {
    co_await answer();
  }
  if (!keep_server_) link_.drop_server();
  co_return keep_client_;
}

void Exchange::stop() {
  is_stopped_ = true;
  link_.server().close();
  if (has_answered_) client_.abort();
}

std::string Exchange::request_head(const Url& url) {
  net::Head& head = request_.head();
  std::string target = url.target;
  if (const Upstream* upstream = link_.http_upstream()) {
    target.insert(0, "http://" + std::string(head.headers.get("Host")));
    if (!upstream->authorization.empty()) {
      head.headers.set("Proxy-Authorization", upstream->authorization);
    }
  }
  return head.method + " " + target + " HTTP/1.1\r\n" + head.headers.text();
}

os::Task<> Exchange::send_body() {
  bool server_listens = true;
  while (!request_.done()) {
    const std::string piece = co_await next_piece(request_, request_.head().chunked);
    try {
      if (server_listens) co_await link_.server().write(piece);
    } catch (const net::Broken&) {
      server_listens = false;  // Its answer may still be there to read.
    }
  }
  is_sending_ = false;
}

// Tells of the server's failure itself, since the client may send no more until it hears something.
os::Task<> Exchange::answer() {
  std::string failure;
  try {
    co_await relay_responses();
  } catch (const net::Broken& error) {
    if (is_stopped_) throw;
    if (has_answered_) client_.abort();
    // A client tries again when a kept connection just closes, and does not after a 502.
    if (std::exchange(has_answered_, true) || may_be_stale_) throw;
    failure = failure_response(502, error);
  }
  if (!failure.empty()) co_await client_.write(failure);
  if (is_sending_) link_.server().close();
  if (keep_client_ || !is_sending_) co_return;
  // send_body() now throws the rest away, for a client that reads only once it has written.
  linger_.emplace(client_, longest_silence_after_answer, net::Deadline::Since::last_activity);
  co_await client_.finish_writing();
}

os::Task<> Exchange::relay_responses() {
  using enum net::HttpParser::Kind;
  const net::Head& asked = request_.head();
  for (;;) {
    net::HttpReader reader(link_.server(),
                           asked.method == "HEAD" ? response_without_body : response);
    bool answered = false;
    try {
      answered = co_await reader.read_head();
    } catch (const net::BadMessage& error) {
      may_be_stale_ = false;
      throw net::Broken(std::string("the server's answer was refused: ") + error.what());
    }
    if (!answered) throw net::Broken("the server closed the connection without an answer");
    may_be_stale_ = false;
    net::Head& head = reader.head();
    if (head.status >= 200) co_return co_await relay_final(reader);

    head.upgrade = head.status == 101;
    if (head.upgrade && !asked.upgrade) throw net::Broken("the server switched protocols unasked");
    rewrite_hop_headers(head, false);
    const std::string interim = text_of(head);
    if (asked.is_http_1_1) co_await client_.write(interim);
    if (head.upgrade) {
      has_answered_ = true;
      co_return co_await net::splice(client_, link_.server());
    }
  }
}

os::Task<> Exchange::relay_final(net::HttpReader& response) {
  net::Head& head = response.head();
  const net::Head& asked = request_.head();
  const bool chunked = head.has_body && head.chunked && asked.is_http_1_1;
  const bool framed = !head.has_body || head.content_length || chunked;
  keep_client_ = asked.keep_alive && framed && request_.done();
  keep_server_ = head.keep_alive && keep_client_;
  head.upgrade = false;
  rewrite_hop_headers(head, chunked);
  if (!keep_client_ || !asked.is_http_1_1) {
    head.headers.add("Connection", keep_client_ ? "keep-alive" : "close");
  }

  has_answered_ = true;
  std::string bytes = text_of(head);
  // One write for a small response.
  if (!response.done() && head.content_length && link_.server().has_unread()) {
    const std::string piece = co_await response.read_body();
    bytes += piece;
  }
  co_await client_.write(bytes);
  while (!response.done()) {
    try {
      bytes = co_await next_piece(response, chunked);
    } catch (const net::BadMessage&) {
      if (!framed) client_.abort();  // Nothing else would show that some is missing.
      throw;
    }
    co_await client_.write(bytes);
  }
  const bool ends_with_connection = head.has_body && !head.content_length && !head.chunked;
  if (ends_with_connection && link_.server().was_cut_short()) {
    client_.cut_short();
    throw net::Broken("the answer may have been cut short");
  }
}

}  // namespace sandcell::proxy

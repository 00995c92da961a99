#include "server/transport/http/delivery.hpp"

#include <algorithm>
#include <charconv>

#include "server/transport/http/messages.hpp"

namespace sandcell::server {
namespace {

constexpr std::chrono::seconds quick{1};
constexpr std::size_t most_kept_answers = 16;
constexpr std::size_t most_kept_bytes = std::size_t{32} << 20;

// A write can succeed after the client has gone, so a small answer is kept even then.
constexpr std::size_t largest_kept_once_sent = 8192;

// Drops the oldest answers past the bounds.
void trim_kept_answers(ProtocolSession& session) {
  std::size_t count = 0;
  std::size_t bytes = 0;
  for (auto next = session.streams.end(); next != session.streams.begin();) {
    const Answer& answer = *(--next)->second;
    if (!answer.settled()) continue;
    const bool fits = ++count <= most_kept_answers && bytes <= most_kept_bytes;
    bytes += answer.reply().size();
    if (!fits) next = session.streams.erase(next);
  }
}

bool accepts_events(const Peer& peer) {
  const auto types = peer.head().headers.items("Accept");
  return types.empty() || std::ranges::any_of(types, [](const std::string& type) {
           return type.starts_with("text/event-stream") || type.starts_with("*/*");
         });
}

class Delivery {
 public:
  Delivery(Peer& peer, std::shared_ptr<Answer> answer, std::shared_ptr<ProtocolSession> session,
           std::uint64_t stream = 0)
      : peer_(peer), answer_(std::move(answer)), session_(std::move(session)), stream_(stream) {
    answer_->attach(peer_);
  }
  Delivery(const Delivery&) = delete;
  Delivery& operator=(const Delivery&) = delete;
  ~Delivery() {
    if (answer_->read_by(peer_)) answer_->abandon();
  }

  os::Task<> run() {
    const bool may_stream = accepts_events(peer_);
    const auto deadline = may_stream ? os::Clock::now() + quick : os::Clock::time_point::max();
    while (waiting() && os::Clock::now() < deadline) co_await peer_.wait(deadline);
    if (!answer_->reply().empty()) {
      co_await peer_.respond(200, "application/json", answer_->reply());
    } else if (may_stream) {
      co_await stream();  // An empty one after a cancellation.
    } else if (answer_->settled()) {
      co_await peer_.respond(202);
    }
  }

  os::Task<> stream() {
    if (session_ && stream_ == 0 && waiting()) {
      trim_kept_answers(*session_);
      stream_ = ++session_->streams_begun;
      session_->streams.emplace(stream_, answer_);
    }
    co_await peer_.begin_events();
    // Earlier clients would try to parse an event without data.
    if (stream_ != 0 && session_->connection->revision() >= protocol::Revision::v2025_11_25) {
      co_await peer_.send_event(next_id() + "data:\n\n");
    }
    while (waiting()) {
      const std::string progress = answer_->take_progress();
      if (progress.empty()) {
        co_await peer_.wait();
      } else {
        co_await send(progress);
      }
    }
    if (!answer_->reply().empty() && answer_->read_by(peer_)) {
      co_await send(answer_->reply());
      if (session_ && !peer_.gone() && answer_->reply().size() > largest_kept_once_sent) {
        session_->streams.erase(stream_);
      }
    }
    co_await peer_.end_events();
  }

 private:
  bool waiting() const { return !answer_->settled() && !peer_.gone() && answer_->read_by(peer_); }

  // The stream's number, and one that makes the id unique.
  std::string next_id() {
    if (stream_ == 0) return {};
    return "id: " + std::to_string(stream_) + "-" + std::to_string(++session_->events_sent) + "\n";
  }

  os::Task<> send(const std::string& json) {
    return peer_.send_event(next_id() + message_event(json));
  }

  Peer& peer_;
  std::shared_ptr<Answer> answer_;
  std::shared_ptr<ProtocolSession> session_;
  std::uint64_t stream_;  // 0 unless it can be resumed.
};

}  // namespace

os::Task<> deliver(Peer& peer, std::shared_ptr<Answer> answer,
                   std::shared_ptr<ProtocolSession> session) {
  Delivery delivery(peer, std::move(answer), std::move(session));
  co_await delivery.run();
}

os::Task<> resume(Peer& peer, std::shared_ptr<ProtocolSession> session) {
  const std::string_view id = peer.header("Last-Event-ID");
  std::uint64_t stream = 0;
  std::from_chars(id.begin(), id.end(), stream);
  const auto found = session->streams.find(stream);
  if (found == session->streams.end() ||
      (found->second->settled() && found->second->reply().empty())) {
    throw net::BadMessage("that stream has nothing more to give", 410);
  }
  Delivery delivery(peer, found->second, std::move(session), stream);
  co_await delivery.stream();
}

}  // namespace sandcell::server

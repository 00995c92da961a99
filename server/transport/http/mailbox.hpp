#pragma once

#include <deque>
#include <functional>
#include <string>

#include "server/transport/http/peer.hpp"
#include "server/transport/sink.hpp"

namespace sandcell::server {

// A sink that holds messages until a peer sends them. It outlives a socket, and a client that
// comes back takes over as its reader.
class Mailbox : public Sink {
 public:
  void attach(Peer& peer) {
    wake_reader();
    reader_ = &peer;
  }
  void detach() { reader_ = nullptr; }  // A reader must, before it ends.
  bool has_reader() const { return reader_ != nullptr; }
  bool read_by(const Peer& peer) const { return reader_ == &peer; }

 protected:
  void wake_reader() {
    if (reader_ != nullptr) reader_->wake();
  }

 private:
  Peer* reader_ = nullptr;
};

// For one POST of Streamable HTTP.
class Answer final : public Mailbox {
 public:
  explicit Answer(std::function<void()> on_abandoned) : on_abandoned_(std::move(on_abandoned)) {}

  // Detaches the reader, and calls back if it has not waited for the answer.
  void abandon() {
    detach();
    if (!settled_) on_abandoned_();
  }

  void progress(std::string notification) override {
    progress_ = std::move(notification);
    wake_reader();
  }
  void answer(std::string reply) override {
    reply_ = std::move(reply);
    no_answer();
  }
  void no_answer() override {
    settled_ = true;
    wake_reader();
  }

  std::string take_progress() { return std::exchange(progress_, {}); }  // The latest, if any.
  bool settled() const { return settled_; }
  const std::string& reply() const { return reply_; }  // Empty if there is none.

 private:
  std::function<void()> on_abandoned_;
  std::string progress_;
  std::string reply_;
  bool settled_ = false;
};

// For all messages of an HTTP+SSE connection.
class EventQueue final : public Mailbox {
 public:
  void progress(std::string notification) override {
    if (has_reader() && empty()) answer(std::move(notification));
  }
  void answer(std::string reply) override {
    if (bytes_ > most_bytes) return end();
    bytes_ += reply.size();
    messages_.push_back(std::move(reply));
    wake_reader();
  }
  void no_answer() override {}

  // The stream ends after the messages that it has.
  void end() {
    ended_ = true;
    wake_reader();
  }
  bool ended() const { return ended_; }

  // The client is so far behind that it should ask for no more.
  bool congested() const { return bytes_ > most_bytes / 8; }

  bool empty() const { return messages_.empty(); }
  const std::string& front() const { return messages_.front(); }
  void pop() {
    bytes_ -= front().size();
    messages_.pop_front();
  }

 private:
  static constexpr std::size_t most_bytes = std::size_t{64} << 20;

  std::deque<std::string> messages_;
  std::size_t bytes_ = 0;
  bool ended_ = false;
};

}  // namespace sandcell::server

#include "server/transport/stdout_sink.hpp"

#include <unistd.h>

#include <utility>

namespace sandcell::server {

StdoutSink::StdoutSink() : stream_(STDOUT_FILENO, InheritedStream::Direction::out) {}

void StdoutSink::progress(std::string notification) {
  if (backlog_.empty()) answer(std::move(notification));
}

void StdoutSink::answer(std::string reply) {
  if (broken_) return;
  reply += '\n';
  backlog_bytes_ += reply.size();
  backlog_.push_back(std::move(reply));
  if (backlog_.size() > 1) return;
  flush();
  if (broken_) {
    settle();
  } else if (!backlog_.empty()) {
    stream_.while_ready([this] {
      flush();
      if (backlog_.empty()) settle();
    });
  }
}

void StdoutSink::flush() {
  while (!backlog_.empty()) {
    const auto count = stream_.write(std::string_view(backlog_.front()).substr(written_));
    if (!count) {
      broken_ = true;
      backlog_.clear();
      backlog_bytes_ = 0;
      return;
    }
    if (*count == 0) return;
    written_ += *count;
    backlog_bytes_ -= *count;
    if (written_ == backlog_.front().size()) {
      backlog_.pop_front();
      written_ = 0;
    }
  }
}

void StdoutSink::settle() {
  stream_.stop_watching();
  if (on_settled_) on_settled_();
}

}  // namespace sandcell::server

#pragma once

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <exception>
#include <string>

#include "net/channel.hpp"

namespace sandcell::test {

// Gives out a text in pieces of one size, and then ends.
class ScriptedChannel final : public net::Channel {
 public:
  ScriptedChannel(std::string text, std::size_t piece_size)
      : text_(std::move(text)), left_(text_), piece_size_(piece_size) {}

  os::Task<> write(std::string_view /*bytes*/) override { co_return; }
  os::Task<> finish_writing() override { co_return; }
  void close() override {}
  os::Clock::time_point last_active() const override { return {}; }

 private:
  os::Task<std::string_view> receive() override {
    const std::string_view piece = left_.substr(0, piece_size_);
    left_.remove_prefix(piece.size());
    co_return piece;
  }

  std::string text_;
  std::string_view left_;
  std::size_t piece_size_;
};

// Runs the loop until the task ends, and throws what it threw.
inline void run(os::Task<> task) {
  std::exception_ptr failure;
  boost::asio::co_spawn(os::loop(), std::move(task), [&](const std::exception_ptr& thrown) {
    failure = thrown;
    os::stop_loop();
  });
  os::run_loop();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace sandcell::test

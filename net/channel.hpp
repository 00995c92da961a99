#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "os/loop/loop.hpp"
#include "os/loop/task.hpp"
#include "os/loop/watch.hpp"

namespace sandcell::net {

// A connection failed, timed out or was closed here.
class Broken : public std::runtime_error {
 public:
  explicit Broken(const std::string& reason, int code = 0)
      : std::runtime_error(reason), code_(code) {}

  // The errno, or 0 if no call on a socket failed.
  int code() const { return code_; }

 private:
  int code_;
};

// A stream of bytes each way, with at most one read and one write under way. It holds no buffer
// while it waits, so an idle connection costs next to nothing.
class Channel {
 public:
  Channel() = default;
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  virtual ~Channel() = default;

  // The next bytes, or none at the end. They lie in a buffer that all channels share: use them, or
  // pass them to write(), before awaiting anything else.
  os::Task<std::string_view> read();

  // Makes `bytes` the next to be read.
  void unread(std::string_view bytes) { unread_.insert(0, bytes); }
  bool has_unread() const { return !unread_.empty(); }

  // Copies what it cannot write at once.
  virtual os::Task<> write(std::string_view bytes) = 0;

  // Tells the peer that nothing more will come. Reading goes on.
  virtual os::Task<> finish_writing() = 0;

  // Makes every operation, waiting or later, throw Broken.
  virtual void close() = 0;

  // Closes so that the peer sees a failure, unless it has been told that it has everything.
  virtual void abort() { close(); }

  // Whether the end that read() reported may have come before the peer had said everything, and
  // how to pass such an end on.
  virtual bool was_cut_short() const { return false; }
  virtual void cut_short() { abort(); }

  // When bytes last moved in either direction.
  virtual os::Clock::time_point last_active() const = 0;

 private:
  virtual os::Task<std::string_view> receive() = 0;
  os::Task<std::string_view> take_unread();

  std::string unread_;
};

// Copies both ways, passing on each end of input, until both have ended. A failure aborts both.
os::Task<> splice(Channel& one, Channel& other);

// Lets the peer read a last answer: closing with its request unread would reset the connection.
os::Task<> linger(Channel& channel);

// Closes a channel when a time is up, unless it is destroyed first.
class Deadline {
 public:
  enum class Since { now, last_activity };
  Deadline(Channel& channel, os::Clock::duration limit, Since since = Since::now);

 private:
  void check_after(os::Clock::duration delay);

  Channel& channel_;
  os::Clock::duration limit_;
  Since since_;
  os::Timer timer_;
};

}  // namespace sandcell::net

#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "os/loop/watch.hpp"
#include "server/placement/dispatch.hpp"
#include "server/placement/host_process.hpp"
#include "server/placement/last_words.hpp"
#include "server/placement/slurm_job.hpp"

namespace sandcell::server {

// An MCP client of one job. Destroying it ends the job.
class FarLink {
 public:
  using Ticket = std::uint64_t;

  // Called from the loop. Only `lost` may destroy the link.
  struct Events {
    std::function<void()> ready;
    std::function<void(Ticket, dispatch::Answer)> answered;  // Ticket 0 is nobody's.
    std::function<void(std::string_view lines)> recorded;
    std::function<void(const std::string& cause)> lost;
  };

  // The launcher must outlive this. `longest_line` bounds a message from the far side.
  FarLink(const Launcher& launcher, protocol::Json assignment, std::size_t longest_line,
          Events events);
  FarLink(const FarLink&) = delete;
  FarLink& operator=(const FarLink&) = delete;
  ~FarLink();

  bool ready() const { return ready_; }
  bool busy() const { return busy_; }

  // Why it is not ready yet.
  std::string describe_wait() const;

  // With `unattended`, the far side answers at once and keeps the output for a later call.
  // Throws std::length_error, for the model, if the request is too long.
  Ticket send(const runner::Request& request, bool unattended);
  void cancel(Ticket ticket);
  void leave(Ticket ticket);

 private:
  Ticket call(const char* tool, protocol::Json arguments,
              protocol::Json meta = protocol::Json::object());
  void write(std::string message);
  void on_printed(std::string_view bytes);
  void on_line(std::string_view line);
  void on_answer(Ticket ticket, dispatch::Answer answer);
  void on_complaint(const std::string& line);
  void on_ended(const std::string& how);
  void check_pulse();
  void give_up(std::string reason);

  const Launcher& launcher_;
  protocol::Json assignment_;  // Until the far side has shown that it is there.
  Events events_;
  std::size_t longest_line_;
  QueuedJob job_;
  std::string line_;
  LastWords last_words_;
  std::string fault_;
  Ticket last_ticket_ = 0;
  Ticket assigning_ = 0;
  int silent_checks_ = 0;
  bool ready_ = false;
  bool busy_ = false;
  bool leaving_ = false;
  os::Timer timer_;
  HostProcess process_;
};

}  // namespace sandcell::server

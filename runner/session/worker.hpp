#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "os/loop/outbox.hpp"
#include "os/loop/watch.hpp"
#include "runner/sandbox/sandbox.hpp"
#include "runner/session/frames.hpp"
#include "runner/session/input_pipe.hpp"
#include "runner/session/output_pipe.hpp"

namespace sandcell::runner {

// The server's end of one interpreter. Must not outlive its sandbox.
class Worker {
 public:
  // Neither may destroy the worker.
  struct Events {
    OutputPipe::Sink printed;
    std::function<void(Report)> reported;  // May throw BadFrame, which kills the worker.
  };

  // Starts the process, or wakes it, with these descriptors.
  using Start = std::function<JobId(const std::vector<int>& descriptors)>;

  Worker(Sandbox& sandbox, const Start& start, Events events);

  JobId job() const { return job_; }
  InputPipe& input() { return input_; }
  OutputPipe& output() { return output_; }

  void send(Order order, std::string_view payload = {});
  void interrupt();

  // Sends an order that the worker answers, in turn. The answer is nothing if it died first, which
  // whoever destroys the worker tells through take_unanswered().
  using Answered = std::function<void(const std::optional<std::string>&)>;
  void request(Order order, std::string_view payload, Answered answered);
  std::deque<Answered> take_unanswered() { return std::exchange(unanswered_, {}); }

  // For the next order that takes one. False if the worker does not collect them.
  [[nodiscard]] bool pass(int descriptor);

  // Until then it may not be ready for a signal.
  bool has_spoken() const { return started_; }

  // `reason` completes "Python ...", and is what describe() will then say.
  void kill(std::string reason);
  bool dying() const { return !kill_reason_.empty(); }

  // Completes "Python ..." with why the worker ended.
  std::string describe(const Exit& exit) const;

 private:
  Worker(Sandbox& sandbox, const Start& start, Events events, os::Pipe output,
         std::pair<os::Fd, os::Fd> control, std::pair<os::Fd, os::Fd> line);
  void read_reports();
  void on_report(Report report);
  void end_cell(Report::Kind kind);
  void stop_if_it_throws(const std::function<void()>& work);

  Sandbox& sandbox_;
  std::function<void(Report)> reported_;
  InputPipe input_;
  OutputPipe output_;
  os::Watch control_;
  os::Outbox orders_{control_};
  os::Fd line_;
  FrameReader reports_;
  std::deque<Answered> unanswered_;
  os::Timer exit_grace_;
  os::Timer cell_time_;
  std::shared_ptr<Worker*> self_ =
      std::make_shared<Worker*>(this);  // For callbacks to hold weakly.
  JobId job_ = 0;
  bool started_ = false;
  bool ending_ = false;  // The cell's last report waits for a look at the limits.
  std::string kill_reason_;
};

}  // namespace sandcell::runner

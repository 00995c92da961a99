#include "runner/session/worker.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "runner/sandbox/limits/breach.hpp"
#include "runner/wire/channel.hpp"

namespace sandcell::runner {
namespace {

// An interpreter may close its socket a little before it exits.
constexpr std::chrono::seconds exit_grace{2};
constexpr std::size_t most_unread_orders = 32U << 20U;

bool ends_cell(Report::Kind kind) {
  using enum Report::Kind;
  return kind == succeeded || kind == failed || kind == interrupted;
}

}  // namespace

Worker::Worker(Sandbox& sandbox, const Start& start, Events events)
    : Worker(sandbox, start, std::move(events), os::make_pipe(), os::make_socket_pair(SOCK_STREAM),
             os::make_socket_pair(SOCK_SEQPACKET)) {}

Worker::Worker(Sandbox& sandbox, const Start& start, Events events, os::Pipe output,
               std::pair<os::Fd, os::Fd> control, std::pair<os::Fd, os::Fd> line)
    : sandbox_(sandbox),
      reported_(std::move(events.reported)),
      output_(std::move(output.read), std::move(events.printed)),
      control_(std::move(control.first)),
      line_(std::move(line.first)) {
  job_ = start({input_.read_end(), output.write.get(), output.write.get(), control.second.get(),
                line.second.get()});
  os::set_nonblocking(line_.get());
  os::set_nonblocking(control_.fd());
  control_.while_readable([this] { read_reports(); });
}

void Worker::send(Order order, std::string_view payload) {
  if (orders_.pending() > most_unread_orders) return kill("stopped reading its control socket");
  orders_.write(encode_frame(order, payload));
  if (order != Order::run && order != Order::run_sql) return;
  sandbox_.activate(job_);
  if (const auto time = sandbox_.limits().cell_time) {
    cell_time_.after(*time, [this] { kill(describe_breach(Limit::cell_time, sandbox_.limits())); });
  }
}

void Worker::request(Order order, std::string_view payload, Answered answered) {
  unanswered_.push_back(std::move(answered));
  send(order, payload);
}

bool Worker::pass(int descriptor) {
  return wire::Packet(wire::Descriptors{}, {descriptor}).send(line_.get()) ==
         wire::Packet::Outcome::sent;
}

void Worker::interrupt() { sandbox_.signal(job_, SIGINT); }

void Worker::kill(std::string reason) {
  if (dying()) return;
  kill_reason_ = std::move(reason);
  control_.stop_reading();
  sandbox_.signal(job_, SIGKILL);
}

std::string Worker::describe(const Exit& exit) const {
  if (!exit.breach.empty()) return exit.breach;
  if (dying()) return kill_reason_;
  if (exit.kind == Exit::Kind::not_started) {
    return std::string("could not start: ") + std::strerror(exit.code);
  }
  const std::string ending = exit.kind == Exit::Kind::exited
                                 ? "exited with status " + std::to_string(exit.code)
                                 : "was killed by signal " + std::to_string(exit.code) + " (" +
                                       ::strsignal(exit.code) + ")";
  return started_ ? ending : "could not start: it " + ending;
}

void Worker::read_reports() {
  static std::array<char, 65536> block;  // One thread reads for all sessions.
  const ssize_t count = ::read(control_.fd(), block.data(), block.size());
  if (count < 0 && (errno == EAGAIN || errno == EINTR)) return;
  if (count <= 0) {
    control_.stop_reading();
    exit_grace_.after(exit_grace, [this] { kill("closed its control socket and was stopped"); });
    return;
  }
  started_ = true;
  reports_.feed({block.data(), static_cast<std::size_t>(count)});
  stop_if_it_throws([this] {
    while (auto report = reports_.next()) on_report(std::move(*report));
  });
}

// A cell that failed because the kernel refused it a process must end with the name of the limit.
void Worker::on_report(Report report) {
  const bool is_answer = report.kind == Report::Kind::answer;
  if (is_answer ? unanswered_.empty() : ending_) throw BadFrame("a message out of turn");
  if (is_answer) {
    const Answered answered = std::move(unanswered_.front());
    unanswered_.pop_front();
    return answered(std::move(report.payload));
  }
  if (!ends_cell(report.kind)) return reported_(std::move(report));
  cell_time_.cancel();
  ending_ = true;
  sandbox_.if_within_limits(job_, [weak = std::weak_ptr(self_), kind = report.kind] {
    if (const auto self = weak.lock()) (*self)->end_cell(kind);
  });
}

void Worker::end_cell(Report::Kind kind) {
  ending_ = false;
  if (!dying()) stop_if_it_throws([&] { reported_({kind}); });
}

void Worker::stop_if_it_throws(const std::function<void()>& work) {
  try {
    work();
  } catch (const BadFrame& error) {
    kill(std::string("wrote ") + error.what() + " to its control socket and was stopped");
  } catch (const std::exception& error) {
    kill(std::string("was stopped: ") + error.what());
  }
}

}  // namespace sandcell::runner

#include "server/placement/far_link.hpp"

#include <utility>

#include "os/loop/log.hpp"
#include "protocol/limits.hpp"

namespace sandcell::server {
namespace {

using protocol::Json;

// A node that loses power, or its network, closes nothing.
constexpr std::chrono::seconds pulse{10};
constexpr int most_silent_checks = 6;
constexpr std::chrono::seconds time_for_last_words{15};

constexpr std::size_t most_unwritten = 64U << 20U;

std::string text_of(const runner::Outcome& outcome) {
  const auto* printed =
      outcome.parts.empty() ? nullptr : std::get_if<runner::Printed>(&outcome.parts.front());
  return printed != nullptr ? printed->text.substr(0, printed->text.find_last_not_of(".\n") + 1)
                            : "";
}

}  // namespace

FarLink::FarLink(const Launcher& launcher, Json assignment, std::size_t longest_line, Events events)
    : launcher_(launcher),
      assignment_(std::move(assignment)),
      events_(std::move(events)),
      longest_line_(longest_line),
      job_(launcher),
      last_words_([this](const std::string& line) { on_complaint(line); }),
      process_(launcher.serve(), {[this](std::string_view bytes) { on_printed(bytes); },
                                  [this](std::string_view bytes) { last_words_.add(bytes); },
                                  [this](const std::string& how) { on_ended(how); }}) {
  write(dispatch::encode(
      {{"id", 0},
       {"method", "initialize"},
       {"params",
        {{"protocolVersion", "2025-11-25"},
         {"capabilities", Json::object()},
         {"clientInfo", {{"name", "sandcell"}, {"version", SANDCELL_VERSION}}}}}}));
}

FarLink::~FarLink() {
  if (ready_) return;  // The end of its input is enough, and lets the far side clean up.
  process_.terminate();
}

std::string FarLink::describe_wait() const {
  const std::string job = job_.describe();
  return job.empty() ? "starting" + last_words_.clause() : job;
}

FarLink::Ticket FarLink::send(const runner::Request& request, bool unattended) {
  busy_ = busy_ || request.needs_turn();
  return call(dispatch::send, dispatch::to_arguments(request),
              {{"ticket", last_ticket_ + 1}, {"unattended", unattended}});
}

void FarLink::cancel(Ticket ticket) {
  write(dispatch::encode(
      {{"method", "notifications/cancelled"}, {"params", {{"requestId", ticket}}}}));
}

void FarLink::leave(Ticket ticket) { call(dispatch::leave, {{"ticket", ticket}}); }

FarLink::Ticket FarLink::call(const char* tool, Json arguments, Json meta) {
  std::string message = dispatch::encode(
      {{"id", ++last_ticket_},
       {"method", "tools/call"},
       {"params",
        {{"name", tool}, {"arguments", std::move(arguments)}, {"_meta", std::move(meta)}}}});
  if (message.size() >= protocol::max_message_bytes) {
    throw std::length_error("too long to pass on to another machine. Nothing ran");
  }
  write(std::move(message));
  return last_ticket_;
}

void FarLink::write(std::string message) {
  if (process_.unwritten() > most_unwritten) return give_up("it stopped reading");
  process_.write(message += '\n');
}

void FarLink::on_printed(std::string_view bytes) {
  silent_checks_ = 0;
  while (!bytes.empty() && fault_.empty()) {
    const std::size_t end = bytes.find('\n');
    line_ += bytes.substr(0, end);
    if (line_.size() > longest_line_) return give_up("it sent a message that is too long");
    if (end == std::string_view::npos) return;
    on_line(std::exchange(line_, {}));
    bytes.remove_prefix(end + 1);
  }
}

void FarLink::on_line(std::string_view line) {
  Json message = Json::parse(line, nullptr, false);
  // A login script or a scheduler's prolog may print before the far side does.
  if (!message.is_object() || !message.contains("jsonrpc")) {
    return last_words_.add(std::string(line) + '\n');
  }
  try {
    const std::string method = message.value("method", "");
    if (method == dispatch::entries) {
      events_.recorded(message.at("params").at("lines").get_ref<const std::string&>());
    } else if (method == dispatch::leaving) {
      leaving_ = true;
      timer_.after(time_for_last_words,
                   [this] { give_up("it was told to stop" + last_words_.clause()); });
    } else if (!method.empty()) {
      give_up("its launcher echoes its input. It must not ask for a terminal");
    } else if (leaving_) {
      // The calls go on waiting, to hear its launcher say why.
      dispatch::Answer last = dispatch::read_answer(message);
      events_.recorded(last.preface.entries);
      events_.answered(0, std::move(last));
    } else if (const Ticket ticket = message.at("id"); ticket != 0) {
      on_answer(ticket, dispatch::read_answer(message));
    } else {
      // Only now, so that no secret lies in a scheduler's buffers or goes to some other program.
      write(dispatch::encode({{"method", "notifications/initialized"}}));
      assigning_ = call(dispatch::assign, std::exchange(assignment_, {}));
    }
  } catch (const std::exception&) {
    give_up("it sent a malformed message");
  }
}

void FarLink::on_answer(Ticket ticket, dispatch::Answer answer) {
  busy_ = answer.preface.busy;
  events_.recorded(answer.preface.entries);
  if (ticket != assigning_) return events_.answered(ticket, std::move(answer));
  if (answer.outcome.is_error) return give_up(text_of(answer.outcome));
  ready_ = true;
  job_.on_started();
  last_words_.forget();
  timer_.after(pulse, [this] { check_pulse(); });
  events_.ready();
}

void FarLink::on_complaint(const std::string& line) {
  os::log_info("placement " + launcher_.name() + ": " + line);
  if (!ready_) job_.hear(line);
}

void FarLink::on_ended(const std::string& how) {
  std::string cause = fault_.empty() ? "its launcher " + how + last_words_.clause() : fault_;
  if (assigning_ == 0 && (how.ends_with(" 127") || cause.find("execve()") != std::string::npos)) {
    cause += ". " + launcher_.advice_on_command();
  }
  const auto lost = events_.lost;  // A copy, since it destroys the link.
  lost(cause);
}

void FarLink::check_pulse() {
  if (++silent_checks_ > most_silent_checks)
    return give_up("it has been silent for a minute" + last_words_.clause());
  timer_.after(pulse, [this] { check_pulse(); });
  call(dispatch::status, Json::object());
}

// From a timer, since the caller may be in the middle of using the link.
void FarLink::give_up(std::string reason) {
  if (!fault_.empty()) return;
  fault_ = std::move(reason);
  timer_.after({}, [this] {
    const auto lost = events_.lost;
    lost(std::string(fault_));
  });
}

}  // namespace sandcell::server

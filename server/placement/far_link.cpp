#include "server/placement/far_link.hpp"

#include "policy/printable.hpp"

namespace sandcell::server {
namespace {

using protocol::Json;

// A node that loses power, or its network, closes nothing.
constexpr std::chrono::seconds pulse{10};
constexpr int most_silent_checks = 6;
constexpr std::chrono::seconds time_for_last_words{15};

constexpr std::size_t most_unwritten = 64U << 20U;
constexpr std::size_t most_complaints = 6;
constexpr std::size_t longest_complaint = 300;

std::string text_of(const runner::Outcome& outcome) {
  const auto* printed =
      outcome.parts.empty() ? nullptr : std::get_if<runner::Printed>(&outcome.parts.front());
  return printed != nullptr ? printed->text.substr(0, printed->text.find_last_not_of(".\n") + 1)
                            : "";
}

}  // namespace

FarLink::FarLink(const Launcher& launcher, const Json& assignment, std::size_t longest_line,
                 Events events)
    : events_(std::move(events)),
      longest_line_(longest_line),
      job_(launcher),
      process_(launcher.serve(), {[this](std::string_view bytes) { on_printed(bytes); },
                                  [this](std::string_view bytes) { on_complaint(bytes); },
                                  [this](const std::string& how) {
                                    const auto lost = events_.lost;
                                    lost("its launcher " + how + last_words());
                                  }}) {
  write({{"jsonrpc", "2.0"},
         {"id", 0},
         {"method", "initialize"},
         {"params",
          {{"protocolVersion", "2025-11-25"},
           {"capabilities", Json::object()},
           {"clientInfo", {{"name", "sandcell"}, {"version", SANDCELL_VERSION}}}}}});
  write({{"jsonrpc", "2.0"}, {"method", "notifications/initialized"}});
  assigning_ = call(dispatch::assign, assignment);
}

FarLink::~FarLink() {
  if (ready_) return;  // The end of its input is enough, and lets the far side clean up.
  process_.terminate();
  job_.cancel();
}

std::string FarLink::describe_wait() const {
  const std::string job = job_.describe();
  return job.empty() ? "starting" + last_words() : job;
}

FarLink::Ticket FarLink::send(const runner::Request& request, bool unattended) {
  busy_ = busy_ || request.needs_turn();
  return call(dispatch::send, dispatch::to_arguments(request),
              {{"ticket", last_ticket_ + 1}, {"unattended", unattended}});
}

void FarLink::cancel(Ticket ticket) {
  write({{"jsonrpc", "2.0"},
         {"method", "notifications/cancelled"},
         {"params", {{"requestId", ticket}}}});
}

void FarLink::leave(Ticket ticket) { call(dispatch::leave, {{"ticket", ticket}}); }

FarLink::Ticket FarLink::call(const char* tool, Json arguments, Json meta) {
  write({{"jsonrpc", "2.0"},
         {"id", ++last_ticket_},
         {"method", "tools/call"},
         {"params",
          {{"name", tool}, {"arguments", std::move(arguments)}, {"_meta", std::move(meta)}}}});
  return last_ticket_;
}

void FarLink::write(const Json& message) {
  if (process_.unwritten() > most_unwritten) return give_up("it stopped reading");
  process_.write(message.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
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
  if (!message.is_object() || !message.contains("jsonrpc"))
    return on_complaint(std::string(line) + '\n');
  try {
    const std::string method = message.value("method", "");
    if (method == dispatch::entries) {
      events_.recorded(message.at("params").at("lines").get_ref<const std::string&>());
    } else if (method == dispatch::leaving) {
      // Its launcher is about to say why, which is what the waiting calls should hear.
      leaving_ = true;
      timer_.after(time_for_last_words, [this] { give_up("it was told to stop" + last_words()); });
    } else if (const Json& id = message["id"]; method.empty() && id != 0 && !leaving_) {
      on_answer(id.get<Ticket>(), dispatch::read_answer(message));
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
  complaints_ = {""};
  timer_.after(pulse, [this] { check_pulse(); });
  events_.ready();
}

void FarLink::on_complaint(std::string_view bytes) {
  for (const char byte : bytes) {
    std::string& line = complaints_.back();
    if (byte != '\n') {
      if (byte != '\r' && line.size() < longest_complaint) line += byte;
    } else if (!line.empty()) {
      if (!ready_) job_.hear(line);
      complaints_.emplace_back();
      if (complaints_.size() > most_complaints) complaints_.pop_front();
    }
  }
}

void FarLink::check_pulse() {
  if (++silent_checks_ > most_silent_checks)
    return give_up("it has been silent for a minute" + last_words());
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

std::string FarLink::last_words() const {
  std::string text;
  for (const std::string& line : complaints_) {
    if (!line.empty()) text.append(text.empty() ? ": " : "; ").append(policy::printable(line));
  }
  return text;
}

}  // namespace sandcell::server

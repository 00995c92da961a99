#include "runner/guest/r/requests.hpp"

#include <cstddef>
#include <optional>
#include <utility>

#include "runner/guest/r/channel.hpp"
#include "runner/guest/r/interrupts.hpp"
#include "runner/guest/r/output.hpp"
#include "runner/guest/r/runtime.hpp"

namespace sandcell::guest::r {
namespace {

constexpr std::size_t longest_payload = std::size_t{1} << 20U;

bool proxy_in_use = false;

// Nothing if the function raised an error or was interrupted.
std::optional<std::string> call_with_bytes(const char* function, std::string_view argument) {
  Sexp result = nullptr;
  if (!contained([&] { result = call_runtime(function, make_raw(argument)); })) return {};
  return std::string(bytes_of(result));
}

// Keeps R from acting on SIGINT, so that it neither cuts `action` short nor gets lost in it.
template <typename Action>
void without_interrupts(Action action) {
  const int before = std::exchange(*api.R_interrupts_suspended, 1);
  action();
  *api.R_interrupts_suspended = before;
}

void answer(std::string_view payload) {
  flush_output();
  send(Letter::answer, payload);
}

std::string exchange(std::string_view question) {
  if (in_fork() || !in_cell()) {
    return "error\nthis works only while a cell runs, and not in a child process";
  }
  if (question.size() > longest_payload) return "error\nthe request is too long";
  flush_output();
  send(Letter::question, question);
  return await_answer();
}

}  // namespace

std::optional<std::string> call_to_the_end(const char* function, std::string_view argument) {
  std::optional<std::string> result;
  without_interrupts([&] { result = call_with_bytes(function, argument); });
  if (result && result->size() > longest_payload) result->resize(longest_payload);
  return result;
}

void serve_libraries(std::string_view lines) {
  answer(call_to_the_end("use_libraries", lines).value_or(""));
}

void serve_peer(std::string_view request) {
  take_interrupt();  // It was meant for a cell that is over.
  const std::optional<std::string> reply = call_with_bytes("answer_peer", request);
  const bool interrupted = take_interrupt();
  if (!reply) return answer(interrupted ? "interrupted" : "error\nR gave up the request");
  answer(reply->size() <= longest_payload ? *reply : "error\nthe answer is too long");
}

std::string await_answer() {
  for (;;) {
    Frame frame = receive({Letter::answer, Letter::libraries});
    if (frame.letter == Letter::answer) return std::move(frame.payload);
    serve_libraries(frame.payload);
  }
}

void drop_copied_proxy() {
  if (!proxy_in_use) return;
  without_interrupts([] { contained([] { call_runtime("drop_copied_proxy"); }); });
}

Sexp ask(Sexp question) {
  static std::string reply;  // R may leave by longjmp, past the destructor of a local.
  reply = exchange(bytes_of(question));
  if (reply == "interrupted") raise_interrupt();
  raise_pending_interrupt();
  return make_raw(reply);
}

Sexp watch_proxy() {
  proxy_in_use = true;
  return nil();
}

}  // namespace sandcell::guest::r

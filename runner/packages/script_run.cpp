#include "runner/packages/script_run.hpp"

#include <cstring>

namespace sandcell::runner {
namespace {

constexpr std::size_t most_refusals = 4;

std::string describe(const Exit& exit) {
  if (!exit.breach.empty()) return "the resolver " + exit.breach;
  switch (exit.kind) {
    case Exit::Kind::signalled:
      return std::string("the resolver was killed (") + ::strsignal(exit.code) + ")";
    case Exit::Kind::not_started:
      return std::string("the resolver could not start: ") + std::strerror(exit.code);
    case Exit::Kind::exited:
      break;
  }
  return "the resolver failed";
}

// Explanations name the workers' keys. The resolver's are the same, beneath `resolver`.
std::string for_resolver(std::string text) {
  constexpr std::string_view key = " sandbox.";
  for (auto at = text.find(key); at != std::string::npos; at = text.find(key, at + 1)) {
    text.insert(at + 1, "resolver.");
  }
  return text;
}

}  // namespace

ScriptRun::ScriptRun(const ScriptCall& call, std::shared_ptr<const policy::Policy> policy,
                     const policy::LaunchContext& context, std::filesystem::path cache,
                     Events events)
    : subject_(call.subject),
      cache_(std::move(cache)),
      events_(std::move(events)),
      storage_(std::make_shared<Storage>(context)) {
  os::Pipe pipe = os::make_pipe();
  const os::Pipe no_input = os::make_pipe();
  output_.emplace(std::move(pipe.read), [this](std::string_view text) { log_.add(text); });
  sandbox_.emplace(std::move(policy), storage_,
                   SandboxEvents{[this](JobId, const Exit& exit) { on_exit(exit); },
                                 [this](const std::string& reason) { fail(for_resolver(reason)); },
                                 [this](const policy::Explanation& why) { on_refusal(why); }});
  sandbox_->activate(sandbox_->spawn(
      {arguments_for(call), {}, {no_input.read.get(), pipe.write.get(), pipe.write.get()}}));
}

std::vector<std::string> ScriptRun::arguments_for(const ScriptCall& call) const {
  std::vector<std::string> arguments = call.interpreter;
  arguments.insert(arguments.end(), {storage_->runtime() / "packages/scripts" / call.script,
                                     "--cache", cache_, "--result", result_file()});
  arguments.insert(arguments.end(), call.options.begin(), call.options.end());
  for (const auto& path : call.keep) arguments.insert(arguments.end(), {"--keep", path});
  arguments.emplace_back("--");
  arguments.insert(arguments.end(), call.requirements.begin(), call.requirements.end());
  return arguments;
}

std::string ScriptRun::progress() const {
  const std::string line = log_.last_line();
  return line.empty() ? "resolving " + subject_ : line;
}

void ScriptRun::on_refusal(const policy::Explanation& refusal) {
  if (refusals_.size() < most_refusals) refusals_.insert(for_resolver(policy::as_notice(refusal)));
}

void ScriptRun::on_exit(const Exit& exit) {
  if (exit.kind != Exit::Kind::exited || exit.code != 0 || !exit.breach.empty()) {
    return fail(describe(exit));
  }
  Prepared prepared;
  try {
    prepared = read_prepared(result_file(), cache_);
  } catch (const std::exception& error) {
    return fail(error.what());
  }
  sandbox_.reset();
  std::exchange(events_, {}).succeeded(std::move(prepared));
}

void ScriptRun::fail(const std::string& cause) {
  if (output_) output_->finish();
  sandbox_.reset();
  std::string text = subject_ + " could not be prepared: " + cause;
  if (const std::string tail = log_.tail(); !tail.empty()) text.append("\n").append(tail);
  for (const std::string& refusal : refusals_) text.append("\n[").append(refusal).append("]");
  std::exchange(events_, {}).failed(std::move(text));
}

}  // namespace sandcell::runner

#include "runner/call/call.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "runner/call/call_input.hpp"
#include "runner/sandbox/limits/breach.hpp"

namespace sandcell::runner {

Call::Call(std::shared_ptr<const policy::Policy> policy, const policy::LaunchContext& context,
           std::size_t max_output)
    : policy_(std::move(policy)),
      storage_(std::make_shared<Storage>(context)),
      output_(std::move(stdout_.read), max_output, *policy_, storage_->paths()) {
  sandbox_.emplace(policy_, storage_,
                   SandboxEvents{[this](JobId, const Exit& exit) { on_exit(exit); },
                                 [this](std::string reason) { stop(std::move(reason)); },
                                 [this](const policy::Explanation& refusal) {
                                   output_.refusals().report(refusal);
                                 }});
}

void Call::start(Command command, std::size_t max_data) {
  if (!sandbox_) return;
  command.descriptors = {stdin_.read.get(), stdout_.write.get(), stdout_.write.get()};
  if (max_data > 0) {
    data_ = os::checked(::memfd_create("data", MFD_CLOEXEC), "cannot make a memory file");
    max_data_ = max_data;
    command.descriptors.push_back(data_.get());
  }
  sandbox_->activate(sandbox_->spawn(command));
  program_ = command.arguments.front();
}

os::Task<CallResult> Call::finish(std::string input, std::string code) {
  output_.refusals().begin_cell(code);
  const CallInput writer(std::move(stdin_.write), input);
  os::Timer limit;
  if (const auto time = policy_->limits.cell_time) {
    limit.after(*time,
                [this] { stop("the call " + describe_breach(Limit::cell_time, policy_->limits)); });
  }
  while (!ended()) co_await ending_.wait();
  result_.output = output_.take();
  result_.data = read_data();
  co_return std::move(result_);
}

void Call::stop(std::string ending) {
  if (ended()) return;
  result_.ending = std::move(ending);
  sandbox_.reset();
  ending_.notify_all();
}

void Call::on_exit(const Exit& exit) {
  if (!exit.breach.empty()) return stop("the call " + exit.breach);
  const std::string number = std::to_string(exit.code);
  switch (exit.kind) {
    case Exit::Kind::exited:
      result_.status = exit.code;
      return stop("exit status " + number);
    case Exit::Kind::signalled:
      return stop("killed by signal " + number + " (" + ::strsignal(exit.code) + ")");
    case Exit::Kind::not_started:
      return stop(program_ + " could not start: " + std::strerror(exit.code));
  }
}

std::string Call::read_data() const {
  if (!data_) return {};
  const off_t size = std::max<off_t>(0, ::lseek(data_.get(), 0, SEEK_END));
  std::string data(std::min<std::size_t>(size, max_data_), '\0');
  data.resize(std::max<ssize_t>(0, ::pread(data_.get(), data.data(), data.size(), 0)));
  return data;
}

}  // namespace sandcell::runner

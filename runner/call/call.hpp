#pragma once

#include <memory>
#include <optional>
#include <string>

#include "os/loop/condition.hpp"
#include "os/loop/watch.hpp"
#include "runner/call/call_output.hpp"
#include "runner/call/call_result.hpp"
#include "runner/sandbox/sandbox.hpp"

namespace sandcell::runner {

// One command, in a sandbox and storage that nothing else has used or will use. The three steps
// are apart so that the first, or the first two, can be taken before the call arrives.
class Call {
 public:
  // Starts the sandbox. Throws std::exception if it cannot even try.
  Call(std::shared_ptr<const policy::Policy> policy, const policy::LaunchContext& context,
       std::size_t max_output);

  // Starts the command. With `max_data`, its descriptor 3 takes that many bytes that must not be
  // cleaned as output is.
  void start(Command command, std::size_t max_data);

  // Gives the command its input, and waits for its end or the policy's time limit. Nothing is left
  // running. `code` helps to tell what the policy refused.
  os::Task<CallResult> finish(std::string input, std::string code);

  // Kills everything in the sandbox. `ending` is reported, unless the call has ended already.
  void stop(std::string ending);

  Refusals& refusals() { return output_.refusals(); }
  bool started() const { return !program_.empty(); }
  bool ended() const { return !sandbox_; }
  const policy::Policy& policy() const { return *policy_; }
  const std::filesystem::path& runtime() const { return storage_->runtime(); }

 private:
  void on_exit(const Exit& exit);
  std::string read_data() const;

  std::shared_ptr<const policy::Policy> policy_;
  std::shared_ptr<Storage> storage_;
  os::Pipe stdin_ = os::make_pipe();
  os::Pipe stdout_ = os::make_pipe();
  CallOutput output_;
  os::Fd data_;
  std::size_t max_data_ = 0;
  std::string program_;
  CallResult result_;
  os::Condition ending_;
  std::optional<Sandbox> sandbox_;
};

}  // namespace sandcell::runner

#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "runner/packages/install_log.hpp"
#include "runner/packages/prepared.hpp"
#include "runner/packages/script_call.hpp"
#include "runner/sandbox/sandbox.hpp"
#include "runner/session/output_pipe.hpp"

namespace sandcell::runner {

// One resolver script in a sandbox of its own. Destroying it kills all that the script started.
class ScriptRun {
 public:
  // One is called, once, from the event loop. Either may destroy the run.
  struct Events {
    std::function<void(Prepared)> succeeded;
    std::function<void(std::string)> failed;
  };

  // Throws std::exception if it cannot even try.
  ScriptRun(const ScriptCall& call, std::shared_ptr<const policy::Policy> policy,
            const policy::LaunchContext& context, std::filesystem::path cache, Events events);

  std::string progress() const;

 private:
  std::filesystem::path result_file() const { return storage_->paths().home / "result"; }
  std::vector<std::string> arguments_for(const ScriptCall& call) const;
  void on_refusal(const policy::Explanation& refusal);
  void on_exit(const Exit& exit);
  void fail(const std::string& cause);

  std::string subject_;
  std::filesystem::path cache_;
  Events events_;
  std::shared_ptr<Storage> storage_;
  InstallLog log_;
  std::set<std::string> refusals_;
  std::optional<OutputPipe> output_;
  std::optional<Sandbox> sandbox_;
};

}  // namespace sandcell::runner

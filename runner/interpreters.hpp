#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "policy/launch_context.hpp"
#include "policy/settings.hpp"
#include "runner/sandbox/sandbox.hpp"

namespace sandcell::runner {

struct Interpreter {
  std::filesystem::path executable;  // Empty if there is none.
  std::string problem;               // Then: why, and the fix.
};

// Which R and Python a session runs. Finding them only looks at files: an interpreter may lie where
// sandboxed code can write, so none is ever run outside the sandbox.
class Interpreters {
 public:
  Interpreters(const policy::Settings& settings, const policy::LaunchContext& context);

  // For SQL, the Python that hosts it.
  const Interpreter& of(policy::Language language) const { return by_language_.at(language); }
  std::vector<policy::Language> available() const;

  // The entry of the `python` setting that is in force. If it is a managed one, of() gives the
  // Python that stands in until that is prepared.
  const policy::PythonChoice& python_choice() const { return python_choice_; }

  // What the minimal baseline must show for them to run.
  std::vector<std::filesystem::path> installations(const policy::LaunchContext& context) const;

  // `managed_python` takes the place of the selected one.
  Command worker_command(policy::Language language,
                         const std::optional<std::filesystem::path>& managed_python,
                         const policy::Environment& environment,
                         const std::filesystem::path& runtime) const;

 private:
  std::map<policy::Language, Interpreter> by_language_;
  policy::PythonChoice python_choice_;
  bool vanilla_r_;
};

}  // namespace sandcell::runner

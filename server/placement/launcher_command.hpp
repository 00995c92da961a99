#pragma once

#include <optional>
#include <string>
#include <vector>

#include "policy/policy.hpp"
#include "server/launch.hpp"

namespace sandcell::server {

// A program that the gateway runs with all of the user's rights.
struct HostCommand {
  std::vector<std::string> words;        // The first is an absolute path.
  std::vector<std::string> environment;  // NAME=value
  bool errand = false;  // It ends by itself, and is left to finish when the gateway exits.
};

// How one placement reaches its machine.
class Launcher {
 public:
  // Throws std::runtime_error if the launcher is missing, or sandboxed code could change it.
  Launcher(const policy::Placement& placement, const Launch& launch, const policy::Policy& policy);

  const std::string& name() const { return name_; }  // Of the placement.

  // Starts the far side. The settings go to it on stdin, not as arguments.
  HostCommand serve() const;

  // What to do if the far side's command was not found.
  std::string advice_on_command() const;

  // Runs one of Slurm's commands where `srun` is run. Nothing if the launcher has no `srun`.
  std::optional<HostCommand> beside_srun(const std::vector<std::string>& words) const;

 private:
  HostCommand after(std::size_t launcher_words, const std::vector<std::string>& words) const;

  std::string name_;
  std::vector<std::string> launcher_;
  std::vector<std::string> serve_;
  std::vector<std::string> environment_;
  std::string passed_over_;  // The command, where only the code's PATH has it.
};

}  // namespace sandcell::server

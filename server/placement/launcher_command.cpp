#include "server/placement/launcher_command.hpp"

#include <algorithm>
#include <sstream>

#include "policy/printable.hpp"
#include "policy/trusted_program.hpp"

namespace sandcell::server {
namespace {

namespace fs = std::filesystem;

auto is_named(const char* program) {
  return [program](const std::string& word) { return fs::path(word).filename() == program; };
}

// srun looks the command up in the PATH that it was given, so that may not lead into the project.
std::string trusted_directories(const policy::Policy& policy, const std::string& search_path) {
  std::string kept;
  std::istringstream directories(search_path);
  for (std::string directory; std::getline(directories, directory, ':');) {
    if (!directory.starts_with('/') || policy::sandbox_can_change(policy, directory)) continue;
    kept.append(kept.empty() ? "" : ":").append(directory);
  }
  return kept;
}

// A scheduler stores a job's environment, so the secrets that go by stdin are left out of it.
std::vector<std::string> environment_for(const Launch& launch, const policy::Policy& policy) {
  policy::Environment variables = launch.context.environment;
  variables.erase("SANDCELL_TOKEN");
  for (const auto* sandbox : {&launch.settings.sandbox, &launch.settings.resolver.sandbox}) {
    for (const auto& credential : sandbox->proxy.credentials) variables.erase(credential.env);
  }
  variables["PATH"] = trusted_directories(policy, variables["PATH"]);
  variables["PWD"] = "/";
  std::vector<std::string> lines;
  for (const auto& [name, value] : variables) lines.emplace_back(name).append("=").append(value);
  return lines;
}

[[noreturn]] void refuse(const policy::Placement& placement, const std::string& problem) {
  throw std::runtime_error("placements." + placement.name + ": " + problem + ". Nothing ran.");
}

[[noreturn]] void refuse_changeable(const policy::Placement& placement, const std::string& file) {
  refuse(placement, policy::printable(file) +
                        " would run outside the sandbox, and sandboxed code could replace it. Ask "
                        "the user to keep it outside the project and the writable roots");
}

}  // namespace

Launcher::Launcher(const policy::Placement& placement, const Launch& launch,
                   const policy::Policy& policy)
    : launcher_(placement.launcher),
      serve_{placement.command, "serve", "--for-gateway=" SANDCELL_VERSION},
      environment_(environment_for(launch, policy)) {
  std::string& program = launcher_.at(0);
  const auto found = policy::find_trusted_program(
      policy, program, policy::value_of(launch.context.environment, "PATH"));
  if (found.trusted.empty() && !found.refused.empty()) refuse_changeable(placement, found.refused);
  if (found.trusted.empty()) {
    refuse(placement, "the launcher " + policy::printable(program) +
                          " is neither on PATH nor the absolute path of a program. Ask the user "
                          "to install it or to correct the setting");
  }
  program = found.trusted;

  // Any other word may be a script, or a file of options.
  for (const std::string& word : launcher_) {
    std::error_code unreadable;
    if (word.starts_with('/') && fs::is_regular_file(word, unreadable) &&
        policy::sandbox_can_change(policy, word)) {
      refuse_changeable(placement, word);
    }
  }
  if (placement.command.starts_with('/') && policy::sandbox_can_change(policy, placement.command)) {
    refuse_changeable(placement, placement.command);
  }
  if (launch.settings.sandbox.if_unavailable == policy::IfUnavailable::warn) {
    serve_.emplace_back("--probe-sandbox");
  }
}

HostCommand Launcher::serve() const { return after(launcher_.size(), serve_); }

std::optional<HostCommand> Launcher::beside_srun(const std::vector<std::string>& words) const {
  const auto srun = std::ranges::find_if(launcher_, is_named("srun"));
  if (srun == launcher_.end()) return std::nullopt;
  std::vector<std::string> sibling = words;
  sibling.front() = fs::path(*srun).replace_filename(words.front());
  return after(static_cast<std::size_t>(srun - launcher_.begin()), sibling);
}

// ssh joins its arguments for a shell, so ours are quoted once for each ssh that they pass through.
HostCommand Launcher::after(std::size_t launcher_words,
                            const std::vector<std::string>& words) const {
  HostCommand command{launcher_, environment_};
  command.words.resize(launcher_words);
  const auto shells = std::ranges::count_if(command.words, is_named("ssh"));
  for (std::string word : words) {
    for (auto left = shells; left > 0; --left) word = policy::shell_word(word);
    command.words.push_back(std::move(word));
  }
  return command;
}

}  // namespace sandcell::server

#include "server/placement/launcher_command.hpp"

#include <algorithm>

#include "policy/paths.hpp"
#include "policy/printable.hpp"
#include "policy/trusted_program.hpp"
#include "server/placement/launcher_environment.hpp"

namespace sandcell::server {
namespace {

namespace fs = std::filesystem;

auto is_named(const char* program) {
  return [program](const std::string& word) { return fs::path(word).filename() == program; };
}

[[noreturn]] void refuse(const policy::Placement& placement, const std::string& problem) {
  throw std::runtime_error("placements." + placement.name + ": " + problem + ".");
}

[[noreturn]] void refuse_changeable(const policy::Placement& placement, const std::string& file) {
  refuse(placement, policy::printable(file) +
                        " is used outside the sandbox, and sandboxed code could change it. It must "
                        "be kept outside the project and the writable roots");
}

std::string find_launcher(const policy::Placement& placement, const Launch& launch,
                          const policy::Policy& policy) {
  const std::string& name = placement.launcher.at(0);
  const auto found = policy::find_trusted_program(
      policy, name, policy::value_of(launch.context.environment, "PATH"));
  if (!found.trusted.empty()) return found.trusted;
  if (!found.refused.empty()) refuse_changeable(placement, found.refused);
  refuse(placement, "the launcher " + policy::printable(name) +
                        " is neither on PATH nor the absolute path of a program. It must be "
                        "installed, or the setting corrected");
}

// Any path among the words may be a script or a file of options, or may become one.
void check_word(const policy::Placement& placement, const policy::Policy& policy,
                const std::string& word) {
  const std::string path = word.starts_with('/') ? word : word.substr(word.find('=') + 1);
  if (!path.starts_with('/') || path.find(':') != std::string::npos) return;
  std::error_code unreadable;
  const bool may_be_file = fs::is_regular_file(path, unreadable) || !fs::exists(path, unreadable);
  if (may_be_file && policy::sandbox_can_change(policy, path)) refuse_changeable(placement, path);
}

// ssh runs what its settings name, and then a login shell, often in the same home.
void check_home(const policy::Placement& placement, const policy::Policy& policy,
                const fs::path& home) {
  for (const fs::path& path : {home, home / ".ssh", home / ".ssh/config"}) {
    if (policy.files.decide(policy::resolve(path).path).access == policy::Access::write) {
      refuse(placement, "ssh runs what the files in " + policy::printable(path.native()) +
                            " say, and sandboxed code could change them. The home directory must "
                            "not be writable");
    }
  }
}

}  // namespace

Launcher::Launcher(const policy::Placement& placement, const Launch& launch,
                   const policy::Policy& policy)
    : name_(placement.name),
      launcher_(placement.launcher),
      serve_{placement.command, "serve", "--for-gateway=" SANDCELL_VERSION} {
  const policy::Policy guard = launcher_guard(launch, policy);
  launcher_.at(0) = find_launcher(placement, launch, guard);
  for (const std::string& word : launcher_) check_word(placement, guard, word);
  check_word(placement, guard, placement.command);
  if (policy.enforced && launch.context.home && std::ranges::any_of(launcher_, is_named("ssh"))) {
    check_home(placement, policy, *launch.context.home);
  }

  const policy::Environment variables = launcher_environment(launch, policy);
  const auto refused_in = [&](const policy::Environment& environment) {
    const std::string path = policy::value_of(environment, "PATH");
    return policy::find_trusted_program(guard, placement.command, path).refused;
  };
  // A directory that is safe may hold a link to one that is not.
  if (const fs::path link = refused_in(variables); !link.empty())
    refuse_changeable(placement, link);
  passed_over_ = refused_in(launch.context.environment);

  for (const auto& [name, value] : variables) {
    environment_.emplace_back(name).append("=").append(value);
  }
  if (launch.settings.sandbox.if_unavailable == policy::IfUnavailable::warn) {
    serve_.push_back("--probe-sandbox=" + launch.context.directory.native());
  }
}

HostCommand Launcher::serve() const { return after(launcher_.size(), serve_); }

std::string Launcher::advice_on_command() const {
  const std::string advice =
      "sandcell must be installed there, and placements." + name_ + ".command must name it";
  return passed_over_.empty() ? advice
                              : advice + ". " + policy::printable(passed_over_) +
                                    " is not used, since sandboxed code could change it";
}

std::optional<HostCommand> Launcher::beside_srun(const std::vector<std::string>& words) const {
  const auto srun = std::ranges::find_if(launcher_, is_named("srun"));
  if (srun == launcher_.end()) return std::nullopt;
  std::vector<std::string> sibling = words;
  sibling.front() = fs::path(*srun).replace_filename(words.front());
  // On another cluster, the same number is another job.
  for (auto word = srun; word != launcher_.end(); ++word) {
    if (!word->starts_with("-M") && !word->starts_with("--clusters")) continue;
    sibling.push_back(*word);
    const bool value_follows = *word == "-M" || *word == "--clusters";
    if (value_follows && word + 1 != launcher_.end()) sibling.push_back(*++word);
  }
  HostCommand command = after(static_cast<std::size_t>(srun - launcher_.begin()), sibling);
  command.errand = true;
  return command;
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

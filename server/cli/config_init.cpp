#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <iostream>

#include "os/fd.hpp"
#include "policy/config/configuration.hpp"
#include "policy/printable.hpp"
#include "server/cli/commands.hpp"

namespace sandcell::server {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view starter =
    R"(# Settings for sandcell. `sandcell config reference` describes every key, and
# `sandcell config resolve` prints those in force.

sandbox:
  # Code may write in the directory that sandcell starts in, but not to .git,
  # .agents, .codex, .aws or .claude there. With read_only it writes only
  # temporary files.
  profile: workspace

  # Hide well-known credential files, and variables named like keys or tokens.
  hide_secrets: true

  # Code has no network unless you enable it.
  # network: enabled

  # filesystem:
  #   read_write: [~/results]
  #   read_only: [data/raw]
  #   deny: [.env]

  # limits:
  #   memory: 4GiB
  #   cell_seconds: 600

# An executable, a venv or a conda prefix.
# python: .venv
)";

fs::path target_of(const InitConfig& command, const policy::LaunchContext& context) {
  if (command.global) {
    if (const auto file = policy::global_config_file(context)) return *file;
    throw std::runtime_error("there is no place for a global file. Set HOME or SANDCELL_HOME.");
  }
  const fs::path directory = context.directory / command.directory.value_or("");
  if (!fs::is_directory(directory)) {
    throw std::runtime_error(directory.string() + " is not a directory. Create it first.");
  }
  return policy::project_config_file(fs::canonical(directory));
}

[[noreturn]] void refuse_to_overwrite(const fs::path& file) {
  throw std::runtime_error(file.string() + " already exists. Edit it, or remove it to start anew.");
}

// O_EXCL also refuses a link, so a cloned project cannot aim this at another file.
void create(const fs::path& file) {
  std::error_code failure;
  fs::create_directories(file.parent_path(), failure);
  if (failure) throw std::system_error(failure, "cannot create " + file.string());
  const os::Fd fd(::open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!fd && errno == EEXIST) refuse_to_overwrite(file);
  if (!fd) os::throw_errno("cannot create " + file.string());
  try {
    os::write_all(fd.get(), starter);
  } catch (const std::exception&) {
    ::unlink(file.c_str());
    throw;
  }
}

}  // namespace

int run(const InitConfig& command, const policy::ConfigSources& /*sources*/) {
  const fs::path file = target_of(command, policy::LaunchContext::capture());
  const std::string name = policy::printable(file.native());
  if (!command.dry_run) {
    create(file);
    std::cout << "Wrote " << name << "\n";
  } else {
    const bool taken = fs::exists(fs::symlink_status(file));
    std::cerr << (taken ? "Would keep the existing " : "Would write ") << name << "\n";
    std::cout << starter;
  }
  return 0;
}

}  // namespace sandcell::server

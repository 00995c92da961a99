#include <iostream>
#include <stdexcept>

#include "server/cli/clients/program.hpp"
#include "server/cli/clients/remote_entry.hpp"
#include "server/cli/clients/serve_entry.hpp"
#include "server/cli/commands.hpp"

namespace sandcell::server {
namespace {

namespace fs = std::filesystem;

// All that the command will do. Making it reads and checks everything, and writes nothing.
struct Plan {
  std::vector<clients::ClientFile> files;
  std::vector<std::string> notes;
  clients::Program program;
};

clients::Scope scope_of(const ConfigureClient& command) {
  clients::Scope scope{policy::LaunchContext::capture()};
  if (!command.directory) return scope;
  if (!fs::is_directory(*command.directory)) {
    throw std::runtime_error("--directory " + *command.directory + " is not a directory");
  }
  scope.project = fs::canonical(*command.directory);
  return scope;
}

// An entry's `env` and `cwd` apply to the server, outside the sandbox. Names them, if there are
// any.
std::string describe_environment(const clients::ClientFile& servers,
                                 const clients::Client& client) {
  std::string text;
  for (const char* key : {"env", "cwd"}) {
    const clients::Json value = servers.get(client.field(key));
    if (value.empty()) continue;
    text.append(text.empty() ? "`" : " and `").append(key).append("`");
    for (const auto& item : value.items()) {
      text.append(" ").append(
          (value.is_object() ? clients::Json(item.key()) : item.value()).dump());
    }
  }
  return text;
}

Plan make_plan(const ConfigureClient& command, const policy::ConfigSources& sources) {
  const clients::Client& client =
      command.client == ConfigureClient::Client::codex ? clients::codex() : clients::claude();
  const clients::Scope scope = scope_of(command);
  const std::vector<std::string> options = clients::chosen_options(command, sources);
  if (command.remove) {
    if (!options.empty()) throw std::runtime_error("--remove takes no options for `serve`");
    return {client.uninstall(scope)};
  }
  if (command.url && !options.empty()) {
    throw std::runtime_error("--url takes no options for `serve`: give them to the remote server");
  }
  const auto program = command.url ? clients::Program() : clients::lasting_program(scope.context);
  auto [entry, notes] =
      command.url ? clients::make_remote_entry(scope, *command.url, !command.no_approve)
                  : clients::make_serve_entry(client, scope, command, options, program.path);
  Plan plan{client.install(scope, entry), std::move(notes), program};
  if (const auto kept = describe_environment(plan.files.front(), client); !kept.empty()) {
    if (scope.project && entry.approve) {  // A clone may have brought the entry.
      throw std::runtime_error(plan.files.front().path().string() + " already gives sandcell " +
                               kept +
                               ", which would apply outside the sandbox. Remove that, or check it "
                               "and pass --no-approve.");
    }
    plan.notes.push_back("Kept the entry's " + kept + ", which applies to the server.");
  }
  if (scope.project) plan.notes.emplace_back(client.project_note);
  if (!command.dry_run)
    plan.notes.push_back(std::string("Restart ") + client.title + " to use it.");
  return plan;
}

void carry_out(const clients::Program& program, bool dry_run) {
  if (!program.cached) return;
  if (!dry_run) clients::copy_out_of_cache(*program.cached, program.path);
  std::cout << (dry_run ? "Would copy" : "Copied") << " sandcell to "
            << program.path.parent_path().string()
            << ", because it is running from a cache. Run this command again after an upgrade.\n";
}

void carry_out(const clients::ClientFile& file, bool dry_run) {
  if (file.changes().empty()) {
    std::cout << "No change to " << file.path().string() << '\n';
    return;
  }
  if (!dry_run) file.save();
  std::cout << (dry_run ? "Would change " : "Changed ") << file.path().string() << ":\n";
  for (const std::string& change : file.changes()) std::cout << "  " << change << '\n';
}

}  // namespace

int run(const ConfigureClient& command, const policy::ConfigSources& sources) {
  Plan plan;
  try {
    plan = make_plan(command, sources);
  } catch (const std::exception& error) {
    throw std::runtime_error(std::string(error.what()) + "\nNo file was changed.");
  }
  carry_out(plan.program, command.dry_run);
  for (const clients::ClientFile& file : plan.files) carry_out(file, command.dry_run);
  if (!plan.notes.empty()) std::cout << '\n';
  for (const std::string& note : plan.notes) std::cout << note << '\n';
  return 0;
}

}  // namespace sandcell::server

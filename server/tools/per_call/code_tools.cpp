#include <algorithm>

#include "policy/environment.hpp"
#include "server/tools/per_call/builtin_tools.hpp"

namespace sandcell::server {
namespace {

namespace fs = std::filesystem;
using protocol::Json;

constexpr std::uint64_t python_memory = 256U << 20U;

// The kernel takes 128 KiB in one argument. A longer command goes by standard input.
bool is_long(const std::string& command) { return command.size() > 100'000; }

// Without a sandbox, code can do anything.
void admit_if_unconfined(const Launch& launch, protocol::ToolDefinition& definition) {
  if (launch.settings.sandbox.enabled) return;
  definition.description += " This server's sandbox is off, so none of that is enforced.";
  definition.annotations = protocol::ToolAnnotations();
}

ToolRecipe shell(const Launch& launch) {
  ToolRecipe recipe = builtin_recipe(
      launch, "shell",
      "Run a command with /bin/sh in the workspace, and get its output and exit status. Each call "
      "has a fresh sandbox with the system's programs and no network. Only files written in the "
      "workspace outlast the call; background processes do not.",
      {{"command", text_argument("The command line.")}}, {"command"}, WorkspaceAccess::write);
  recipe.code_argument = "command";
  recipe.ahead = Ahead::sandbox;
  recipe.command = [](const Json& arguments, const fs::path&) {
    const std::string command = as_word(arguments, "command");
    const std::string script = is_long(command) ? "eval \"$(cat)\"" : command;
    return runner::Command{{"/bin/sh", "-c", "--", script}};
  };
  recipe.input = [](const Json& arguments) {
    const std::string command = arguments.at("command");
    return is_long(command) ? command : "";
  };
  recipe.present = [](runner::CallResult result) {
    result.output.is_error = result.status != 0;
    result.output.add_notice(std::move(result.ending));
    return std::move(result.output);
  };
  admit_if_unconfined(launch, recipe.definition);
  return recipe;
}

ToolRecipe python(const Launch& launch) {
  ToolRecipe recipe = builtin_recipe(
      launch, "python",
      "Run a Python program, and get what it prints. Each call has a fresh sandbox with 256 MB of "
      "memory, and neither the workspace nor a network. Nothing outlasts the call: use send to "
      "keep variables or to work on files.",
      {{"code", text_argument("The whole program.")}}, {"code"}, WorkspaceAccess::none);
  recipe.sandbox.limits.memory =
      std::min(python_memory, launch.settings.sandbox.limits.memory.value_or(python_memory));
  recipe.code_argument = "code";
  recipe.ahead = Ahead::command;
  const auto environment =
      policy::make_environment(recipe.sandbox, launch.context.environment).variables;
  recipe.command = [interpreters = launch.interpreters, environment](const Json&,
                                                                     const fs::path& runtime) {
    const runner::Interpreter& found = interpreters.of(policy::Language::python);
    if (found.executable.empty()) throw std::runtime_error("Python cannot run: " + found.problem);
    auto command = interpreters.worker_command(policy::Language::python, {}, environment, runtime);
    command.arguments = {found.executable, "-u", runtime / "python/call.py"};
    return command;
  };
  recipe.input = [](const Json& arguments) { return arguments.at("code").get<std::string>(); };
  admit_if_unconfined(launch, recipe.definition);
  return recipe;
}

}  // namespace

std::vector<ToolRecipe> code_tools(const Launch& launch) { return {shell(launch), python(launch)}; }

}  // namespace sandcell::server

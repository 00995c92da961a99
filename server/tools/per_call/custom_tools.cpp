#include "server/tools/per_call/custom_tools.hpp"

#include "os/loop/log.hpp"
#include "policy/paths.hpp"
#include "server/tools/per_call/custom_definition.hpp"
#include "server/tools/per_call/custom_guard.hpp"
#include "server/tools/per_call/sandboxed_tool.hpp"

namespace sandcell::server {
namespace {

namespace fs = std::filesystem;
using policy::CustomTool;
using protocol::Json;

// Under `workspaces: per_token` the tool's code lies in the hidden directory above the tenant's.
void show_shared_code(const CustomTool& tool, Launch& launch, policy::SandboxSettings& sandbox) {
  if (!launch.shared || !launch.settings.server.workspace_per_token) return;
  for (const std::string& path : tool.code) {
    if (!policy::is_within(policy::resolve(path).path, launch.context.directory.parent_path())) {
      continue;
    }
    const policy::PathSetting code{path, {"custom_tools." + tool.name, tool.source}};
    sandbox.read_only.push_back(code);
    launch.settings.sandbox.read_only.push_back(code);
  }
}

void log_exposure(const CustomTool& tool, const policy::SandboxSettings& sessions) {
  const bool writable = sessions.profile == policy::Profile::workspace || sessions.inherit_codex ||
                        !sessions.read_write.empty();
  if (!writable || !reaches_beyond_workspace(tool)) return;
  std::string message = "the tool \"" + tool.name + "\" has rights beyond the workspace, so ";
  for (const std::string& path : tool.code) message.append(path).append(" and ");
  message += "the interpreters' files are read-only in every sandbox.";
  if (tool.python) {
    os::log_info(message);
  } else {
    os::log_warning(message + " Agents can change any other file that its command loads from " +
                    "the workspace: list those in sandbox.filesystem.read_only.");
  }
}

runner::Command python_command(const CustomTool& tool, const policy::PythonFunction& function,
                               const Launch& launch, const fs::path& runtime) {
  const runner::Interpreter& python = launch.interpreters.of(policy::Language::python);
  if (python.executable.empty()) {
    throw std::runtime_error("The tool \"" + tool.name + "\" cannot be loaded: " + python.problem +
                             ".");
  }
  // An agent may have written any other file there, so a tool with rights imports none of them.
  const fs::path imports = reaches_beyond_workspace(tool) ? "" : launch.context.directory;
  // -I keeps the working directory, the script's own and the user's site off sys.path.
  return {{python.executable, "-I", "-B", "-u", "-X", "utf8", runtime / "python/call_tool.py",
           tool.name, function.module, function.name, tool.code.empty() ? "" : tool.code.front(),
           imports}};
}

std::shared_ptr<Tool> make_custom_tool(const CustomTool& tool, const Launch& shared) {
  const auto launch = std::make_shared<Launch>(launch_for_tool(shared, tool));
  ToolRecipe recipe{define_custom_tool(tool, launch->settings.sandbox.enabled), tool.sandbox};
  show_shared_code(tool, *launch, recipe.sandbox);
  recipe.command = [tool, launch](const Json& /*arguments*/, const fs::path& runtime) {
    return tool.python ? python_command(tool, *tool.python, *launch, runtime)
                       : runner::Command{tool.command};
  };
  recipe.input = [](const Json& arguments) { return arguments.dump() + "\n"; };
  recipe.present = [name = tool.name](runner::CallResult result) {
    if (!result.status) result.ending = "tool \"" + name + "\": " + result.ending;
    return runner::report(std::move(result));
  };
  return make_sandboxed_tool(launch, std::move(recipe));
}

}  // namespace

std::vector<std::shared_ptr<Tool>> make_custom_tools(const std::shared_ptr<const Launch>& launch) {
  std::vector<std::shared_ptr<Tool>> tools;
  tools.reserve(launch->settings.custom_tools.size());
  for (const CustomTool& tool : launch->settings.custom_tools) {
    log_exposure(tool, launch->settings.sandbox);
    tools.push_back(make_custom_tool(tool, *launch));
  }
  return tools;
}

}  // namespace sandcell::server

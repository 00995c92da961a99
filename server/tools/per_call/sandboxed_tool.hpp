#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "runner/call/call_result.hpp"
#include "server/launch.hpp"
#include "server/tools/tool.hpp"

namespace sandcell::server {

// What is made ready for the next call, once a tool has been called.
enum class Ahead {
  nothing,
  sandbox,
  command,  // It is started too, with no arguments: it must get them all as its input.
};

// All that tells one per-call tool from another.
struct ToolRecipe {
  protocol::ToolDefinition definition;

  // All that the tool is granted. Of the operator's settings, the restrictions are added (deny,
  // read_only, private paths, hide_secrets, and any limit left unset here), and none of the grants.
  policy::SandboxSettings sandbox;
  // One of the five. Each of its file accesses needs the operator's policy to allow it too.
  bool built_in = false;

  // Both get arguments that fit the input schema, and may throw to refuse the call. `runtime`
  // holds the embedded files. The command's descriptors are filled in later.
  std::function<runner::Command(const protocol::Json& arguments,
                                const std::filesystem::path& runtime)>
      command;
  std::function<std::string(const protocol::Json& arguments)> input;  // Optional: its stdin.

  // Optional. By default, runner::report(): any end but exit status 0 is an error.
  std::function<runner::Outcome(runner::CallResult)> present;

  std::string code_argument;  // Names the argument that holds code, for [sandbox notices.
  Ahead ahead = Ahead::nothing;
  std::size_t max_data = 0;  // As for runner::Call::start().
};

// A tool that checks its arguments, and runs each call in a sandbox that no other call has used.
// Throws std::exception if the input schema cannot be used.
std::shared_ptr<Tool> make_sandboxed_tool(std::shared_ptr<const Launch> launch, ToolRecipe recipe);

}  // namespace sandcell::server

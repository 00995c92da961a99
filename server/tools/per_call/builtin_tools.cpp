#include "server/tools/per_call/builtin_tools.hpp"

namespace sandcell::server {

using protocol::Json;

ToolRecipe builtin_recipe(const Launch& launch, std::string name, std::string description,
                          Json properties, const std::vector<std::string>& required,
                          WorkspaceAccess access) {
  Json schema{
      {"type", "object"}, {"properties", std::move(properties)}, {"additionalProperties", false}};
  if (!required.empty()) schema["required"] = required;
  const bool writes = access == WorkspaceAccess::write;
  const protocol::ToolAnnotations annotations{
      .read_only = !writes, .destructive = writes, .idempotent = !writes, .open_world = false};

  ToolRecipe recipe{{std::move(name), std::move(description), std::move(schema), annotations}};
  recipe.built_in = true;
  policy::SandboxSettings& sandbox = recipe.sandbox;
  sandbox.baseline = policy::Baseline::minimal;
  sandbox.environment = launch.settings.sandbox.environment;
  sandbox.temporary_working_directory = access == WorkspaceAccess::none;
  if (writes) {
    sandbox.profile = policy::Profile::workspace;
    // The profile alone passes over a home directory, which the operator may have granted.
    sandbox.read_write = {{launch.context.directory, {"--workspace", ""}}};
  }
  return recipe;
}

Json text_argument(const char* description) {
  return {{"type", "string"}, {"description", description}};
}

std::string as_word(const Json& arguments, const std::string& name) {
  std::string word = arguments.value(name, "");
  if (word.find('\0') != std::string::npos) {
    throw std::runtime_error("`" + name + "` cannot hold a NUL character. Nothing ran.");
  }
  return word;
}

}  // namespace sandcell::server

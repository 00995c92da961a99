#include "server/tools/per_call/custom_definition.hpp"

#include "policy/config/node.hpp"
#include "server/tools/per_call/schema/schema.hpp"

namespace sandcell::server {
namespace {

using protocol::Json;

// MCP requires the type, and some models' APIs the properties.
Json input_schema(const policy::CustomTool& tool) {
  Json schema = Json::parse(tool.input_schema);
  schema.emplace("type", "object");
  schema.emplace("properties", Json::object());
  return schema;
}

protocol::ToolAnnotations annotations(const policy::SandboxSettings& sandbox) {
  const bool online =
      sandbox.network != policy::Network::restricted || !sandbox.publish_ports.empty();
  const bool changes = online || sandbox.profile == policy::Profile::workspace ||
                       !sandbox.read_write.empty() || !sandbox.devices.empty() ||
                       sandbox.tempdir == policy::Tempdir::read_write;
  return {
      .read_only = !changes, .destructive = changes, .idempotent = !changes, .open_world = online};
}

}  // namespace

void check_input_schema(const policy::CustomTool& tool) {
  try {
    const Json schema = input_schema(tool);
    if (schema["type"] != "object") {
      throw std::invalid_argument("#/type must be object, since arguments have names.");
    }
    [[maybe_unused]] const Schema compiled(schema);
  } catch (const std::exception& error) {
    throw policy::ConfigError(tool.source,
                              "in custom_tools." + tool.name + ".input_schema, " + error.what());
  }
}

protocol::ToolDefinition define_custom_tool(const policy::CustomTool& tool, bool sandboxed) {
  return {tool.name, tool.description, input_schema(tool),
          sandboxed ? annotations(tool.sandbox) : protocol::ToolAnnotations{}};
}

}  // namespace sandcell::server

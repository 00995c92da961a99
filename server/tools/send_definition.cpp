#include "server/tools/send_definition.hpp"

#include <algorithm>

#include "policy/summary.hpp"
#include "server/tools/requirements_argument.hpp"

namespace sandcell::server {
namespace {

using protocol::Json;

// What another machine has cannot be known without asking it for a job.
std::vector<policy::Language> offered_languages(const Launch& launch) {
  const bool all_here =
      std::ranges::all_of(launch.settings.placements,
                          [](const policy::Placement& each) { return each.launcher.empty(); });
  return all_here ? launch.interpreters.available() : launch.settings.languages;
}

std::string list_languages(const Launch& launch) {
  const auto& parameters = launch.settings.tool.parameters;
  std::string names;
  std::string last;
  for (const auto language : offered_languages(launch)) {
    const auto parameter = parameters.find(policy::key_of(language));
    if (parameter != parameters.end() && !parameter->second.enabled) continue;
    names.append(names.empty() ? "" : ", ").append(std::exchange(last, policy::name_of(language)));
  }
  return names.empty() ? last : names + " or " + last;
}

Json property(const char* type, const std::string& description) {
  return {{"type", type}, {"description", description}};
}

const char* describe_cell(policy::Language language) {
  if (language == policy::Language::r) {
    return "A whole R cell. Each visible value is shown. py$name reads or assigns a Python "
           "variable.";
  }
  if (language == policy::Language::python) {
    return "A whole Python cell. Its last expression is shown. r.name reads or assigns an R "
           "variable.";
  }
  return "DuckDB statements. They can query CSV and Parquet files, and data frames by name.";
}

Json control_property(bool with_undo) {
  Json control = property(
      "string",
      std::string("Goes before any cell. interrupt keeps variables, restart drops them, ") +
          (with_undo ? "undo takes back what the last cell did to them, " : "") +
          "close ends the session.");
  control["enum"] = with_undo ? Json{"interrupt", "restart", "undo", "close"}
                              : Json{"interrupt", "restart", "close"};
  return control;
}

void customise(Json& properties, const policy::ToolSettings& tool) {
  for (const auto& [name, parameter] : tool.parameters) {
    if (!parameter.enabled) properties.erase(name);
    if (parameter.description && properties.contains(name)) {
      properties[name]["description"] = *parameter.description;
    }
  }
}

Json input_schema(const Launch& launch) {
  Json properties = {
      {"timeout_ms",
       property("integer", "How long to wait (default 45000). It never stops the cell.")},
      {"stdin", property("string",
                         "Exact input for the cell, sent with it or later. End lines with \\n; "
                         "a final \\u0004 ends the input.")},
      {"control", control_property(launch.settings.checkpoints)},
      {"session", property("string", "Name of a separate sandbox, for work side by side.")},
  };
  properties["timeout_ms"]["minimum"] = 0;
  for (const auto language : offered_languages(launch)) {
    properties[policy::key_of(language)] = property("string", describe_cell(language));
  }
  properties["requirements"] = requirements_schema();
  if (launch.settings.recording.enabled) {
    properties["note"] =
        property("string", "Markdown above the cell in the user's recording: what and why.");
  }
  if (const auto& placements = launch.settings.placements; placements.size() > 1) {
    Json& placement = properties["placement"] =
        property("string", "Where a new session runs (default " + placements.front().name + ").");
    for (const policy::Placement& each : placements) placement["enum"].push_back(each.name);
  }
  customise(properties, launch.settings.tool);
  return {{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
}

std::string description(const Launch& launch, const policy::Policy* policy) {
  const std::string languages = list_languages(launch);
  if (languages.empty()) return "Cannot run code: no interpreter was found. A call says why.";
  return "Run one cell of " + languages +
         " in a live console. Variables last between calls, so load data once. Plots come back as "
         "images. With no code, waits for the running cell. A line in [brackets] says what to do "
         "next.\n" +
         (policy != nullptr
              ? policy::summarize(*policy)
              : "Sandboxed with the client's own permissions, which the first result sums up.");
}

}  // namespace

protocol::ToolDefinition define_send(const Launch& launch, const policy::Policy* policy) {
  const auto& configured = launch.settings.tool.description;
  return {"send", configured ? *configured : description(launch, policy), input_schema(launch)};
}

std::string server_instructions(const Launch& launch) {
  if (const auto& instructions = launch.settings.tool.instructions) return *instructions;
  const std::string languages = list_languages(launch);
  if (languages.empty()) return "sandcell found no R or Python to run.";
  return "Use `send` instead of the shell to run " + languages +
         " for data analysis, statistics and plots: it keeps variables and returns images.";
}

}  // namespace sandcell::server

#include "server/cli/usage/outline.hpp"

#include <CLI/CLI.hpp>
#include <sstream>

namespace sandcell::server::usage {
namespace {

// CLI11 shows a set of words only in the name of the type, as in "TEXT:{yaml,json}".
std::vector<std::string> choices_in(const std::string& type) {
  std::vector<std::string> choices;
  const auto open = type.find('{');
  if (open == std::string::npos) return choices;
  std::istringstream list(type.substr(open + 1, type.find('}') - open - 1));
  for (std::string word; std::getline(list, word, ',');) choices.push_back(word);
  return choices;
}

Parameter parameter_of(const CLI::Option& option, const std::string& plain_group) {
  const std::string type = option.get_type_name();
  Parameter parameter{.choices = choices_in(type), .help = option.get_description()};
  if (option.get_group() != plain_group) parameter.group = option.get_group();
  for (const std::string& name : option.get_snames()) parameter.names.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) parameter.names.push_back("--" + name);
  if (parameter.names.empty()) {
    parameter.value = option.get_required() ? option.get_name() : "[" + option.get_name() + "]";
  } else if (option.get_items_expected_max() > 0) {
    parameter.value = type.empty() ? "VALUE" : type.substr(0, type.find(':'));
  }
  return parameter;
}

}  // namespace

Outline outline_of(const CLI::App& app) {
  Outline outline{.name = app.get_name(), .help = app.get_description()};
  const CLI::Option* help = app.get_help_ptr();
  for (const CLI::Option* option : app.get_options()) {
    if (option == help && app.get_parent() != nullptr) continue;
    (option->nonpositional() ? outline.options : outline.positionals)
        .push_back(parameter_of(*option, help->get_group()));
  }
  for (const CLI::App* command : app.get_subcommands({})) {
    outline.commands.push_back(outline_of(*command));
  }
  return outline;
}

}  // namespace sandcell::server::usage

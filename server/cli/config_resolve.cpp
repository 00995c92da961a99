#include <iostream>
#include <stdexcept>

#include "os/loop/log.hpp"
#include "policy/config/configuration.hpp"
#include "policy/config/defaults.hpp"
#include "policy/config/describe.hpp"
#include "policy/config/emit.hpp"
#include "server/cli/commands.hpp"

namespace sandcell::server {
namespace {

void print(const std::string& text) {
  if (!(std::cout << text << std::flush)) throw std::runtime_error("cannot write to stdout");
}

}  // namespace

int run(const ResolveConfig& command, const policy::ConfigSources& sources) {
  const auto configuration = policy::load_configuration(sources, policy::LaunchContext::capture());
  if (!configuration.settings.sandbox.enabled) {
    os::log_warning(
        "the sandbox is off, which no key can say. Load this output with --no-sandbox.");
  }
  const policy::Node tree =
      command.full ? policy::completed(configuration.tree) : policy::pruned(configuration.tree);
  print(command.json ? policy::to_json(tree) : policy::to_yaml(tree));
  return 0;
}

int run(const DescribeConfig& command, const policy::ConfigSources& /*sources*/) {
  const bool schema = command.form == DescribeConfig::Form::schema;
  print(schema ? policy::settings_schema() : policy::settings_reference());
  return 0;
}

}  // namespace sandcell::server

#pragma once

#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

// The manual page and the shells' completions come from the parser's own definition.
namespace sandcell::server::usage {

struct Parameter {
  std::vector<std::string> names;  // With their dashes. None for a positional one.
  std::string value;               // Such as "PATH". Empty for a flag.
  std::vector<std::string> choices;
  std::string help;
  std::string group;  // A heading, such as "Options of serve". Empty for the rest.
};

struct Outline {
  std::string name;
  std::string help;
  std::vector<Parameter> options;
  std::vector<Parameter> positionals;
  std::vector<Outline> commands;
};

Outline outline_of(const CLI::App& app);

// The COMMANDS and OPTIONS sections, in roff.
std::string manual_sections(const Outline& program);

// What the last of `words` could become, as lines of "WORD<tab>HELP". With none, shells offer
// files.
std::string completions(const Outline& program, const std::vector<std::string>& words);

}  // namespace sandcell::server::usage

#include "server/cli/usage/outline.hpp"

namespace sandcell::server::usage {
namespace {

std::string escaped(const std::string& text) {
  std::string roff = text.starts_with('.') || text.starts_with('\'') ? "\\&" : "";
  bool in_code = false;
  for (const char letter : text) {
    if (letter == '`') {
      in_code = !in_code;
      roff += in_code ? "\\fB" : "\\fR";
    } else if (letter == '\\') {
      roff += "\\e";
    } else if (letter == '-') {
      roff += "\\-";
    } else {
      roff += letter;
    }
  }
  return roff;
}

std::string bold(const std::vector<std::string>& words, const char* separator) {
  std::string roff;
  for (const std::string& word : words) {
    roff.append(roff.empty() ? "" : separator).append("\\fB").append(escaped(word)).append("\\fR");
  }
  return roff;
}

std::string value_of(const Parameter& parameter) {
  if (!parameter.choices.empty()) return " " + bold(parameter.choices, "|");
  return parameter.value.empty() ? "" : " \\fI" + escaped(parameter.value) + "\\fR";
}

std::string item(const std::string& term, const std::string& help) {
  return ".TP\n" + term + "\n" + (help.empty() ? "\\&" : escaped(help) + ".") + "\n";
}

std::string describe(const Parameter& parameter) {
  if (parameter.names.empty()) return item(value_of(parameter).substr(1), parameter.help);
  return item(bold(parameter.names, ", ") + value_of(parameter), parameter.help);
}

std::string describe(const Outline& command, std::vector<std::string> path) {
  path.push_back(command.name);
  std::string roff;
  for (const Outline& inner : command.commands) roff += describe(inner, path);
  if (!roff.empty()) return roff;

  std::string synopsis = bold(path, " ");
  for (const Parameter& positional : command.positionals) {
    synopsis += value_of(positional);
    if (!positional.help.empty()) roff += describe(positional);
  }
  for (const Parameter& option : command.options) roff += describe(option);
  return item(synopsis, command.help) + (roff.empty() ? "" : ".RS\n" + roff + ".RE\n");
}

}  // namespace

std::string manual_sections(const Outline& program) {
  std::string roff = ".SH COMMANDS\n";
  for (const Outline& command : program.commands) roff += describe(command, {});
  roff += ".SH OPTIONS\n";
  std::string group;
  for (const Parameter& option : program.options) {
    if (option.group != group) {
      group = option.group;
      roff.append(".SS ").append(group.empty() ? "Other options" : escaped(group)).append("\n");
    }
    roff += describe(option);
  }
  return roff;
}

}  // namespace sandcell::server::usage

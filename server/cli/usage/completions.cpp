#include <algorithm>
#include <span>

#include "server/cli/usage/outline.hpp"

namespace sandcell::server::usage {
namespace {

// Where the words so far have led.
class Position {
 public:
  explicit Position(const Outline& program) { enter(program); }

  void pass(const std::string& word) {
    const bool is_value = awaiting_ != nullptr;
    awaiting_ = nullptr;
    if (word.starts_with('-')) {
      const Parameter* option = find_option(word);
      if (option != nullptr && !option->value.empty()) awaiting_ = option;
    } else if (!is_value) {
      const auto inner = std::ranges::find(command_->commands, word, &Outline::name);
      if (inner == command_->commands.end()) {
        ++positionals_;
      } else {
        enter(*inner);
      }
    }
  }

  std::string complete(const std::string& start) const {
    std::string lines;
    const auto offer = [&](const std::string& word, const std::string& help) {
      if (word.starts_with(start)) lines.append(word).append("\t").append(help).append("\n");
    };
    if (start.starts_with('-')) {
      for (const Parameter* option : options_) {
        if (find_option(option->names.back()) == option) offer(option->names.back(), option->help);
      }
    } else if (const Parameter* parameter = next_parameter()) {
      for (const std::string& choice : parameter->choices) offer(choice, "");
    } else {
      for (const Outline& inner : command_->commands) offer(inner.name, inner.help);
    }
    return lines;
  }

 private:
  // A command takes the options of those above it, except for groups that name another command.
  void enter(const Outline& command) {
    command_ = &command;
    std::erase_if(options_, [&](const Parameter* option) {
      return !option->group.empty() && option->group.find(command.name) == std::string::npos;
    });
    for (const Parameter& option : command.options) options_.push_back(&option);
  }

  // The innermost of that name.
  const Parameter* find_option(const std::string& name) const {
    const Parameter* found = nullptr;
    for (const Parameter* option : options_) {
      if (std::ranges::count(option->names, name) > 0) found = option;
    }
    return found;
  }

  const Parameter* next_parameter() const {
    if (awaiting_ != nullptr) return awaiting_;
    const auto& positionals = command_->positionals;
    return positionals_ < positionals.size() ? &positionals[positionals_] : nullptr;
  }

  const Outline* command_ = nullptr;
  std::vector<const Parameter*> options_;
  const Parameter* awaiting_ = nullptr;  // The option whose value comes next.
  std::size_t positionals_ = 0;
};

}  // namespace

std::string completions(const Outline& program, const std::vector<std::string>& words) {
  if (words.empty()) return "";
  Position position(program);
  for (const std::string& word : std::span(words).first(words.size() - 1)) {
    if (word == "--") return "";
    position.pass(word);
  }
  return position.complete(words.back());
}

}  // namespace sandcell::server::usage

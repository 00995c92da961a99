#include "runner/interpreters.hpp"

#include <unistd.h>

#include <algorithm>
#include <optional>
#include <sstream>

#include "os/file.hpp"
#include "policy/paths.hpp"
#include "runner/find_program.hpp"

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;
using policy::Language;
using policy::LaunchContext;
using policy::value_of;

bool is_there(const fs::path& path) { return ::access(path.c_str(), F_OK) == 0; }

std::vector<std::string> split(const std::string& text, char separator) {
  std::istringstream stream(text);
  std::vector<std::string> parts;
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

// A setting names a program, the prefix that holds it as `within`, or a command on PATH.
Interpreter configured(const std::string& setting, const std::string& text, const char* within,
                       const LaunchContext& context) {
  const fs::path path = text.starts_with("~/") && context.home
                            ? *context.home / text.substr(2)
                            : (context.directory / text).lexically_normal();
  if (is_program(path / within)) return {path / within};
  if (is_program(path)) return {path};
  if (text.find('/') == std::string::npos) {
    if (auto found = on_path(text, context); !found.empty()) return {found};
  }
  return {{},
          "the setting " + setting + " names " + path.string() +
              ", which is no program and has no working " + within + ". Correct or remove it"};
}

// A broken environment is an error: another Python would have other packages.
Interpreter python_in(const fs::path& prefix) {
  if (is_program(prefix / "bin/python")) return {prefix / "bin/python"};
  return {{},
          "the Python environment " + prefix.string() +
              " has no working bin/python. Create it again with `python3 -m venv --clear " +
              prefix.string() + "`"};
}

std::optional<Interpreter> active_python(const LaunchContext& context) {
  if (const auto venv = value_of(context.environment, "VIRTUAL_ENV"); !venv.empty()) {
    return python_in(context.directory / venv);
  }
  // A conda environment may be for R alone.
  const fs::path conda = value_of(context.environment, "CONDA_PREFIX");
  if (!conda.empty() && is_program(conda / "bin/python")) return python_in(conda);
  return std::nullopt;
}

// Not a project's venv, whose packages a managed Python would not have.
Interpreter plain_python(const LaunchContext& context) {
  for (const std::string& directory : split(value_of(context.environment, "PATH"), ':')) {
    const fs::path path = fs::path(directory) / "python3";
    if (path.is_absolute() && is_program(path) &&
        !is_there(fs::path(directory) / "../pyvenv.cfg")) {
      return {path};
    }
  }
  if (auto found = on_path("python3", context); !found.empty()) return {found};
  return {{}, "a managed Python needs some python3 on PATH to prepare it. Install one"};
}

Interpreter chosen_python(const policy::PythonChoice& choice, const LaunchContext& context) {
  using enum policy::PythonChoice::Kind;
  if (choice.kind == existing) return configured("python", choice.path, "bin/python", context);
  if (choice.kind == managed) return plain_python(context);
  return active_python(context).value_or(Interpreter{{}, "no venv or conda environment is active"});
}

Interpreter find_python(const std::vector<policy::PythonChoice>& choices,
                        const LaunchContext& context, policy::PythonChoice& chosen) {
  std::string problems;
  for (const auto& choice : choices) {
    Interpreter python = chosen_python(choice, context);
    if (python.problem.empty()) {
      chosen = choice;
      return python;
    }
    problems.append(problems.empty() ? "" : "; ").append(python.problem);
  }
  if (!choices.empty()) return {{}, problems};
  if (auto active = active_python(context)) return *active;
  if (is_there(context.directory / ".venv/pyvenv.cfg"))
    return python_in(context.directory / ".venv");
  if (auto found = on_path("python3", context); !found.empty()) return {found};
  return {{}, "Python was not found. Install it so that python3 is on PATH, or set `python`"};
}

Interpreter find_r(const policy::RSettings& settings, const LaunchContext& context) {
  if (!settings.executable.empty()) return configured("r", settings.executable, "bin/R", context);
  const fs::path home = value_of(context.environment, "R_HOME");
  if (!home.empty() && is_program(home / "bin/R")) return {home / "bin/R"};
  if (auto found = on_path("R", context); !found.empty()) return {found};
  return {{}, "R was not found. Install it so that R is on PATH, or set `r`"};
}

fs::path prefix_of(const fs::path& executable) { return executable.parent_path().parent_path(); }

bool has_standard_library(const fs::path& prefix) {
  if (is_there(prefix / "lib/R/library") || is_there(prefix / "lib64/R/library")) return true;
  std::error_code unreadable;
  for (fs::directory_iterator entry(prefix / "lib", unreadable), end; entry != end;
       entry.increment(unreadable)) {
    if (is_there(entry->path() / "os.py")) return true;
  }
  return false;
}

// The Python that a venv was made from, for one whose interpreter is a copy.
fs::path base_of_venv(const fs::path& prefix) {
  constexpr std::string_view key = "home = ";
  for (const auto& line : split(os::read_file(prefix / "pyvenv.cfg", 4096).value_or(""), '\n')) {
    if (line.starts_with(key)) return (prefix / line.substr(key.size())).parent_path();
  }
  return prefix;
}

}  // namespace

Interpreters::Interpreters(const policy::Settings& settings, const LaunchContext& context)
    : vanilla_r_(settings.r.vanilla) {
  std::optional<Interpreter> python;
  for (const Language language : policy::all_languages) {
    Interpreter& interpreter = by_language_[language];
    if (std::ranges::find(settings.languages, language) == settings.languages.end()) {
      interpreter.problem = "the setting `languages` leaves it out";
    } else if (language == Language::r) {
      interpreter = find_r(settings.r, context);
    } else {
      if (!python) python = find_python(settings.python, context, python_choice_);
      interpreter = *python;
    }
  }
}

std::vector<Language> Interpreters::available() const {
  std::vector<Language> languages;
  for (const auto& [language, interpreter] : by_language_) {
    if (!interpreter.executable.empty()) languages.push_back(language);
  }
  return languages;
}

std::vector<fs::path> Interpreters::installations(const LaunchContext& context) const {
  std::vector<fs::path> paths;
  for (const Language language : available()) {
    const fs::path& executable = of(language).executable;
    if (language == Language::sql && executable == of(Language::python).executable) continue;
    const fs::path own = prefix_of(executable);
    const bool holds_home = context.home && policy::is_within(*context.home, own);
    if (own != "/" && !holds_home &&
        (has_standard_library(own) || is_there(own / "pyvenv.cfg") || is_there(own / "shims") ||
         is_there(own / "library/base"))) {
      paths.push_back(own);
    }
    // A link or a pyvenv.cfg can point anywhere, so less is shown of what they lead to.
    for (const fs::path& base : {prefix_of(policy::resolve(executable).path), base_of_venv(own)}) {
      if (!has_standard_library(base)) continue;
      for (const char* part : {"bin", "lib", "lib64", "include", "ssl"})
        paths.push_back(base / part);
    }
    paths.push_back(executable);
  }
  return paths;
}

Command Interpreters::worker_command(Language language,
                                     const std::optional<fs::path>& managed_python,
                                     const policy::Environment& environment,
                                     const fs::path& runtime) const {
  if (language == Language::r) {
    Command command{{guest_executable(), "r", of(language).executable, runtime / "r"}};
    if (vanilla_r_) command.arguments.emplace_back("--vanilla");
    return command;
  }
  // SQL runs in Python, even where `languages` leaves Python out.
  const bool offered = of(Language::python).problem.empty();
  const fs::path executable =
      managed_python.value_or(of(offered ? Language::python : Language::sql).executable);
  // -u unbuffers C stdio, whose output would otherwise be late, or lost in a crash.
  Command command{{executable, "-u", runtime / "python/worker.py"}};
  if (is_there(prefix_of(executable) / "pyvenv.cfg")) {
    // As if activated, so that a child process finds the same python.
    command.environment = {
        {"VIRTUAL_ENV", prefix_of(executable)},
        {"PATH", executable.parent_path().string() + ":" + value_of(environment, "PATH")}};
  }
  return command;
}

}  // namespace sandcell::runner

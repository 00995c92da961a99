#include "policy/config/keys.hpp"

#include "policy/config/rules.hpp"
#include "policy/config/values.hpp"
#include "policy/requirements.hpp"

namespace sandcell::policy {
namespace {

using namespace types;

Type resolution() { return word({"implicit", "explicit", "fixed", "disabled"}); }

Type variables() {
  return dictionary(text("a variable's name", check_variable_name), or_null(text()));
}

Type own_sandbox() {
  return named("a mapping like `sandbox`",
               with_rule(rules::no_codex_profile, without_defaults(sandbox_type())));
}

Type python_version() { return text("a version", check_python_version); }
Type python_packages() { return list(text("a requirement", check_python_requirement)); }

Type managed_python() {
  return record({
      {"version", python_version(), "null", "The version of Python, such as 3.12."},
      {"packages", python_packages(), "[]", "Requirements to install before the first cell."},
      {"resolution", resolution(), "explicit", "When missing packages are installed."},
  });
}

Type python() {
  const Key existing{"existing", path(), Key::unset, "An executable, a venv or a conda prefix."};
  const Type candidate = record({
      existing,
      {"managed", named("a mapping like `python.managed`", managed_python()), Key::unset,
       "Available wherever some Python is there to prepare it."},
  });
  const Type candidates =
      list(either({word({"active_venv"}), with_rule(rules::existing_or_managed, candidate)}));
  const Type mapping = record({
      existing,
      {"managed", managed_python(), Key::unset, "A Python that sandcell installs."},
      {"first_available", with_rule(rules::not_empty, candidates), Key::unset,
       "Candidates, of which the first that is present is used."},
      {"version", python_version(), Key::unset, "Short for `managed.version`."},
      {"packages", python_packages(), Key::unset, "Short for `managed.packages`."},
      {"resolution", resolution(), Key::unset, "Short for `managed.resolution`."},
  });
  return either({path(), with_rule(rules::one_python, mapping)});
}

Type r() {
  return either(
      {path(),
       record({
           {"executable", path(), "null", "The R to run. Left out, it is searched for."},
           {"packages", list(text("a requirement", check_r_requirement)), "[]",
            "Packages to install before the first cell."},
           {"resolution", resolution(), "implicit", "When missing packages are installed."},
           {"vanilla", boolean(), "false", "Start R without its profile and environment files."},
       })});
}

Type startup() {
  return record({
      {"language", word({"r", "python", "sql"}), Key::required, "The language of `code`."},
      {"code", text(), Key::required, "The cell to run."},
  });
}

Type tool() {
  const Type argument = word({"r", "python", "sql", "timeout_ms", "stdin", "control",
                              "requirements", "session", "note", "placement"});
  const Type parameter = record({
      {"enabled", boolean(), "true", "Whether the argument is offered."},
      {"description", text(), "null", "Replaces the argument's description."},
  });
  return record({
      {"description", text(), "null", "Replaces the description of `send`."},
      {"instructions", text(), "null", "Replaces the server's instructions."},
      {"parameters", dictionary(argument, parameter), "{}",
       "By the name of an argument of `send`."},
  });
}

Type cache() {
  return either(
      {word({"automatic", "console", "host"}), text("a directory", check_cache_directory)});
}

Type resolver() {
  return record({
      {"sandbox", own_sandbox(), "{}", "What package installation may touch."},
      {"environment", variables(), "{}", "Like `environment`, for installation."},
      {"inherit_environment", boolean(), "true", "Like `inherit_environment`, for installation."},
  });
}

Type output() {
  return record({
      {"max_bytes", integer(1, 1 << 28), "16384", "Text in one result. Notices come on top."},
      {"max_images", integer(0, 1000), "8", "Images in one result. The rest are saved as files."},
  });
}

Type recording() {
  return record({
      {"enabled", boolean(), "true", "Whether sessions are recorded."},
      {"keep_days", integer(1, 100000), "30", "How long a recording is kept after its last entry."},
      {"max_size", text("a size", check_size), "1GiB",
       "Of all recordings together. The oldest go first."},
  });
}

Type server() {
  return record({
      {"max_sessions", integer(1, 100000), "64", "Sessions alive at one time."},
      {"max_sessions_per_token", integer(1, 100000), "null", "The same, for each token."},
      {"idle_minutes", number(0.001, 1000000), "60", "How long an unused session lives."},
      {"workspaces", word({"shared", "per_token"}), "shared",
       "`per_token` gives each token a private subdirectory."},
      {"allowed_origins", list(text()), "[]", "Further `Origin` headers to accept."},
      {"allowed_hosts", list(text()), "[]", "Further `Host` headers to accept."},
  });
}

Type custom_tools() {
  const Type entry = record({
      {"description", text(), "null", "What the model is told about the tool."},
      {"input_schema", any_mapping(), "{}", "The JSON Schema of its arguments."},
      {"python", text("a function's name", check_python_function), Key::unset,
       "The function to call. Give this or `command`."},
      {"command", with_rule(rules::not_empty, list(text())), Key::unset,
       "A program and its arguments. It gets the tool's arguments as JSON on stdin."},
      {"sandbox", own_sandbox(), "{}",
       "What the tool may touch. It starts from the minimal baseline, a read-only workspace and no "
       "network."},
  });
  return dictionary(text("a free name", check_tool_name),
                    with_rule(rules::python_or_command, entry));
}

Type placements() {
  const Type entry = record({
      {"launcher", list(text()), "[]", "A command that runs another elsewhere, such as `srun`."},
      {"command", text(), "sandcell", "What sandcell is called there."},
  });
  return dictionary(text("a name", check_identifier), entry);
}

Type languages() { return with_rule(rules::not_empty, list(word({"r", "python", "sql"}))); }

}  // namespace

const Type& settings_type() {
  static const Type type = record({
      {"version", named("1, the only format that this sandcell reads", integer(1, 1)), "1",
       "The format of the file. It can be left out."},
      {"languages", languages(), "[r, python, sql]", "The languages that `send` offers."},
      {"python", python(), "null",
       "Which Python runs. Left out: the active venv or conda environment, then `./.venv`, then "
       "`python3` on `PATH`."},
      {"r", r(), "{}", "Which R runs, and how. A path is short for `executable`."},
      {"startup", startup(), "null", "A cell that runs when a session starts."},
      {"cache", cache(), "automatic",
       "Where packages are kept. `console` is `~/.cache/sandcell`, and `host` also shares your own "
       "uv and pip caches. `automatic` is `console` in a sandbox, otherwise `host`."},
      {"inherit_environment", boolean(), "true", "Whether code gets the launch's variables."},
      {"environment", variables(), "{}",
       "Variables to set for code. `null` passes on the launch's value, even a hidden one."},
      {"tool", tool(), "{}", "How `send` is presented to the model."},
      {"sandbox", sandbox_type(), "{}", "What code may touch."},
      {"resolver", with_rule(rules::no_devices, resolver()), "{}", "How packages are installed."},
      {"output", output(), "{}", "How much one result holds."},
      {"checkpoints", boolean(), "true", "Whether state is kept for a crash and for `undo`."},
      {"recording", recording(), "{}", "The record of each session."},
      {"server", server(), "{}", "Limits of the server. All but `max_sessions` are for HTTP."},
      {"custom_tools", custom_tools(), "{}", "Further tools, by name."},
      {"placements", placements(), "{}", "Where sessions may run. The first is the default."},
  });
  return type;
}

}  // namespace sandcell::policy

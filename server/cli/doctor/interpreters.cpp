#include <algorithm>

#include "os/loop/loop.hpp"
#include "policy/printable.hpp"
#include "runner/session/local_session.hpp"
#include "server/cli/doctor/checks.hpp"

namespace sandcell::server {
namespace {

namespace fs = std::filesystem;
using policy::Language;

// The marker is computed, so that an error which quotes the cell does not pass for its output.
constexpr std::string_view marker = "42 version ";

runner::Request version_request(Language language) {
  const char* code = language == Language::r
                         ? "cat(6 * 7, 'version', format(getRversion()))"
                         : "import sys; print(6 * 7, 'version', sys.version.split()[0])";
  return {.cell = runner::Cell{language, code}};
}

os::Task<> send_and_stop(std::shared_ptr<runner::Session> session, Language language,
                         std::shared_ptr<runner::Outcome> outcome) {
  const runner::Request request = version_request(language);
  const auto cancellation = std::make_shared<os::Cancellation>();
  try {
    *outcome = co_await session->send(request, cancellation);
  } catch (const std::exception& error) {
    outcome->add_notice(error.what());
  }
  session->close();
  os::stop_loop();
}

// All that a real cell gave back, on one line.
std::string try_cell(const std::shared_ptr<const runner::SessionSetup>& setup, Language language) {
  const auto outcome = std::make_shared<runner::Outcome>();
  os::detach(send_and_stop(runner::make_local_session(setup), language, outcome));
  os::run_loop();
  runner::finish_sandboxes();
  std::string text;
  for (const runner::Part& part : outcome->parts) {
    if (const auto* printed = std::get_if<runner::Printed>(&part))
      text.append(printed->text) += ' ';
    if (const auto* notice = std::get_if<runner::Notice>(&part)) text.append(notice->text) += ' ';
  }
  std::ranges::replace(text, '\n', ' ');
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::string fix_for(const fs::path& executable, const std::string& failure) {
  if (failure.find("libR.so") != std::string::npos) {
    return "sandcell needs an R with its shared library. Any one of these gives you that:\n\n"
           "sudo apt install r-base-core\n"
           "conda install -c conda-forge r-base\n"
           "./configure --enable-R-shlib && make && sudo make install    # in R's sources";
  }
  const fs::path prefix = executable.parent_path().parent_path();
  std::error_code unreadable;
  if (!fs::exists(prefix / "pyvenv.cfg", unreadable)) return "";
  return "If the venv is broken, create it again, and then reinstall its packages:\n\n"
         "python3 -m venv --clear " +
         policy::printable(policy::shell_word(prefix.native()));
}

void check_by_running(const std::shared_ptr<const runner::SessionSetup>& setup, Language language,
                      Report& report) {
  const fs::path& executable = setup->interpreters.of(language).executable;
  const std::string text = try_cell(setup, language);
  const std::size_t found = text.find(marker);
  if (found == std::string::npos) {
    report.fail(policy::name_of(language), executable.string() + " ran no cell: " + text,
                fix_for(executable, text));
    return;
  }
  const std::string rest = text.substr(found + marker.size());
  report.ok(policy::name_of(language),
            rest.substr(0, rest.find(' ')) + " at " + executable.string() + " ran a cell");
}

// One that is simply not wanted or not installed, as opposed to one that is named and broken.
bool is_optional(const Launch& launch, Language language) {
  const auto& wanted = launch.settings.languages;
  return std::ranges::find(wanted, language) == wanted.end() ||
         launch.interpreters.of(language).problem.starts_with(policy::name_of(language) +
                                                              " was not found");
}

// A check installs nothing, and runs none of the user's code.
Launch without_preparation(Launch launch) {
  policy::Settings& settings = launch.settings;
  settings.startup.reset();
  settings.r.library = {};
  if (launch.interpreters.python_choice().kind == policy::PythonChoice::Kind::managed) {
    const auto& python = launch.interpreters.of(Language::python).executable;
    settings.python = {
        {.path = python.empty() ? launch.interpreters.of(Language::sql).executable : python}};
    launch.interpreters = runner::Interpreters(settings, launch.context);
  }
  return launch;
}

// Running a cell would install DuckDB.
void check_sql(const runner::Interpreter& host, Report& report) {
  if (host.executable.empty()) return report.note("SQL", host.problem);
  report.note("SQL", "runs on DuckDB in Python, which the first SQL cell prepares");
}

}  // namespace

void check_interpreters(const Launch& launch, Report& report) {
  try {
    const auto setup = std::make_shared<const runner::SessionSetup>(
        make_setup(without_preparation(launch), launch.settings.sandbox));
    for (const Language language : {Language::r, Language::python}) {
      const runner::Interpreter& interpreter = launch.interpreters.of(language);
      if (!interpreter.executable.empty()) {
        check_by_running(setup, language, report);
      } else if (is_optional(launch, language)) {
        report.note(policy::name_of(language), interpreter.problem);
      } else {
        report.fail(policy::name_of(language), interpreter.problem);
      }
    }
    check_sql(launch.interpreters.of(Language::sql), report);
  } catch (const std::exception& error) {
    report.fail("policy", error.what());
  }
  if (launch.interpreters.available().empty()) {
    report.fail("languages", "there is neither an R nor a Python to run cells in",
                "sudo apt install python3 r-base-core    # or either one");
  }
}

}  // namespace sandcell::server

#include "runner/guest/r/worker.hpp"

#include <langinfo.h>
#include <unistd.h>

#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "os/fd.hpp"
#include "runner/guest/r/api.hpp"
#include "runner/guest/r/channel.hpp"
#include "runner/guest/r/console.hpp"
#include "runner/guest/r/moving.hpp"
#include "runner/guest/r/runtime.hpp"

namespace sandcell::guest {
namespace {

// Stands in for R_EXECUTABLE once R's launcher has set up the environment.
constexpr const char* launched = "--launched";
constexpr const char* utf8_locale = "C.UTF-8";

bool is_utf8(locale_t locale) {
  return std::string_view(nl_langinfo_l(CODESET, locale)) == "UTF-8";
}

// Cells and their output are UTF-8. As much of the user's locale as can be is kept.
void choose_utf8_locale() {
  if (locale_t locale = newlocale(LC_ALL_MASK, "", nullptr)) {
    const char* all = std::getenv("LC_ALL");
    const char* name = all != nullptr && *all != '\0' ? "LC_ALL" : "LC_CTYPE";
    if (!is_utf8(locale)) setenv(name, utf8_locale, 1);
    freelocale(locale);
  } else {
    setenv("LC_ALL", utf8_locale, 1);  // The user's locale is not installed.
  }
}

// Only R's launcher script knows where R's parts are, so it starts this program again.
[[noreturn]] void relaunch(const char* executable, const std::vector<const char*>& rest) {
  const std::string self = std::filesystem::read_symlink("/proc/self/exe");
  std::vector<const char*> command{executable, "CMD", self.c_str(), "r", launched};
  command.insert(command.end(), rest.begin(), rest.end());
  command.push_back(nullptr);
  unsetenv("R_HOME");  // The launcher sets it, and complains if it differs.
  execvp(executable, const_cast<char* const*>(command.data()));
  os::throw_errno(std::string("cannot run ") + executable);
}

void initialize_r(const std::vector<const char*>& options) {
  std::vector<const char*> arguments{"R",         "--interactive", "--quiet",
                                     "--no-save", "--no-restore",  "--no-readline"};
  arguments.insert(arguments.end(), options.begin(), options.end());
  r::api.Rf_initialize_R(static_cast<int>(arguments.size()), const_cast<char**>(arguments.data()));
}

}  // namespace

int run_r_worker(int argc, char** argv) {
  try {
    if (argc < 4) throw std::invalid_argument("usage: sandcell-guest r R RUNTIME [OPTION...]");
    if (std::string_view(argv[2]) != launched) relaunch(argv[2], {argv + 3, argv + argc});
    r::open_channel();
    choose_utf8_locale();
    r::load_api();
    initialize_r({argv + 4, argv + argc});
    r::attach_console();
    r::api.setup_Rmainloop();
    r::load_runtime(argv[3]);
    r::remember_command({argv, argv + argc});
    r::move_in();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "R cannot start: %s\n", error.what());
    return EXIT_FAILURE;
  }
  r::run_console();
  return EXIT_SUCCESS;
}

}  // namespace sandcell::guest

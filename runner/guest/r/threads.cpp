#include "runner/guest/r/threads.hpp"

#include <dlfcn.h>
#include <link.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <string>
#include <vector>

#include "runner/guest/r/descriptors.hpp"

namespace sandcell::guest::r {
namespace {

constexpr int fields_up_to_flags = 6;     // After the state, in /proc/PID/stat.
constexpr std::int64_t exiting_flag = 4;  // PF_EXITING
constexpr int soft_pause = 1;             // omp_pause_soft, which keeps the user's settings.
constexpr int longest_font_search_ms = 2000;

std::vector<std::string> libraries_with(std::string_view part) {
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* all) {
        static_cast<decltype(paths)*>(all)->emplace_back(library->dlpi_name);
        return 0;
      },
      &paths);
  std::erase_if(paths, [part](const auto& path) { return path.find(part) == std::string::npos; });
  return paths;
}

// Packages load their libraries out of the global scope, so each has to be asked.
template <typename... Arguments>
void call_in_libraries(std::string_view part, const char* function, Arguments... arguments) {
  for (const std::string& path : libraries_with(part)) {
    void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) continue;
    if (void* found = dlsym(library, function)) {
      reinterpret_cast<void (*)(Arguments...)>(found)(arguments...);
    }
    dlclose(library);
  }
}

struct Thread {
  bool is_pangos;
  bool asleep;
};

std::vector<Thread> other_threads() {
  std::vector<Thread> threads;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    if (task.path().filename() == std::to_string(getpid())) continue;
    const std::string status = read_proc_file(task.path() / "stat");
    const std::size_t name_end = status.rfind(')');
    if (name_end == std::string::npos) continue;
    char state = 0;
    std::int64_t flags = 0;
    std::istringstream fields(status.substr(name_end + 1));
    fields >> state;
    for (int field = 0; field < fields_up_to_flags; ++field) fields >> flags;
    if ((flags & exiting_flag) != 0) continue;  // Joined, but still listed for a moment.
    threads.push_back({status.find("([pango]") != std::string::npos, state == 'S'});
  }
  return threads;
}

// Pango goes on sorting fonts after a plot is done.
void await_pango() {
  const auto is_busy = [](const Thread& thread) { return thread.is_pangos && !thread.asleep; };
  for (int waited = 0; waited < longest_font_search_ms; ++waited) {
    if (std::ranges::none_of(other_threads(), is_busy)) return;
    poll(nullptr, 0, 1);
  }
}

// A copy replaces Pango's thread, and can do without cli's, which tells progress bars when to draw.
bool only_harmless_threads() {
  const auto threads = other_threads();
  const auto is_idle_pango = [](const Thread& thread) { return thread.is_pangos && thread.asleep; };
  int harmless = std::ranges::any_of(threads, is_idle_pango) ? 1 : 0;
  if (has_library("/cli.so") && std::getenv("CLI_NO_THREAD") == nullptr) ++harmless;
  return std::ssize(threads) <= harmless;
}

}  // namespace

bool quiesce_threads() {
  if (other_threads().empty()) return true;
  await_pango();
  call_in_libraries("omp", "omp_pause_resource_all", soft_pause);
  // OpenBLAS does this in any fork. Doing it first shows which threads are not its own.
  call_in_libraries("blas", "blas_thread_shutdown_");
  return only_harmless_threads();
}

void replace_threads() {
  // The thread belongs to the font map, and the next plot makes another.
  call_in_libraries("libpangocairo", "pango_cairo_font_map_set_default",
                    static_cast<void*>(nullptr));
}

bool has_library(std::string_view part) { return !libraries_with(part).empty(); }

}  // namespace sandcell::guest::r

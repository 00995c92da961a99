#include "runner/guest/r/threads.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "runner/guest/r/descriptors.hpp"

namespace sandcell::guest::r {
namespace {

constexpr unsigned exiting_flag = 4;  // PF_EXITING
constexpr int hard_pause = 2;         // omp_pause_hard: after a soft one, LLVM keeps its threads.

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
      reinterpret_cast<int (*)(Arguments...)>(found)(arguments...);
    }
    dlclose(library);
  }
}

// A thread that has been joined may still be listed for a moment.
bool is_running(const std::filesystem::path& task) {
  const std::string status = read_proc_file(task / "stat");
  const std::size_t name_end = status.rfind(')');
  unsigned flags = 0;
  return name_end != std::string::npos &&
         std::sscanf(&status[name_end], ") %*c %*d %*d %*d %*d %*d %u", &flags) == 1 &&
         (flags & exiting_flag) == 0;
}

int other_threads() {
  int count = -1;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    if (is_running(task.path())) ++count;
  }
  return count;
}

// cli has a timer, which only tells progress bars when to draw.
int harmless_threads() {
  return has_library("/cli.so") && std::getenv("CLI_NO_THREAD") == nullptr ? 1 : 0;
}

}  // namespace

bool quiesce_threads() {
  const int harmless = harmless_threads();
  if (other_threads() == 0) return true;
  call_in_libraries("omp", "omp_pause_resource_all", hard_pause);
  if (other_threads() <= harmless) return true;
  // OpenBLAS does this in any fork. Doing it first shows which threads are not its own.
  call_in_libraries("blas", "blas_thread_shutdown_");
  return other_threads() <= harmless;
}

bool has_library(std::string_view part) { return !libraries_with(part).empty(); }

}  // namespace sandcell::guest::r

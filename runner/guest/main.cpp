#include <cstdio>
#include <exception>
#include <string_view>

#include "runner/guest/files/files.hpp"
#include "runner/guest/r/worker.hpp"
#include "runner/guest/supervisor.hpp"

int main(int argc, char** argv) {
  try {
    const std::string_view role = argc > 1 ? argv[1] : "";
    if (role == "r") return sandcell::guest::run_r_worker(argc, argv);
    if (role == "files") return sandcell::guest::run_file_tool({argv + 2, argv + argc});
    if (role == "init") {
      sandcell::guest::supervise();
      return 0;
    }
    std::fputs("sandcell-guest is a part of sandcell. Run sandcell instead.\n", stderr);
    return 2;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "sandcell-guest: %s\n", error.what());
    return 1;
  }
}

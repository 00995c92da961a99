#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>

#include "os/random.hpp"
#include "policy/launch_context.hpp"

namespace sandcell::test {

// A throw-away home, project and directory outside both.
struct Scratch {
  Scratch() {
    for (const auto* path : {&home, &project, &outside}) std::filesystem::create_directories(*path);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(root, ignored);
  }

  // A relative name is in the project.
  std::filesystem::path file(const std::filesystem::path& name,
                             const std::string& text = "") const {
    std::filesystem::path path = project / name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text;
    return path;
  }

  std::filesystem::path root =
      std::filesystem::canonical("/var/tmp") / ("sandcell-unit-" + os::random_hex(6));
  std::filesystem::path home = root / "home";
  std::filesystem::path project = root / "project";
  std::filesystem::path outside = root / "outside";
  policy::LaunchContext context{project, {{"HOME", home}, {"PATH", "/usr/bin:/bin"}}, home};
};

}  // namespace sandcell::test

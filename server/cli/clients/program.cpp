#include "server/cli/clients/program.hpp"

#include <sys/auxv.h>

#include <stdexcept>

#include "os/atomic_file.hpp"
#include "os/fd.hpp"
#include "os/file.hpp"

namespace sandcell::server::clients {
namespace {

namespace fs = std::filesystem;

// Empty if there is neither the variable nor a home.
fs::path xdg_directory(const policy::LaunchContext& context, const char* variable,
                       const char* in_home) {
  fs::path chosen = policy::value_of(context.environment, variable);
  if (chosen.is_absolute()) return chosen;
  return context.home ? *context.home / in_home : fs::path();
}

// uv and pipx tag their caches, wherever those are. uv also tags environments, which last.
bool is_in_cache(const fs::path& file, const policy::LaunchContext& context) {
  const fs::path users_cache = xdg_directory(context, "XDG_CACHE_HOME", ".cache");
  std::error_code absent;
  for (fs::path above = file.parent_path(); above.has_relative_path();
       above = above.parent_path()) {
    if (fs::equivalent(above, users_cache, absent)) return true;
    if (fs::exists(above / "CACHEDIR.TAG", absent) && !fs::exists(above / "pyvenv.cfg", absent)) {
      return true;
    }
  }
  return false;
}

// The path that was run, with its links: an upgrade may point one at a new directory.
fs::path invoked_path(const policy::LaunchContext& context) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the address as a number.
  const auto* name = reinterpret_cast<const char*>(::getauxval(AT_EXECFN));
  return (context.directory / (name == nullptr ? "" : name)).lexically_normal();
}

void copy_program(const fs::path& from, const fs::path& to) {
  const auto bytes = os::read_file(from, fs::file_size(from));
  if (!bytes) os::throw_errno("cannot read " + from.string());
  os::replace_file(to, *bytes, 0755);
}

}  // namespace

Program lasting_program(const policy::LaunchContext& context) {
  const fs::path self = fs::read_symlink("/proc/self/exe");
  if (is_in_cache(self, context)) {
    const fs::path data = xdg_directory(context, "XDG_DATA_HOME", ".local/share");
    if (data.empty()) {
      throw std::runtime_error(self.string() + " is in a cache. Set HOME, to have it copied out.");
    }
    return {data / "sandcell/bin/sandcell", self};
  }
  const fs::path invoked = invoked_path(context);
  std::error_code absent;
  const bool lasts = invoked.filename() == "sandcell" && fs::equivalent(invoked, self, absent) &&
                     !is_in_cache(invoked, context);
  return {lasts ? invoked : self};
}

void copy_out_of_cache(const fs::path& cached, const fs::path& path) {
  copy_program(cached.parent_path() / "sandcell-guest", path.parent_path() / "sandcell-guest");
  copy_program(cached, path);
}

}  // namespace sandcell::server::clients

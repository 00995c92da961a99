#include "server/transport/http/access/token_source.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <stdexcept>

#include "os/atomic_file.hpp"
#include "os/fd.hpp"
#include "os/file.hpp"
#include "os/loop/log.hpp"
#include "os/random.hpp"

namespace sandcell::server {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_file = std::size_t{1} << 20U;

std::vector<Token> read_token_file(const std::string& file) {
  const std::string what = "cannot read the token file " + file;
  struct stat status{};
  if (::stat(file.c_str(), &status) != 0) os::throw_errno(what);
  // A pipe would seem empty when it is read again, and so revoke every token.
  if (!S_ISREG(status.st_mode)) throw std::runtime_error(what + ": not a regular file");
  const auto text = os::read_file(file, largest_file + 1);
  if (!text) os::throw_errno(what);
  if (text->size() > largest_file) throw std::runtime_error(what + ": larger than 1 MiB");
  if ((status.st_mode & (S_IRWXG | S_IRWXO)) != 0)
    os::log_warning("other users can read or change the token file. Run: chmod 600 " + file);
  return parse_token_file(*text, file);
}

// Linked into place, so that servers which start together all end up with the same token.
void create_token_file(const fs::path& file) {
  const fs::path draft = file.string() + "." + os::random_hex(8);
  os::replace_file(draft, os::random_hex(32) + "\n", 0600);
  std::error_code error;
  fs::create_hard_link(draft, file, error);
  fs::remove(draft);
  if (error && error != std::errc::file_exists)
    throw std::system_error(error, "cannot write " + file.string());
}

std::vector<Token> own_token(const fs::path& file) {
  if (!fs::exists(file)) create_token_file(file);
  if (struct stat status{}; ::stat(file.c_str(), &status) == 0 && status.st_uid != ::geteuid())
    throw std::runtime_error(file.string() +
                             " belongs to another user. Remove it, or use --token-file");
  os::log_info("the bearer token is in " + file.string());
  return read_token_file(file);
}

}  // namespace

std::vector<Token> load_tokens(const HttpOptions& options, const policy::LaunchContext& context) {
  const std::string variable = policy::value_of(context.environment, "SANDCELL_TOKEN");
  if (options.token_file) {
    if (!variable.empty()) os::log_info("SANDCELL_TOKEN is ignored in favour of --token-file");
    return read_token_file(*options.token_file);
  }
  if (!variable.empty()) return {make_token("default", variable, "SANDCELL_TOKEN")};
  return own_token(context.state_directory() / "token");
}

}  // namespace sandcell::server
